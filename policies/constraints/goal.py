"""Steering to a stated accuracy or cost, as Provost proposes in his conclusions."""

import math
from typing import Any

import attrs
import numpy as np

from evaluators import ExpectedCost, Learned, Outcome, Policy, Problem, splits
from evaluators.buying import buy_back, hidden_mask
from evaluators.comparison.frontier import Levels
from evaluators.expectation import expected_cost
from evaluators.outcome import cheapest
from evaluators.weighting import ladder, score_for, stakes, weighted
from policies.constraints.parts import check_whole, fewest_in_part, refuse_limited, with_min_cases
from policies.registry import resolve
from rulelearn import InputError, RuleSet
from rulelearn.base import Codes, Floats, checks, progress, warn

_RUNGS = 17


@attrs.frozen(eq=False)
class _Tried:
    """A candidate's cross-validation. For each row, `paid` is its cost and `wrong` its error."""

    weight: float
    constant: bool
    outcome: Outcome
    paid: Floats
    wrong: Floats
    met: bool
    rows: Codes

    @property
    def figures(self) -> tuple[float, float]:
        return self.outcome.accuracy, self.outcome.cost

    def record(self) -> dict[str, Any]:
        """With the weight as two numbers, since a model file cannot hold infinity."""
        score = score_for(self.weight)
        return {
            "accuracy_weight": score.accuracy,
            "cost_weight": score.cost,
            "constant": self.constant,
            "accuracy": self.outcome.accuracy,
            "cost": self.outcome.cost,
            "met": self.met,
        }


class _Constant:
    def learn(self, problem: Problem, rng: np.random.Generator) -> Learned:
        action = problem.actions[cheapest(problem.outcome(problem.labels).constants)]
        return Learned(RuleSet((), action, problem.actions))


