"""Scorecards as text: what is printed loads back, and what people type is understood."""

import attrs
import pytest
from hypothesis import given

from rulelearn import Condition, InputError, Line, encode
from rulelearn.notation.cards.parser import WrittenCard, first_card_line, parse_card
from rulelearn.notation.cards.printer import decision_in_words, format_card
from rulelearn.notation.printer import format_rules
from rulelearn.scorecards import Cutoffs, RiskTable
from tests import cards, rule_sets
from tests.cards import CARD, TYPED
from tests.examples import examples

SCHEMA = encode(cards.X).schema
BODY = TYPED[: TYPED.index("Total")]


def parsed(text, classes=CARD.classes, actions=CARD.actions):
    assert first_card_line(text, "")
    return parse_card(text, SCHEMA, classes, actions)


@examples(100)
@given(cards.cards())
def test_printed_text_loads_back(card):
    text = format_card(card, heading=["a\nb"], covers=[1.5] * len(card.lines))
    assert first_card_line(text, "") == 3
    found = parse_card(text, rule_sets.SCHEMA, card.classes, card.actions)
    assert found == WrittenCard(*(getattr(card, name) for name in attrs.fields_dict(WrittenCard)))


@examples(30)
@given(rule_sets.rule_sets())
def test_rules_are_not_taken_for_a_card(rules):
    assert first_card_line(format_rules(rules), "") is None


@pytest.mark.parametrize(
    "text", ["1 IF age > 3", "Otherwise: ok", "2. default ok", "Risk 1: default ok", "age > 3"]
)
def test_nor_are_odd_or_broken_rules(text):
    assert first_card_line(text, "") is None


def test_the_printed_card():
    risks = "Risk under 1: 2%\nRisk 1 to 3: 12.5%\nRisk 4 to 5: 40%\nRisk 6 or more: 90%\n"
    body = TYPED.replace("Total", "\nTotal")
    assert format_card(CARD) == f"More points lead to bad.\n\n{body}\n{risks}"


@pytest.mark.parametrize(
    ("text", "starts", "actions"),
    [
        ("Total 6 or more: refuse. Otherwise: accept.", [6], "accept refuse"),
        (
            "Total: 6 or more: refuse\n3 to 5: review\notherwise: accept",
            [3, 6],
            "accept review refuse",
        ),
        ("Total : under 3: accept. Otherwise: refuse", [3], "accept refuse"),
        ("Total: 3-5: review. Otherwise: accept", [3, 6], "accept review accept"),
    ],
)
def test_otherwise_takes_the_totals_that_are_left(text, starts, actions):
    assert parsed(BODY + text).cutoffs == Cutoffs(starts, actions.split())


def test_risks_take_a_colon_and_otherwise_too():
    assert parsed(BODY + "Risk: 3+: 40%. Otherwise: 5%").risks == RiskTable([3], [0.05, 0.4])


@pytest.mark.parametrize("name", ["total", "risk", "otherwise"])
def test_a_line_may_be_named_like_the_start_of_a_range(name):
    assert parsed(f"{BODY}{name}: +4 age > 3").lines[-1].name == name


def test_own_costs_in_words():
    assert decision_in_words(cards.per_row().model_)[3:] == [
        "  Choosing ok costs amount if truly bad.",
        "  Choosing bad costs 20 if truly ok.",
        "Where amount is missing, use a typical 250.",
    ]


@pytest.mark.parametrize(
    "ranges",
    [
        "Total 6 or more: refuse.  3 to 5: review.  Under 3: accept.",
        "Under 3: accept\nTotal 3 to 5: review\n6 or more: refuse",
        "TOTAL 6+: REFUSE; 3-5: Review; <3: accept",
        "total>=6:refuse, 3\u20135 : review, total <= 2: 'accept'.",
        ">= 6: refuse\n3 - 5: review\n\u22122 to 2: accept",
        "6 points or more: refuse. 3 to 5 points: review. under 3 points: accept",
        "over 5: refuse from 3 to 5: review 2 or less: accept",
    ],
)
def test_ranges_as_typed(ranges):
    found = parsed(BODY + ranges)
    assert (found.lines, found.cutoffs) == (CARD.lines, CARD.cutoffs)


