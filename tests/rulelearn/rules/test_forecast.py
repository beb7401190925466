import warnings
from itertools import product

import attrs
import numpy as np
import pandas as pd
import pytest
from hypothesis import given

from evaluators import Problem
from policies.model.summary import summarise
from rulelearn import Condition, InputError, Rule, RuleSet, encode
from rulelearn.rules import patterns
from rulelearn.rules.partition import partitions
from tests.examples import examples
from tests.rule_sets import ACTIONS, EVERY_CASE, SCHEMA, rule_sets

with warnings.catch_warnings(action="ignore"):  # of the value that training never met
    CASES = encode(EVERY_CASE, SCHEMA)


def fitted(X, y, rules, evidence="first-match", **options):
    problem = Problem.of(X, y, **options)
    rules = [Rule([Condition(*test) for test in tests], "bad") for tests in rules]
    model = summarise(RuleSet(rules, "ok", problem.actions, evidence), problem)[0]

    def bad(**known):
        case = encode(pd.DataFrame([dict.fromkeys(X) | known], dtype=object), problem.schema)
        return model.proba(case)[0, problem.classes.index("bad")]

    return model, bad


def twins(times=500):
    """b copies a in 9 cases of 10. A case is bad when both are 1."""
    X = pd.DataFrame([(0, 0)] * 9 + [(0, 1), (1, 0)] + [(1, 1)] * 9, columns=["a", "b"])
    X = pd.concat([X] * times, ignore_index=True)
    return X, np.where(X["a"] & X["b"], "bad", "ok"), [[("a", ">", 0), ("b", ">", 0)]]


@examples(25)
@given(rule_sets())
def test_a_cell_passes_the_rules_that_its_values_do(rules):
    parts, covers = partitions(rules.rules, SCHEMA), np.ones((len(CASES), len(rules.rules)), bool)
    for part in parts:
        covers &= part.passes[part.locate(CASES.column(part.attribute.name))]
        assert part.locate(part.values).tolist() == list(range(len(part.values)))
    assert covers.T.tolist() == [rule.covers(CASES).tolist() for rule in rules.rules]


@examples(25)
@given(rule_sets())
def test_any_rules_give_the_class_shares_at_first_and_their_own_at_last(rules):
    labels = (np.arange(len(CASES)) % 7 < 2).astype(int)
    deciders = rules.decide(CASES)
    counts = np.bincount(deciders * 2 + labels, minlength=2 * len(rules.verdicts)).reshape(-1, 2)
    bare = attrs.evolve(rules, actions=ACTIONS).with_counts(counts)
    blank, whole = CASES.take(np.array([len(CASES) - 1])), CASES.known.all(axis=1)
    for model in bare, bare.with_patterns(CASES, labels):
        forecast = model.forecast_tests(blank, ~blank.known)
        assert forecast.chances[1] == pytest.approx(labels.mean(), abs=0.002)
        assert all(
            j.sum(0) == pytest.approx(forecast.chances) for _, j in forecast.results.values()
        )
        assert np.array_equal(model.proba(CASES)[whole], bare.shares()[deciders][whole])


@pytest.mark.parametrize("evidence", ["first-match", "vote", "veto"])
def test_attributes_that_go_together_are_not_taken_as_independent(evidence):
    _, bad = fitted(*twins(), evidence)
    assert bad() == pytest.approx(0.45)
    assert bad(a=1) == bad(b=1) == pytest.approx(0.9, abs=0.002)
    assert bad(a=0) == bad(a=0, b=1) == pytest.approx(0.45 / 5501)


def test_weights_count_as_repeats():
    X, y, rules = twins(1)
    assert fitted(X, y, rules, sample_weight=[3] * 20)[1](a=1) == fitted(*twins(3))[1](a=1)


def test_a_gap_that_meets_or_missing_is_still_unknown():
    X, y, _ = twins()
    _, bad = fitted(X, y, [[("a", ">", 0, None, True), ("b", ">", 0, None, True)]])
    assert (bad(), bad(a=1)) == pytest.approx((0.45, 0.9), abs=0.002)


def test_a_gap_that_training_knew_keeps_its_meaning():
    def bad_on_a_gap(gaps, test):
        X = pd.DataFrame({"a": [None] * gaps + [1] * 100 + [0] * 300})
        return fitted(X, ["bad"] * (gaps + 100) + ["ok"] * 300, [[test]])[1]()

    optional = "a", ">", 0, None, True
    assert bad_on_a_gap(50, optional) > 0.99
    assert bad_on_a_gap(2, optional) == pytest.approx(102 / 402)
    assert bad_on_a_gap(2, ("a", "is missing")) == pytest.approx((2 + 102 / 402) / 3)


def test_gaps_that_training_never_met_together_are_unknown():
    X, y, rules = twins(20)
    X.loc[:39, "a"] = X.loc[40:79, "b"] = None
    assert fitted(X, y, rules)[1]() == pytest.approx(0.45)


def test_too_many_patterns_are_sampled_whatever_the_order_of_the_rows(monkeypatch):
    monkeypatch.setattr(patterns, "MOST_PATTERNS", 200)
    X = pd.DataFrame(product([0, 1], repeat=10), columns=[*"abcdefghij"])
    rules = [[(name, ">", 0) for name in names] for names in ("ab", "cde", "fghij")]
    y = np.where(X.eval("a & b | c & d & e | f & g & h & i & j"), "bad", "ok")
    model, bad = fitted(X, y, rules)
    assert len(model.patterns.rows) == 200
    assert bad() == pytest.approx(np.mean(y == "bad"))
    for query in "a", "cd", "fghi":
        truth = np.mean(y[X[[*query]].all(axis=1)] == "bad")
        assert bad(**dict.fromkeys(query, 1)) == pytest.approx(truth, abs=0.1)
    assert fitted(X[::-1], y[::-1], rules)[0].patterns == model.patterns


def test_a_case_gets_the_same_chances_alone_and_among_others():
    rules = [
        Rule([Condition("order", "=", "a,b"), Condition("cost ($)", ">", 0.1)], "ok"),
        Rule([Condition("a=b", "=", True), Condition("cost ($)", "<=", 5)], "it's bad"),
    ]
    model, whole = RuleSet(rules, "ok", ACTIONS), CASES.take(CASES.known.all(axis=1))
    model = model.with_counts([[30, 1], [2, 20], [9, 4]]).with_patterns(whole, model.predict(whole))
    together = model.proba(CASES)
    for row in np.arange(0, len(CASES), 23)[:, None]:
        case = CASES.take(row)
        assert model.proba(case) == pytest.approx(together[row], abs=1e-12)
        assert model.forecast_tests(case, ~case.known).chances == pytest.approx(together[row][0])


def test_other_rules_or_counts_drop_the_patterns():
    model, _ = fitted(*twins(1))
    assert model.with_default("bad").patterns is model.patterns is not None
    assert (
        model.with_rules(model.rules).patterns is model.with_counts(model.counts).patterns is None
    )


@pytest.mark.parametrize(
    "damage",
    [{"rows": ((0, 2),)}, {"rows": ((0,),)}, {"labels": [-1]}, {"weights": [-1]}, {"unit": 0}],
)
def test_patterns_that_do_not_add_up_are_refused(damage):
    sound = patterns.Patterns("ab", ((0.0, 1.0),) * 2, ((0, -1),), [0], [1.0])
    with pytest.raises(InputError, match="pattern"):
        attrs.evolve(sound, **damage)
