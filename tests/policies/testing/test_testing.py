import threading

import attrs
import numpy as np
import pytest
from hypothesis import Phase, find, given, settings, strategies as st

from evaluators import ExpectedCost, Learned, Problem, RiskPenalty, ShareLimit, Tradeoff
from evaluators.costs import Tariff
from evaluators.outcome import cheapest
from policies import CostTree, Goal, Loop
from policies.loop.steering import once
from policies.registry import POLICIES
from policies.testing import (
    CHECKS,
    PolicyCheckError,
    biases,
    check_policy,
    costs,
    problems,
    rule_sets,
)
from rulelearn import Bias, InputError, RuleSet
from tests.examples import examples
from tests.tables import SHORTENED, table_s

VARIANTS = ("widen-beam", "prune-once", "icet")  # of policies that the quick run checks


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (name in VARIANTS)) for name in POLICIES]
)
def test_every_built_in_policy_passes(name):
    spendthrift = name in ("exacting-bayes", "eg2", "cs-id3", "idx")
    skipped = set(CHECKS) - set(check_policy(SHORTENED.get(name, name)))
    assert skipped == ({"heeds_prices"} if spendthrift else set())


@pytest.mark.slow
@pytest.mark.parametrize("name", SHORTENED)
def test_the_long_searches_pass_at_full_length(name):
    assert check_policy(name) == list(CHECKS)


@pytest.mark.slow
@pytest.mark.parametrize(
    "policy",
    [
        Loop(steer=once, score=Tradeoff(accuracy=1, cost=0.1)),
        Loop(steer=once, score=RiskPenalty()),
        Goal("cs-bayes", min_accuracy=0.1),
    ],
)
def test_a_policy_is_held_to_its_own_score(policy):
    assert check_policy(policy) == list(CHECKS)


class Altered:
    """A sound model with some methods replaced by functions of that model."""

    def __init__(self, model, changes):
        self.predict, self.request = model.predict, model.request
        for name, change in changes.items():
            setattr(self, name, lambda *arguments, change=change: change(model, *arguments))


@attrs.frozen
class Broken:
    """cs-tree, but for what it does `before` learning, `after` it, and to the model's methods."""

    before: object = lambda problem: problem
    after: object = lambda learned, problem: learned
    methods: dict = attrs.field(factory=dict)

    def learn(self, problem, rng):
        learned = CostTree().learn(self.before(problem), rng)
        if self.methods:
            learned = Learned(Altered(learned.model, self.methods))
        return self.after(learned, problem)


def recosted(change):
    def before(problem):
        fixed = change(problem.costs.fixed)
        return attrs.evolve(problem, costs=attrs.evolve(problem.costs, fixed=fixed))

    return Broken(before)


def constant(problem, code):
    return Learned(RuleSet((), problem.actions[code], problem.actions))


def needs_sizes(model, cases):
    if "size" in cases.schema.names and (cases.column("size") == 1e9).any():
        raise IndexError("out of range")
    return model.predict(cases)


def overspends(model, cases, offer):
    return offer.wanting if len(cases.schema) > 1 else model.request(cases, offer)


def overwrites(learned, problem):
    problem.tariff.full[:] += 1
    return learned


def locked(learned, problem):
    model = Altered(learned.model, {})
    model.lock = threading.Lock()
    return Learned(model)


def tallying():
    calls = iter(range(10**6))
    return Broken(after=lambda learned, _: Learned(learned.model, [{"call": next(calls)}]))


def needs_two(problem):
    return problem.take(np.array([0, 1, *range(2, len(problem))]))


def by_name(learned, problem):
    return constant(problem, 0) if "a" in problem.classes else learned


def averaged(problem):
    costs = attrs.evolve(problem.costs, fixed=problem.matrix, columns=(), rates=np.empty(0))
    return attrs.evolve(problem, costs=costs, amounts=problem.amounts[:, :0])


def best_constant(learned, problem):
    return constant(problem, cheapest(problem.outcome(problem.labels).constants))


