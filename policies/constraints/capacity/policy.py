"""`Capacity`: any policy, held to a limit on an action's share of the cases."""

from bisect import bisect
from typing import Any

import attrs
import numpy as np

from evaluators import ExpectedCost, Learned, Model, Policy, Problem
from evaluators.bounds import upper_bound
from evaluators.capacity.limits import ShareLimit, Shares, as_shares, by_code, limiting, shares_of
from evaluators.expectation import expected_cost
from evaluators.outcome import cheapest
from evaluators.splits import ON_A_FOLD
from policies.constraints.cap.cards import pinned
from policies.constraints.capacity.kinds.cards import with_shadow_prices
from policies.constraints.capacity.search import Candidate, Trials
from policies.constraints.parts import ONE_CONSTRAINT, check_whole, fewest_in_part, with_min_cases
from policies.loop.critics.validation import CrossValidation
from policies.parameters import describe
from policies.registry import resolve
from rulelearn import InputError
from rulelearn.base import Floats, listing, progress, warn

_LEEWAY, _SURE = 1.05, 0.95  # on new cases, a share is within that much of its limit, that surely
_UNLIMITED_CHECKS = (
    *("learns_a_plain_rule", "withstands_noise"),
    *(f"honours_{what}" for what in ("costs", "benefits", "other_actions", "weights", "row_costs")),
)
_LEAST_ROOM = 0.5  # of a limit, however few the rows


@attrs.frozen
class Capacity:
    """A policy's cheapest model that gives some actions no more than a share of the cases.

    The policy learns with a shadow price added to each limited action, and the model is then
    adjusted to fill the room. It keeps the policy's `size`, `min_cases`, `monotone` and locked
    rules. If the policy's own model is within the limits, that is the result.
    `PolicyClassifier(max_share=...)` uses this.

    Parameters
    ----------
    max_share
        The limits, as `{action: share of all cases}`.
    policy
        A policy, or its name.

    Examples
    --------
    >>> import pandas as pd
    >>> from policies import Capacity, PolicyClassifier
    >>> X = pd.DataFrame({"balance": range(1000)})
    >>> y = ["buys" if n >= 700 else "declines" for n in X.balance]
    >>> model = PolicyClassifier(Capacity({"buys": 0.2}, policy="cs-tree")).fit(X, y)
    >>> bool(0.18 < (model.predict(X) == "buys").mean() <= 0.2)
    True
    """

    max_share: Shares = attrs.field(converter=as_shares)
    policy: Policy = attrs.field(default=resolve("auto"), converter=resolve, kw_only=True)

    @property
    def skip_checks(self) -> tuple[str, ...]:
        """For `check_policy`: the policy's own, and those whose right answer a limit may forbid."""
        return (*getattr(self.policy, "skip_checks", ()), *_UNLIMITED_CHECKS)

    def __attrs_post_init__(self) -> None:
        wrapped = ("max_share", "max_rate", "min_accuracy", "max_cost")
        if any(getattr(self.policy, name, None) is not None for name in wrapped):
            raise InputError(ONE_CONSTRAINT)

    def learn(self, problem: Problem, rng: np.random.Generator) -> Learned:
        """Learn a model, as `Policy.learn` describes."""
        limits = by_code(self.max_share, problem.actions)
        limited, most = np.array(list(limits)), np.array(list(limits.values()))
        check_whole(self.policy, problem)
        problem = problem.in_order(columns=getattr(self.policy, "by_name", False))
        policy, seed = pinned(self.policy, problem), int(rng.integers(2**63))
        trials = Trials(policy, problem, limited, _room(most, problem), seed)

        def stated(model: Model, worth: Floats) -> tuple[ShareLimit, ...]:
            shares = shares_of(model.predict(problem.cases), problem)[limited]
            figures = most.tolist(), shares.tolist(), worth.tolist()
            return tuple(map(ShareLimit, (problem.actions[code] for code in limits), *figures))

        own = trials.learned(0 * most)
        if trials.within(trials.shares(own.model)):
            return _with_limits(own, stated(own.model, 0 * most), problem)
        found = trials.candidates(own.model)
        if not (fitting := [one for one in found if one.fits]):
            raise InputError(self._unmet(found, trials, most))
        best = fitting[cheapest(np.array([one.cost for one in fitting]))]
        learned = Learned(
            with_shadow_prices(best.model, trials.stakes.problem),
            [_record(one, trials) | {"chosen": one is best} for one in found],
            "the cheapest model within the limit" + "s" * (len(most) > 1),
            estimate=None if ON_A_FOLD.get() else _estimate(best, trials),
        )
        worth = trials.rows.under(problem.costs).prices(most)  # in money, whatever the score
        idle = (worth > 0) & (best.shares < trials.room / 2)
        for code in () if ON_A_FOLD.get() else limited[idle]:
            warn(
                f"the model uses under half of the room for {problem.actions[code]!r}, as it found "
                "no group of cases that fits. Allow a larger size, or fill the places with "
                "allocate (predict --capacity)"
            )
        return _with_limits(learned, stated(best.model, worth), problem)

    def _unmet(self, found: list[Candidate], trials: Trials, most: Floats) -> str:
        nearest = min(found, key=lambda one: (one.shares - trials.room).clip(0).sum())
        place = int((nearest.shares - trials.room).argmax())
        locked = any(getattr(part, "locked", False) for part in _parts(nearest.model))
        return (
            f"no model of {describe(self.policy)} keeps within the limits: the nearest gives "
            f"{trials.problem.actions[trials.limited[place]]!r} to {nearest.shares[place]:.1%} of "
            f"the cases, and there is room for {trials.room[place]:.1%}. Raise that limit"
            + ", or unlock some rules"
            * locked
        )


