from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st

from evaluators import Costs, Per, Problem, Tradeoff
from policies import Workbench
from policies.loop.revisions import defaults, pruning
from rulelearn import Bias, Condition, Rule, RuleSet, learn_rules
from rulelearn.rules import by_certainty
from tests import oracles
from tests.examples import examples
from tests.tables import ERRORS, table_p


def worst_recall(outcome):
    return min(outcome.confusion.diagonal() / outcome.confusion.sum(axis=1))


def naive(rules, problem, score, on_tie):
    """The paper's procedure, predicting every row afresh for every trial."""

    def value(candidate):
        return Fraction(
            score(problem.outcome(candidate.predict(problem.cases)))
        ).limit_denominator()

    while True:
        now = value(rules)
        for place in sorted(range(len(rules.rules)), key=lambda n: (rules.rules[n].certainty, -n)):
            fewer = rules.with_rules(rules.rules[:place] + rules.rules[place + 1 :])
            after = value(fewer)
            if not rules.rules[place].locked and (after >= now if on_tie else after > now):
                rules = fewer
                break
        else:
            return rules


@pytest.mark.slow
@examples(120)
@given(
    oracles.tables(),
    st.data(),
    st.sampled_from(["first-match", "vote", "veto"]),
    st.sampled_from([Tradeoff(), Tradeoff(accuracy=1, cost=0.1), worst_recall]),
    st.sampled_from([3, Per("amount", 0.1)]),
    st.booleans(),
    st.booleans(),
)
def test_incremental_pruning_equals_the_naive_procedure(
    table, data, evidence, score, dear, on_tie, weighted
):
    X, y = table
    costs = Costs({("*", "*"): 1, (y[0], "*"): dear, ("*", "ask"): 0.3})
    weights = 1 + weighted * np.arange(len(X)) % 3
    problem = Problem.of(X.assign(amount=np.arange(len(X))), y, costs, sample_weight=weights)
    drawn = by_certainty(data.draw(oracles.rules(problem.actions)), problem.actions)
    default = data.draw(st.sampled_from(problem.actions))
    rules = RuleSet(drawn, default, problem.actions, evidence, problem.caution)
    bench = Workbench(problem, problem.coverage(), score)

    pruned = (pruning.non_redundant if on_tie else pruning.redundant)(rules, bench)

    assert pruned == naive(rules, problem, score, on_tie)
    assert bench.score(pruned) >= bench.score(rules) - 1e-12
    assert bench.score(pruned) == pytest.approx(
        score(problem.outcome(pruned.predict(problem.cases)))
    )


def test_the_two_prunings_differ_only_at_a_tie():
    problem = Problem.of(*table_p())
    bench = Workbench(problem, problem.coverage(), Tradeoff())
    idle = RuleSet([Rule([Condition("x", "=", "same")], "ok")], "ok", problem.actions)
    assert pruning.redundant(idle, bench) == idle
    assert pruning.non_redundant(idle, bench).rules == ()


def test_each_default_choice():
    X = pd.DataFrame({"x": list("aaaaaabbbc")})
    problem = Problem.of(X, ["ok"] * 6 + ["bad"] * 3 + ["ok"], Costs({**ERRORS, ("*", "ask"): 0.6}))
    bench = Workbench(problem, problem.coverage(), Tradeoff())
    rules = RuleSet([Rule([Condition("x", "=", "a")], "ok")], "ok", problem.actions)
    names = ["most-frequent", "cheapest", "best", "ask"]
    chosen = [defaults.choice(name)(rules, bench).default for name in names]
    assert chosen == ["ok", "ask", "bad", "ask"]


def test_pruning_is_exact_on_a_table_of_several_blocks():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(3, size=(40_000, 4)), columns=list("abcd")).astype("category")
    y = np.where(rng.random(len(X)) < 0.2 + 0.3 * X["a"].cat.codes, "bad", "ok")
    problem = Problem.of(X, y)
    found = learn_rules(X, y, Bias(min_certainty=0.5, max_negative=0.12, max_conditions=2))
    rules = RuleSet(found, "ok", problem.actions)
    pruned = pruning.non_redundant(rules, Workbench(problem, problem.coverage(), Tradeoff()))
    assert 0 < len(pruned.rules) < len(found)
    assert pruned == naive(rules, problem, Tradeoff(), on_tie=True)