@pytest.mark.parametrize(
    ("text", "points", "name", "locked"),
    [
        ("4 age>35", 4, None, False),
        ("+ 4.0 IF Age > 35 locked", 4, None, True),
        ("\u22124 age > 35", -4, None, False),
        ("1: -20 age > 35", -20, None, False),
        ("old hand: +4 age > 35 LOCKED", 4, "old hand", True),
        ("over 35: 4 age > 35", 4, "over 35", False),
        ("Risk 2: +4 age > 35", 4, "Risk 2", False),
        ("30 years on: +4 age > 35", 4, "30 years on", False),
        ('"7": +4 age > 35', 4, "7", False),
    ],
)
def test_lines_as_typed(text, points, name, locked):
    assert parsed(text).lines == (Line([Condition("age", ">", 35)], points, locked, name),)


def test_classes_that_are_numbers():
    found = parsed("4 age > 1\nUnder 3: 0 >= 3: 1\nrisk < 3: 0.25. 3+: 50 %", (0, 1), (0, 1))
    assert (found.cutoffs, found.risks) == (Cutoffs([3], [0, 1]), RiskTable([3], [0.25, 0.5]))


def test_columns_of_points_in_any_order():
    found = parsed("1, -2, 3 always\npoints for: C, a, b", "abc", "abc")
    assert found.lines == (Line([], [-2, 3, 1]),)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2.5 age > 1", "line 5: points are whole numbers from -20 to 20, not 2.5"),
        ("2,5 age > 1", "line 5: a line starts with one whole number"),
        ("+21 age > 1", "line 5: points are whole"),
        ("1 age > 1 and age > 2 and age > 3 and age > 4", "line 5: a line has at most 3"),
        ("+1 aeg > 1", "line 5: .* did you mean age"),
        ("+1", "line 5: a condition is missing"),
        ("age > 1", "line 5: cannot read"),
        ("a: 1 age > 1\na: 2 age > 2", "line 6: line 5 already has the name"),
        ("5+: refuse\nunder 6: accept", "line 6: two ranges overlap, and both hold a total of 5"),
        ("6+: refuse\nunder 5: accept", "line 6: no range gives the action for a total of 5"),
        ("6+: refuse. 0 to 5: accept", "line 5: no range gives the action for a total of -1"),
        ("under 6: accept", "line 5: no range gives the action for a total of 6"),
        ("5.5+: refuse", "line 5: .* whole numbers"),
        ("5 to 3: refuse", "line 5: .* the lower first"),
        ("6+: refuse. lots: accept", "line 5: each colon needs a range"),
        ("6+: refuze. under 6: accept", "line 5: .* did you mean refuse"),
        ("Risk any: 40", "line 5: a risk is from 0%"),
        ("Risk 3+: 40%", "line 5: no range gives the risk"),
        ("More points lead to refuse", "line 5: 'refuse' is no class"),
        ("More points lead to ok\nMore points lead to bad", "line 6: an earlier line"),
        ("Odds double every 2 points", "line 5: with 2 classes"),
        ("IF age > 1 THEN refuse", "line 5: .* IF rules, but line 1"),
        ("Otherwise: accept", "line 5: `Otherwise` needs another range"),
        ("6+: refuse. under 6: review. Otherwise: accept", "line 5: .* leave no total"),
        ("6+: refuse\nOtherwise: review\nOtherwise: accept", "line 7: .* leave no total"),
        ("6+: refuse. 7+: review. Otherwise: accept", "line 5: two ranges overlap"),
        ("ELSE accept", "line 5: .* IF rules, but line 1"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=message):
        parsed(BODY + text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 2 3 age > 1", "line 1: .* `Points for a, b, c`"),
        ("Points for a, b", "name each of"),
        ("Points for a, b, c\n1 2 age > 1", "line 2: a line starts with points for each"),
        ("Points for a, b, c\n1 2 3 4 age > 1", "line 2: a line starts with points for each"),
        ("Total 3+: a", "its own total"),
        ("More points lead to a", "its own points"),
        ("Odds double every 0 points", "above 0"),
    ],
)
def test_refusals_with_more_classes(text, message):
    with pytest.raises(InputError, match=message):
        parsed(text, "abc", "abc")
