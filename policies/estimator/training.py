"""One fit: from a user's table to a `Fitted` model."""

from typing import Any

import attrs
import numpy as np

from evaluators import Costs, Learned, Policy, Problem, Tradeoff
from evaluators.capacity.limits import limiting
from evaluators.splits import ON_A_FOLD
from policies.estimator.terms import with_prices
from policies.model.fitted import Fitted, summarise
from policies.model.inputs import has_names, training_reading
from policies.parameters import settings
from policies.registry import POLICIES
from rulelearn import Rule, RuleSet
from rulelearn.base import InputError, as_text, checks, warn
from rulelearn.data import as_frame
from rulelearn.data.splitting import refuse_single, splitting_in
from rulelearn.data.weights import weights_in


def generator(random_state: Any) -> np.random.Generator:
    if isinstance(random_state, np.random.RandomState):
        random_state = random_state.randint(2**31)
    if checks.is_number(random_state) and random_state < 0:
        raise InputError(f"the seed must be a whole number of at least 0, not {random_state}")
    return np.random.default_rng(random_state)


def problem_of(
    model: Any, X: Any, y: Any, sample_weight: Any = None, groups: Any = None
) -> Problem:
    """A table as a classifier's parameters have it. No column with a role is an attribute."""
    column, ignore = weights_in(X, y, model.weight_column, model.ignore)
    if column is not None and model.weight_column is not None and sample_weight is not None:
        raise InputError(f"the weights are in the column {column.name!r}; leave out sample_weight")
    sample_weight = column if sample_weight is None else sample_weight
    options = {name: getattr(model, name) for name in ("types", "prevalence", "weights_as")}
    options |= splitting_in(X, y, ignore, model.group_column, model.time_column, groups)
    problem = Problem.of(X, y, model.costs, sample_weight=sample_weight, **options)
    if not ON_A_FOLD.get():
        refuse_single(problem.splitting, problem.times)
    return problem


def warn_if_pointless(policy: Policy, problem: Problem) -> None:
    """When one action is cheapest for every class, minimising cost learns nothing."""
    score = getattr(policy, "score", Tradeoff())
    cost_alone = isinstance(score, Tradeoff) and not score.accuracy
    if cost_alone and len(problem.classes) > 1 and not problem.costs.columns:
        unbeaten = (problem.matrix == problem.matrix.min(axis=1, keepdims=True)).all(axis=0)
        for code in np.flatnonzero(unbeaten)[:1]:
            warn(
                f"nothing can beat always predicting {problem.actions[code]!r}: it is cheapest for "
                "every class. Raise its cost, or weigh accuracy too with a Tradeoff score"
            )


def package(
    learned: Learned, problem: Problem, *, policy: Any, costs: Costs | None, X: Any, y: Any
) -> Fitted:
    """A policy's result, with its training figures and how the table was read."""
    if not isinstance(learned, Learned):
        raise InputError(f"a policy must return Learned(model), not {type(learned).__name__}")
    problem = attrs.evolve(problem, costs=limiting(problem.costs, learned.limits))
    model, training = summarise(_renamed(learned.model, policy), problem)
    target = name if isinstance(name := getattr(y, "name", None), str) else None
    certificate = with_prices(learned.certificate, costs or Costs(), problem.schema)
    learned = attrs.evolve(learned, certificate=certificate)
    fitted = Fitted.of(policy, problem.schema, problem.costs, costs, learned)
    fitted = attrs.evolve(fitted, columns=tuple(as_frame(X).columns), named=has_names(X))
    fitted = attrs.evolve(fitted, spreads=problem.tariff.spreads, sampling=problem.sampling)
    fitted = attrs.evolve(fitted, splitting=problem.splitting)
    reading = training_reading(problem, X, y)
    fitted = attrs.evolve(fitted, target=target, reading=reading, model=model, training=training)
    if ON_A_FOLD.get():
        return fitted
    fitted = fitted.profiled(problem)
    return fitted.billed(problem, *(fitted.terms if fitted.certificate else _terms(policy)))


def _terms(policy: Any) -> tuple[float, float | None]:
    """The policy's outermost settings `hidden` and `budget`; by default all hidden, no limit."""
    found = settings(POLICIES.get(policy) if isinstance(policy, str) else policy)
    inner_first = sorted(found, key=lambda setting: -setting[0].count("."))
    amounts = {path.split(".")[-1]: n for path, n in inner_first if checks.is_number(n) and n >= 0}
    return min(amounts.get("hidden", 1.0), 1.0), amounts.get("budget")


def _renamed(model: Any, policy: Any) -> Any:
    """A rule that the policy started from and arrived at again gets its name back."""
    starts = [value for path, value in settings(policy) if path.split(".")[-1] == "start"]
    given = [rule for start in starts if isinstance(start, tuple) for rule in start]
    if not isinstance(model, RuleSet):
        return model
    used = {None, *model.names}
    lost = {_gist(r): r.name for r in given if isinstance(r, Rule) and r.name not in used}
    if not lost:
        return model
    rules = [attrs.evolve(r, name=r.name or lost.pop(_gist(r), None)) for r in model.rules]
    return attrs.evolve(model, rules=rules)


def _gist(rule: Rule) -> Any:
    """What a rule does to a case without gaps."""
    return frozenset((c.attribute, c.op, c.value) for c in rule.conditions), as_text(rule.action)
