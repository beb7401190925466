import attrs
import pytest
from scipy.stats import binom

from evaluators.bounds import cases_needed, rules_digest, upper_bound
from rulelearn import Condition, Rule, RuleSet


@pytest.mark.parametrize(("errors", "cases"), [(0, 1), (0, 299), (1, 473), (7, 280), (99, 100)])
def test_the_bound_is_the_rate_at_which_so_few_errors_become_unlikely(errors, cases):
    assert binom.cdf(errors, cases, upper_bound(errors, cases, 0.9)) == pytest.approx(0.1)


def test_no_evidence_bounds_nothing():
    assert upper_bound(0, 0, 0.95) == upper_bound(5, 5, 0.95) == 1


def test_cases_needed():
    assert [cases_needed(0.05, 0.95), cases_needed(0.01, 0.95)] == [59, 299]
    assert [cases_needed(0.01, 0.95, 1), cases_needed(0.01, 0.99)] == [473, 459]


def test_the_digest_follows_whatever_decides_and_nothing_else():
    low, high = (Rule([Condition("x", "<=", cut)], label) for cut, label in [(1, "a"), (2, "b")])
    rules = RuleSet([low, high], "a", ("a", "b"))
    nudged = Rule([Condition("x", "<=", 1 + 1e-15)], "a")
    others = [
        rules.with_rules([high, low]),
        rules.with_rules([nudged, high]),
        rules.with_rules([attrs.evolve(low, action="b"), high]),
        rules.with_default("b"),
        attrs.evolve(rules, evidence="vote"),
    ]
    assert len({rules_digest(one) for one in [rules, *others]}) == 6
    assert rules_digest(attrs.evolve(rules, counts=[(1, 2)] * 3)) == rules_digest(rules)
