from datetime import datetime

import pytest
from hypothesis import given, strategies as st

from rulelearn import Condition, InputError, InputWarning, Rule, RuleSet
from rulelearn.data import BOOLEANS, Attribute, Schema
from rulelearn.notation.parser import parse_rules, rules_text
from rulelearn.notation.printer import format_rules
from tests import rule_sets
from tests.examples import examples

SCHEMA = Schema(
    [
        Attribute("odor", "categorical", ["O'Brien", "foul", "missing", "very mild"]),
        Attribute("cost ($)", "numeric"),
        Attribute("is member", "boolean", BOOLEANS),
        Attribute("day", "date"),
    ],
    ignored=["id"],
)
ACTIONS = ("ok", "bad", "send back")
FOUL = Rule([Condition("odor", "=", "foul")], "bad")


def parse(text):
    return parse_rules(text, SCHEMA, ACTIONS)


@given(rule_sets.rule_sets())
def test_text_loads_back_exactly(rules):
    text = format_rules(rules, heading=["a\nIF true THEN ok"])
    assert parse_rules(text, rule_sets.SCHEMA, rule_sets.ACTIONS) == rules


SYNTAX = [*"\"'#{}(),=<\\\n \u201c\u2019\ufeff", "if", "AND", "true", "certainty", "null", "1", "-"]
names = st.lists(st.sampled_from(SYNTAX) | st.text(max_size=2), max_size=3).map("".join)


@examples(200)
@given(
    st.lists(names, min_size=3, max_size=3, unique=True), st.floats(-1e300, 1e300), st.datetimes()
)
def test_awkward_names_load_back_exactly(texts, number, moment):
    a, b, c = texts
    schema = Schema(
        [Attribute(a, "categorical", texts), Attribute(b, "numeric"), Attribute(c, "date")]
    )
    rules = [
        Rule([Condition(a, "=", b), Condition(b, "<=", number), Condition(c, ">", moment)], a),
        Rule([Condition(a, "not in", texts, c or None), Condition(b, "is missing")], b, 0.3, True),
    ]
    written = RuleSet(rules, c, texts, "vote", texts[::-1])
    assert parse_rules(format_rules(written), schema, texts) == written


SOUND = "IF odor in { foul } AND day <= 2024-01-31 THEN bad CERTAINTY 1 \n ELSE ok"
WORDS = "IF THEN ELSE AND odor day foul bad is not in missing = <= 5 1e999 2024-01-31 CERTAINTY"
soup = st.sampled_from([*WORDS.split(), *SYNTAX, "cost ($)", "LOCKED", "EVIDENCE", "CAUTION"])
soup |= st.sampled_from(["or", "or missing", ":", "name:"])


@pytest.mark.filterwarnings("ignore::rulelearn.InputWarning")
@examples(300)
@given(st.lists(st.tuples(st.integers(0, 20), st.lists(soup | st.text(max_size=3), max_size=3))))
def test_any_edit_ends_in_rules_or_our_error(edits):
    words = SOUND.split(" ")
    for place, new in edits:
        words[place : place + 1] = new
    try:
        rules = parse(" ".join(words))
    except InputError:
        return
    assert parse(format_rules(rules)) == rules


@pytest.mark.parametrize(
    "line",
    [
        "if ODOR==Foul then BAD",
        "\ufeff  IF\todor\u00a0=  \u201cfoul\u201d THEN \u2018bad\u2019  # why",
        "IF odor is 'foul'\r\n  THEN bad",
        "3.  IF odor = foul THEN bad",
        "1  2,160  0  0  IF odor = foul THEN bad (1)",
        "ELSE IF odor = foul THEN bad CERTAINTY 100%",
    ],
)
def test_ordinary_typing_is_understood(line):
    assert parse(f"{line}\nDefault: ok") == RuleSet([FOUL], "ok", ACTIONS)