@attrs.frozen
class Goal:
    """A policy steered to a stated accuracy or cost, by a search for its weight on accuracy.

    A constant action is a candidate too. Both figures are cross-validated on the training rows, so
    neither is guaranteed. If nothing reaches the levels, it warns and returns the nearest. With
    test prices, the cost includes buying all the priced values, or the policy's own `hidden` share
    of them. The result keeps the policy's `size`, `min_cases` and `monotone`, and its estimate is
    from the same folds.

    Parameters
    ----------
    policy
        The policy to steer, or its name.
    min_accuracy
        Return the cheapest model with at least this accuracy.
    max_cost
        Return a model within this cost per case: the most accurate, without `min_accuracy`.
    folds
        The number of folds that estimate both figures.

    Examples
    --------
    >>> import pandas as pd
    >>> from policies import Goal, PolicyClassifier
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 10}), ["edible", "poisonous"] * 10
    >>> model = PolicyClassifier(Goal("cs-bayes", min_accuracy=0.9)).fit(X, y)
    >>> model.stop_reason_
    'goal met: accuracy 100.00% at cost 0, cross-validated'
    """

    policy: Policy = attrs.field(default=resolve("auto"), converter=resolve)
    min_accuracy: float | None = attrs.field(default=None, kw_only=True)
    max_cost: float | None = attrs.field(default=None, kw_only=True)
    folds: int = attrs.field(default=3, validator=checks.whole(2), kw_only=True)

    def __attrs_post_init__(self) -> None:
        self._levels()
        check_weighable(self.policy)
        refuse_limited(self.policy)

    def _levels(self) -> Levels:
        return Levels(min_accuracy=self.min_accuracy, max_cost=self.max_cost)

    def learn(self, problem: Problem, rng: np.random.Generator) -> Learned:
        """Learn a model, as `Policy.learn` describes."""
        check_whole(self.policy, problem)
        problem = problem.in_order(columns=getattr(self.policy, "by_name", False))
        levels, seed = self._levels(), int(rng.integers(2**32))
        tried = self._search(problem, seed)
        if not getattr(self.policy, "start", ()):  # a constant would drop the user's own rules
            tried += [self._tried(problem, seed, weight, constant=True) for weight in (0, math.inf)]
        best = min(tried, key=lambda one: (levels.rank(*one.figures), one.weight))
        figures = "accuracy {:.2%} at cost {:.4g}, cross-validated".format(*best.figures)
        reason = f"goal met: {figures}"
        if not best.met:
            reason = f"goal not met: nothing tried gave {levels}; the nearest gave {figures}"
            warn(reason)
        history = [{**one.record(), "chosen": one is best} for one in tried]
        policy = self._candidate(best.weight, best.constant, problem, problem)
        model = policy.learn(problem.as_given(), rng).model
        return Learned(model, history, reason, estimate=self._estimate(best, tried, problem))

    def _estimate(self, best: _Tried, tried: list[_Tried], problem: Problem) -> ExpectedCost:
        """It allows for the choice among the candidates that met the goal."""
        by_cost = self.min_accuracy is not None
        rivals = [(one.paid if by_cost else one.wrong, one.paid) for one in tried if one.met]
        return expected_cost(best.outcome, best.paid, rivals, problem, judged=best.rows)

    def _candidate(self, weight: float, constant: bool, part: Problem, whole: Problem) -> Policy:
        """The policy that learns from `part` as the candidate would from the `whole` table."""
        policy = _Constant() if constant else self.policy
        if part is not whole:
            policy = with_min_cases(policy, fewest_in_part(policy, part, whole))
        return weighted(policy, weight)

    def _tried(self, problem: Problem, seed: int, weight: float, *, constant: bool) -> _Tried:
        progress.report(f"weight {weight:g} on accuracy")
        with progress.listening(None):
            rows, actions, spent = self._validated(problem, seed, weight, constant)
        problem = problem.take(rows)
        found, mass = problem.outcome(actions, spent), problem.mass
        losses = problem.costs.losses(problem.labels, problem.amounts)
        paid = (losses[np.arange(len(problem)), actions] + spent) * mass
        miss = self._levels().rank(found.accuracy, found.cost)[0]
        wrong = (actions != problem.labels) * mass
        return _Tried(weight, constant, found, paid, wrong, not miss, rows)

    def _search(self, problem: Problem, seed: int) -> list[_Tried]:
        """Try both ends, then halve the ladder towards the weight where the level is crossed.

        Every weight is judged on the same folds. The halving goes on even if an end seems to
        settle it, since estimates are noisy and do not always rise with the weight.
        """
        weights, levels = ladder(stakes(problem), _RUNGS), self._levels()
        low, high = 0, len(weights) - 1
        tried = [self._tried(problem, seed, weights[end], constant=False) for end in (low, high)]
        while high - low > 1:
            middle = (low + high) // 2
            tried.append(last := self._tried(problem, seed, weights[middle], constant=False))
            short = levels.accuracy_short(last.outcome.accuracy)
            up = last.met if self.min_accuracy is None else short
            low, high = (middle, high) if up else (low, middle)
        return tried

    def _validated(
        self, problem: Problem, seed: int, weight: float, constant: bool
    ) -> tuple[Codes, Codes, Floats]:
        """The rows tested, and each one's action and bill from a model that did not see it."""
        rng, cases, tariff = np.random.default_rng(seed), problem.cases, problem.tariff
        folds = splits.folds(problem, self.folds, rng)
        share = getattr(self.policy, "hidden", 1.0) if tariff.for_sale.any() else 0
        budget = getattr(self.policy, "budget", None) if share else None
        hidden = hidden_mask(len(cases), tariff.for_sale, share, rng)
        predictions, spent = np.zeros(len(problem), dtype=np.intp), np.zeros(len(problem))
        for train, test in folds:
            part = problem.take(train if len(train) else test)
            model = (
                self._candidate(weight, constant, part, problem).learn(part.as_given(), rng).model
            )
            result = buy_back(model, cases.take(test), hidden[test], tariff, budget)
            predictions[test], spent[test] = result.predictions, result.spent
        rows = np.sort(np.concatenate([test for _, test in folds]))
        return rows, predictions[rows], spent[rows]


def check_weighable(policy: object) -> None:
    """Under raised costs, a Goal would hold its levels against figures that are not the user's.
    A cap holds for one fit, not for the best of several.
    """
    if isinstance(policy, Goal):
        raise InputError("a Goal chooses its own weight on accuracy; give the policy inside it")
    if getattr(policy, "max_rate", None):
        raise InputError("choosing among capped models would void the cap; give one or the other")