def _with_limits(learned: Learned, limits: tuple[ShareLimit, ...], problem: Problem) -> Learned:
    """Its estimate is set beside the best constant that the limits allow, in the same periods."""
    if problem.times is not None:
        folds = CrossValidation().splits(problem, np.random.default_rng(0))
        problem = problem.take(np.concatenate([test for _, test in folds])) if folds else problem
    allowed = attrs.evolve(problem, costs=limiting(problem.costs, limits)).outcome(problem.labels)
    estimate = learned.estimate and attrs.evolve(learned.estimate, constant=allowed.baseline_cost)
    return attrs.evolve(learned, estimate=estimate, limits=limits)


def _parts(model: Any) -> Any:
    return getattr(model, "rules", getattr(model, "lines", ()))


def _room(most: Floats, problem: Problem) -> Floats:
    """The share of the training rows that each action may take: under its limit, on a small table.

    The smaller the table, the further a share of new cases may stray from that of its rows.
    """
    if len(most) == len(problem.actions) and most.sum() < 1 - 1e-9:
        raise InputError(
            f"the limits leave some cases no action: {listing(problem.actions)} together may take "
            f"only {most.sum():.1%} of them. Raise a limit, or leave one action without"
        )
    rows = max(round(problem.effective), 1)

    def safe(limit: float) -> float:
        counts = range(rows + 1)
        return (
            bisect(counts, _LEEWAY * limit, key=lambda n: upper_bound(n, rows, _SURE)) - 1
        ) / rows

    room = np.clip(list(map(safe, most)), _LEAST_ROOM * most, most)
    return most if len(most) == len(problem.actions) and room.sum() < 1.05 else room


def _record(one: Candidate, trials: Trials) -> dict[str, Any]:
    record: dict[str, Any] = {}
    for code, *figures in zip(trials.limited, one.prices, one.taken, one.shares, strict=True):
        names = "price", "share_learned", "share"
        suffix = f"({trials.problem.actions[code]})" * (len(one.prices) > 1)
        record |= {name + suffix: float(n) for name, n in zip(names, figures, strict=True)}
    outcome = trials.problem.outcome(one.model.predict(trials.problem.cases))
    return record | {"size": one.size, "cost": outcome.cost, "fits": one.fits}


def _estimate(best: Candidate, trials: Trials) -> ExpectedCost | None:
    """Cross-validation of learning at the chosen prices, and adjusting. A model without
    conditions has learned nothing to validate, and is measured as it is.
    """
    whole, parts = trials.problem, []
    for train, test in CrossValidation().splits(whole, trials.rng()):
        progress.report("validating")
        part = whole.take(train)
        policy = with_min_cases(trials.policy, fewest_in_part(trials.policy, part, whole))
        fold, constant = attrs.evolve(trials, policy=policy, problem=part), best.size == 0
        model = best.model if constant else fold.candidate(best.prices).model
        parts.append((test, *trials.decided(model, whole.take(test))))
    if not parts:
        return None
    rows, actions, spent = map(np.concatenate, zip(*parts, strict=True))
    rows, actions, spent = (part[np.argsort(rows)] for part in (rows, actions, spent))
    tested = whole.take(rows)
    paid = tested.costs.losses(tested.labels, tested.amounts)[np.arange(len(rows)), actions] + spent
    return expected_cost(tested.outcome(actions, spent), paid * tested.mass, [], whole, judged=rows)


def with_capacity(policy: Policy, max_share: Any) -> Policy:
    """The policy that the estimator's `max_share` asks for."""
    return policy if max_share is None or max_share == {} else Capacity(max_share, policy=policy)