@pytest.mark.parametrize(
    ("text", "condition"),
    [
        ("odor = very  mild", Condition("odor", "=", "very mild")),
        ("odor <> O'Brien", Condition("odor", "!=", "O'Brien")),
        ("odor = missing", Condition("odor", "=", "missing")),
        ("odor IS NULL", Condition("odor", "is missing")),
        ("odor not in (foul, 'O'Brien',)", Condition("odor", "not in", ["foul", "O'Brien"])),
        ("odor in bad {foul, zzz}", Condition("odor", "in", ["foul", "zzz"], "bad")),
        ("cost ($) \u2265 $1,200", Condition("cost ($)", ">=", 1200)),
        ("cost ($)<-1,5", Condition("cost ($)", "<", -1.5)),
        ("cost ($) > 12%", Condition("cost ($)", ">", 0.12)),
        ("is member = Yes", Condition("is member", "=", True)),
        ("day > 2024-01-31 12:00+02:00", Condition("day", ">", datetime(2024, 1, 31, 10))),
    ],
)
def test_conditions(text, condition):
    rules = parse(f"LOCKED IF {text} THEN send back CERTAINTY 0.9\nELSE ok").rules
    assert rules == (Rule([condition], "send back", 0.9, locked=True),)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("IF oder = foul THEN bad", "did you mean odor?"),
        ("IF odor = fowl THEN bad", "did you mean foul?"),
        ("IF odor = foul THEN bda", "did you mean bad?"),
        ("IFF odor = foul THEN bad", "did you mean IF?"),
        ("EVIDENCE votes", "did you mean vote?"),
        ("IF id = 4 THEN bad", "left out"),
        ("IF odor = foul bad", "one THEN"),
        ("IF odor = THEN bad", "missing"),
        ("IF odor > foul THEN bad", "is categorical"),
        ("IF odor = foul OR odor = missing THEN bad", "no OR"),
        ('IF odor = "foul THEN bad', "never closed"),
        ("IF cost ($) > 1,200 THEN bad", "could be 1.2 or 1200"),
        ("IF cost ($) > nan THEN bad", "not a number"),
        ("IF day > 1/2/2024 THEN bad", "2024-01-31"),
        ("IF odor = foul THEN bad CERTAINTY high", "0 to 1"),
    ],
)
def test_a_bad_edit_names_its_line(line, message):
    with pytest.raises(InputError, match="line 3") as error:
        parse(f"# notes\n\n{line}\nELSE ok")
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "ELSE ok"), ("ELSE ok\nELSE bad", "already"), (f"ELSE ok\n{FOUL}", "after ELSE")],
)
def test_there_is_one_default_and_it_comes_last(text, message):
    with pytest.raises(InputError, match=message):
        parse(text)


def test_a_near_miss_in_a_group_is_remarked_on():
    with pytest.warns(InputWarning, match="did you mean foul"):
        parse("IF odor in nasty {fouul} THEN bad\nELSE ok")


@pytest.mark.filterwarnings("ignore:.*is not UTF-8")
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_from_any_editor(tmp_path, encoding):
    file = tmp_path / "rules.txt"
    file.write_bytes("IF odor = \u201cfoul\u201d THEN bad\r\nELSE ok".encode(encoding))
    assert parse(rules_text(file)).rules == (FOUL,)


@pytest.mark.parametrize(
    "typed",
    [
        "odor = foul or missing",
        "(odor = foul OR missing)",
        "(odor = foul) or is missing",
        "odor is foul or null",
        "odor = foul or ODOR is null",
        "((odor = foul) or (odor is missing))",
    ],
)
def test_ways_to_let_a_gap_meet_a_condition(typed):
    [rule] = parse(f"IF cost ($) > 1 AND {typed} AND is member = yes THEN bad\nELSE ok").rules
    assert rule.premise == '"cost ($)" > 1 AND (odor = foul or missing) AND "is member" = true'


def test_a_category_called_missing_is_no_gap():
    text = "IF odor = missing AND odor in (missing, foul) or missing THEN bad\nELSE ok"
    assert parse(text).rules[0].conditions == (
        Condition("odor", "=", "missing"),
        Condition("odor", "in", ["foul", "missing"], or_missing=True),
    )


@pytest.mark.parametrize(
    "typed",
    [
        'odor = foul or "missing"',
        "odor = foul or odor = missing",
        "odor = foul or day is missing",
        "odor = foul or is not missing",
        "odor = foul or missing or null",
        "odor = foul or",
        "odor is missing or missing",
        "(day > 2024-01-31 AND odor = foul) or missing",
    ],
)
def test_any_other_or_is_refused(typed):
    with pytest.raises(InputError, match="line 1"):
        parse(f"IF {typed} THEN bad\nELSE ok")


@pytest.mark.parametrize(
    ("start", "name", "locked"),
    [
        ("high debt: IF", "high debt", False),
        ("High debt :\n  if", "High debt", False),
        ('3  120  7  "a: IF": IF', "a: IF", False),
        ("2. 30 days late: LOCKED IF", "30 days late", True),
        ('LOCKED "x": IF', "x", True),
        ("default risk (old): ELSE IF", "default risk (old)", False),
        ("E: IF", "E", False),
        ('"1": IF', "1", False),
        ("1: IF", None, False),
        ("ELSE: IF", None, False),
        ("1: LOCKED IF", None, True),
    ],
)
def test_a_name_stands_before_a_colon(start, name, locked):
    rules = parse(f"{start} odor = foul THEN bad\nall clear: ELSE: ok")
    assert rules.rules == (Rule(FOUL.conditions, "bad", locked=locked, name=name),)
    assert (rules.default, rules.default_name) == ("ok", "all clear")


def test_a_class_called_default_is_no_named_line():
    rules = parse_rules("ELSE: default payment", SCHEMA, ["default payment"])
    assert (rules.default, rules.default_name) == ("default payment", None)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: IF true THEN bad\n\na: ELSE ok", "line 3: line 1 already has the name 'a'"),
        ('" ": ELSE ok', "line 1: the name before the colon is blank"),
        ("locked out: IF true THEN bad", "line 1: put the name in quotes"),
        ("high debt IF true THEN bad", "line 1: .* to name a rule"),
    ],
)
def test_a_bad_name_is_refused_with_its_line(text, message):
    with pytest.raises(InputError, match=message):
        parse(text)
