from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st

from evaluators import Problem
from rulelearn import Bias, Condition, InputError, Rule, Vocabulary, learn_rules
from tests import oracles
from tests.examples import examples
from tests.tables import table_s

HUES = nx.DiGraph(
    [("any", "warm"), ("warm", "red"), ("warm", "pink"), ("any", "blue"), ("pale", "pink")]
)
HUES.add_edge("pale", "teal")


def joinable(body):
    return all(
        a.attribute != b.attribute or {a.op, b.op} in ({"<=", ">"}, {"!="})
        for a, b in combinations(body, 2)
    )


def at_or_above(general, special):
    if general == special or not general.group or special.op not in ("=", "in"):
        return general == special
    return general.attribute == special.attribute and nx.has_path(
        HUES, general.group, special.group or special.value
    )


def exhaustive(X, y, weights, bias):
    """Every rule that meets the bias while no more general one does."""
    terms, _ = Problem.of(X, y, sample_weight=weights).coverage().table(bias.vocabulary)
    covers = {term: oracles.covered([term], X) for term in terms.conditions}
    sizes = range(1, bias.max_conditions + 1)
    bodies = [body for size in sizes for body in combinations(covers, size) if joinable(body)]
    masks = np.array([np.all([covers[term] for term in body], axis=0) for body in bodies])
    found = set()
    for label in set(y):
        own, other = weights * (y == label).to_numpy(), weights * (y != label).to_numpy()
        good = [
            body
            for body, tp, fp in zip(bodies, masks @ own, masks @ other, strict=True)
            if other.any()
            and tp > 0
            and tp >= bias.min_positive * own.sum()
            and fp <= bias.max_negative * other.sum()
            and tp - 0.5 >= bias.min_certainty * (tp + fp)
        ]
        found |= {
            (frozenset(body), label)
            for body in good
            if not any(
                wider != body and all(any(at_or_above(g, s) for s in body) for g in wider)
                for wider in good
            )
        }
    return found


@examples(25)
@given(
    oracles.tables(most=90),
    st.builds(
        Bias,
        min_positive=st.sampled_from([0, 0.125, 0.25]),
        max_negative=st.sampled_from([0, 0.125, 1]),
        min_certainty=st.sampled_from([0.5, 0.75]),
        max_conditions=st.integers(1, 3),
        beam_width=st.just(10**6),
        min_new=st.just(0),
        vocabulary=st.builds(
            Vocabulary,
            negation=st.booleans(),
            missing=st.booleans(),
            hierarchies=st.sampled_from([{}, {"hue": HUES}]),
        ),
    ),
    st.booleans(),
)
def test_an_unlimited_beam_equals_exhaustive_search(table, bias, weighted):
    X, y = table
    weights = 1 + weighted * np.arange(len(X)) % 3
    rules = learn_rules(X, y, bias, sample_weight=weights)
    assert {(frozenset(r.conditions), r.action) for r in rules} == exhaustive(X, y, weights, bias)


@given(oracles.tables(), oracles.rules(["p"]))
def test_bitset_coverage_equals_row_by_row_coverage(table, rules):
    X, y = table
    weights = 1 + np.arange(len(X)) % 4
    problem = Problem.of(X, y, sample_weight=weights)
    coverage = problem.coverage()
    for rule, counts in zip(rules, coverage.tally(coverage.covers(rules)), strict=True):
        rows = oracles.covered(rule.conditions, X)
        assert (rule.covers(problem.cases) == rows).all()
        assert counts.tolist() == [weights[rows & (y == c)].sum() for c in problem.classes]


def test_counting_is_right_across_blocks_of_words():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.random((50_000, 2)) < 0.5, columns=["a", "b"])
    y = X["a"] & X["b"] & (rng.random(len(X)) < 0.9)
    (rule,) = learn_rules(X, y, classes=[True])
    assert rule.certainty == (y.sum() - 0.5) / (X["a"] & X["b"]).sum()


@given(oracles.tables())
def test_a_hierarchy_child_covers_a_subset_of_its_parent(table):
    terms, bits = Problem.of(*table).coverage().table(Vocabulary(hierarchies={"hue": HUES}))
    assert terms.children
    for parent, children in terms.children.items():
        assert not (bits[children] & ~bits[parent]).any()


def test_a_group_that_meets_the_bias_is_not_specialised():
    X = pd.DataFrame({"hue": ["red", "pink", "blue", "teal"] * 5})
    bias = Bias(vocabulary=Vocabulary(hierarchies={"hue": HUES}))
    rules = learn_rules(X, X["hue"].isin(["red", "pink"]), bias, classes=[True])
    assert list(map(str, rules)) == ["IF hue in warm {pink, red} THEN true"]


@given(oracles.tables(), st.integers(1, 3))
def test_a_new_rule_covers_positives_that_held_rules_do_not(table, least):
    X, y = table
    held = Rule([Condition("size", "<=", 0.5)], y[0])
    fresh = (y == y[0]) & ~oracles.covered(held.conditions, X)
    bias = Bias(min_certainty=0.5, max_negative=1, min_new=least)
    rules = learn_rules(X, y, bias, held=[held], classes=[y[0]])
    counts = [(oracles.covered(rule.conditions, X) & fresh).sum() for rule in rules]
    assert min(counts, default=least) >= least
    assert len(rules) * least <= fresh.sum()


def test_certainty_functions():
    def plain(tp, fp):
        return 1.0 if fp == 0 else 0.0

    for certainty, expected in (("corrected", 9.5 / 10), ("laplace", 11 / 12), (plain, 1)):
        rules = learn_rules(*table_s(), Bias(certainty=certainty))
        assert [rule.certainty for rule in rules] == [expected] * 2


def test_limits_may_differ_by_class():
    rules = learn_rules(*table_s(), Bias(min_certainty={"ok": 0.99, "*": 0.5}))
    assert [rule.action for rule in rules] == ["bad"]
    with pytest.raises(InputError, match="did you mean bad"):
        learn_rules(*table_s(), Bias(min_certainty={"badd": 0.5}))


def test_the_ranking_decides_what_a_narrow_beam_finds():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.random((400, 4)) < 0.5, columns=list("abcd"))
    bias = {"beam_width": 1, "max_conditions": 2}
    y = X["a"] & X["b"]
    assert learn_rules(X, y, Bias(**bias), classes=[True])
    worst = Bias(ranking=lambda tp, fp, positives, negatives: fp, **bias)
    assert not learn_rules(X, y, worst, classes=[True])


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Bias(beam_width=0), "beam_width must be a whole number"),
        (lambda: Bias(min_positive=5), "min_positive must be a share"),
        (lambda: Bias(certainty="lapalce"), "'laplace'"),
        (lambda: Vocabulary(hierarchies={"x": {"a": ["b"], "b": ["a"]}}), "cycle"),
        (lambda: learn_rules(*table_s(), Bias(vocabulary=Vocabulary(attributes="z"))), "'z'"),
    ],
)
def test_a_bad_bias_is_refused(build, message):
    with pytest.raises(InputError, match=message):
        build()
