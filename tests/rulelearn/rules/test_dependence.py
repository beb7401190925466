"""Rule sets' buying, against every way of filling the gaps."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, strategies as st

from evaluators import Offer, Price
from evaluators.buying.driver import consult
from evaluators.costs import Tariff
from rulelearn import Cases, Condition, Rule, RuleSet
from rulelearn.data import Attribute, Schema
from rulelearn.rules import EVIDENCE

NAMES, ACTIONS = "abcd", ("x", "y", "z")
SCHEMA = Schema([Attribute(name, "categorical", ("0", "1", "2")) for name in NAMES])
TARIFF = Tariff.of([Price(name, price) for price, name in enumerate(NAMES, 1)], SCHEMA)


def as_cases(rows):
    return Cases(SCHEMA, tuple(np.array(rows).T), len(rows))


PARTIAL = list(product((-1, 0, 1, 2), repeat=4))
PAIRS = [
    (known, whole)
    for known in PARTIAL
    for whole in product(*((0, 1, 2) if value < 0 else (value,) for value in known))
]
KNOWN, WHOLE = (as_cases(rows) for rows in zip(*PAIRS, strict=True))
OWNERS = [PARTIAL.index(known) for known, _ in PAIRS]


def rule_sets(most_rules=5):
    def rule(tests, action, certainty):
        return Rule([Condition(name, *test) for name, test in tests.items()], action, certainty)

    test = st.tuples(st.sampled_from(["=", "!="]), st.sampled_from("012"), st.none(), st.booleans())
    tests = st.dictionaries(st.sampled_from(NAMES), test, min_size=1, max_size=3)
    rules = st.builds(rule, tests, st.sampled_from(ACTIONS), st.sampled_from([0.5, 1.0]))
    return st.builds(
        RuleSet,
        st.lists(rules, max_size=most_rules),
        st.sampled_from(ACTIONS),
        st.just(ACTIONS),
        st.sampled_from(EVIDENCE),
    )


def relevant(rules):
    """Partial cases by attributes: whether a gap's value changes the action in some filling."""
    actions = rules.predict(as_cases(list(product(range(3), repeat=4)))).reshape((3,) * 4)
    swings = [np.ptp(actions, axis=axis, keepdims=True) > 0 for axis in range(4)]
    swung = np.column_stack([np.broadcast_to(s, actions.shape)[WHOLE.columns] for s in swings])
    matters = np.zeros((len(PARTIAL), 4), dtype=bool)
    np.logical_or.at(matters, OWNERS, swung & ~KNOWN.known)
    return matters


def wanted(rules):
    cases = as_cases(PARTIAL)
    return rules.request(cases, Offer.opening(TARIFF, cases, batch=True))


@given(rule_sets(), st.sampled_from([None, 1]))
def test_buying_reaches_the_decision_of_the_whole_case(rules, rounds):
    result = consult(rules, KNOWN, WHOLE, TARIFF, rounds=rounds)
    assert (result.predictions == rules.predict(WHOLE)).all()


@given(rule_sets())
def test_every_value_that_can_matter_is_wanted(rules):
    assert not (relevant(rules) & ~wanted(rules)).any()


@given(rule_sets(most_rules=1))
def test_one_rule_wants_nothing_else(rules):
    assert (relevant(rules) == wanted(rules)).all()


@pytest.mark.parametrize("evidence", ["first-match", "vote"])
def test_rules_on_separate_attributes_want_nothing_else(evidence):
    for actions in product("xy", repeat=4):
        rules = [Rule([Condition(n, "=", "1")], a) for n, a in zip("abc", actions, strict=False)]
        rules = RuleSet(rules, actions[3], ACTIONS, evidence)
        exact, asked = relevant(rules), wanted(rules)
        assert (exact.any(axis=1) == asked.any(axis=1)).all(), rules
        assert evidence == "vote" or (exact == asked).all(), rules


def test_the_cheapest_value_of_the_first_open_rule_comes_first():
    first = Rule([Condition("d", "=", "1"), Condition("b", "=", "1")], "y")
    rules = RuleSet([first, Rule([Condition("a", "=", "1")], "z")], "x", ACTIONS)
    lab = as_cases([(1, 1, 1, 1), (1, 0, 1, 1)])
    result = consult(rules, as_cases([(-1,) * 4] * 2), lab, TARIFF)
    assert result.tests(SCHEMA.names) == [("b", "d"), ("b", "a")]


def test_a_rule_that_the_budget_cannot_finish_is_not_started():
    first = Rule([Condition("d", "=", "1"), Condition("b", "=", "1")], "y")
    rules = RuleSet([first, Rule([Condition("c", "=", "1")], "z")], "x", ACTIONS)
    result = consult(rules, as_cases([(-1,) * 4]), as_cases([(1,) * 4]), TARIFF, budget=4)
    assert result.tests(SCHEMA.names) == [("c",)]


@pytest.mark.parametrize(
    ("budget", "lab", "tests", "action"),
    [
        (None, (0, 0, 1, 0), ("a",), "x"),
        (None, (-1, 0, 1, 0), ("a", "c"), "y"),  # an inconclusive result follows the flag
        (3, (0, 0, 1, 0), ("c",), "y"),  # only the value that the rule cannot do without
        (2, (1, 0, 1, 0), (), "x"),
    ],
)
def test_a_gap_meets_or_missing_only_when_it_cannot_be_bought(budget, lab, tests, action):
    rule = Rule([Condition("a", "=", "1", or_missing=True), Condition("c", "=", "1")], "y")
    rules, blank = RuleSet([rule], "x", ACTIONS), as_cases([(-1,) * 4])
    result = consult(rules, blank, as_cases([lab]), TARIFF, budget=budget)
    assert (result.tests(SCHEMA.names), ACTIONS[result.predictions[0]]) == ([tests], action)