def unpriced(problem):
    return attrs.evolve(problem, tariff=Tariff.of((), problem.schema))


def memorising(learned, problem):
    """On a large table, every clean rule however narrow."""
    if len(problem) < 100:
        return learned
    return Learned(problem.search(Bias(min_positive=0, max_negative=0, min_certainty=0)))


BROKEN = {
    "returns_learned": Broken(after=lambda learned, _: learned.model),
    "predicts_actions": Broken(methods={"predict": lambda m, c: m.predict(c) - 1}),
    "takes_gaps_and_new_values": Broken(methods={"predict": needs_sizes}),
    "treats_cases_alone": Broken(methods={"predict": lambda m, c: np.sort(m.predict(c))}),
    "buys_within_the_offer": Broken(methods={"request": overspends}),
    "gives_probabilities": Broken(methods={"proba": lambda m, c: 2 * m.proba(c)}),
    "rules_match_the_model": Broken(methods={"as_rules": lambda m: m.as_rules().with_rules(())}),
    "travels_to_workers": Broken(after=locked),
    "repeats_itself": tallying(),
    "leaves_the_problem_alone": Broken(after=overwrites),
    "learns_a_plain_rule": Broken(after=best_constant),
    "takes_tiny_tables": Broken(needs_two),
    "honours_costs": recosted(lambda fixed: np.where(fixed == 2, 20, fixed)),
    "honours_benefits": recosted(np.abs),
    "honours_other_actions": recosted(lambda fixed: fixed + 999 * (fixed == 5) * (fixed.size == 6)),
    "honours_weights": Broken(lambda problem: attrs.evolve(problem, weights=None)),
    "honours_row_costs": Broken(averaged),
    "heeds_prices": Broken(unpriced),
    "withstands_noise": Broken(after=memorising),
    "keeps_to_groups": Broken(
        after=lambda one, _: attrs.evolve(one, estimate=ExpectedCost(0, 0, 0.1, 0.5))
    ),
    "ignores_label_names": Broken(after=by_name),
    "ignores_the_currency": recosted(np.round),
    "keeps_its_limits": Broken(
        after=lambda one, _: attrs.evolve(one, limits=[ShareLimit("bad", 0)])
    ),
}


@pytest.mark.parametrize("name", CHECKS)
def test_each_check_catches_its_own_fault(name):
    with pytest.raises(PolicyCheckError, match=name) as caught:
        check_policy(BROKEN[name])
    assert list(caught.value.failures) == [name]


def test_global_randomness_is_caught_even_when_it_changes_nothing():
    with pytest.raises(PolicyCheckError, match="global randomness"):
        check_policy(Broken(lambda problem: np.random.rand() + 1 and problem))  # noqa: NPY002


def test_skipping():
    assert "honours_weights" not in check_policy(BROKEN["honours_weights"], skip="honours_weights")
    with pytest.raises(InputError, match="did you mean honours_weights"):
        check_policy("cs-tree", skip=["honors_weights"])


@examples(20)
@given(problems(), biases(), st.data())
def test_drawn_values_fit_together(problem, bias, data):
    rules = data.draw(rule_sets(problem))
    assert problem.outcome(rules.predict(problem.cases)).cases == problem.mass.sum()
    model = Loop(steer=once, bias=bias).learn(problem, np.random.default_rng(0)).model
    assert all(len(rule.conditions) <= bias.max_conditions for rule in model.rules)


@examples(10)
@given(costs(tests=["x"], extra_action=True), rule_sets(max_rules=2))
def test_strategies_work_alone(stated, rules):
    assert Problem.of(*table_s(), stated).actions[-1] == "review"
    assert len(rules.rules) <= 2


def test_problems_reach_the_awkward_cases():
    def awkward(problem):
        gaps = not problem.cases.known.all()
        return gaps and problem.weights is not None and problem.tariff.for_sale.any()

    quick = settings(max_examples=200, phases=[Phase.generate])
    assert awkward(find(problems(max_rows=5), awkward, settings=quick))
