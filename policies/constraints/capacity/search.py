"""The search for the shadow prices at which a policy learns its best model within the limits."""

import math
from functools import cached_property
from typing import Any

import attrs
import numpy as np

from evaluators import Learned, Model, Policy, Problem
from evaluators.buying import buy_back, hidden_mask
from evaluators.capacity.limits import shares_of
from evaluators.splits import thinned
from evaluators.weighting import Stakes, surcharged
from policies.auto.learner import VOCABULARY
from policies.constraints.cap.terms import terms_of
from policies.constraints.capacity.adjusting import SLACK, Adjuster
from policies.constraints.capacity.kinds import Shape, recounted, with_safe_gaps
from policies.constraints.capacity.kinds.cards import dearer
from policies.constraints.capacity.rows import ShareRows, by_action
from policies.loop.guarantees import guarantees_of
from policies.parameters import setting
from rulelearn import InputError, Scorecard
from rulelearn.base import Codes, Floats, progress

_MOST_ROWS = 60_000  # to adjust a model on
_ROOMIER = (1.0, 1.15, 0.88, 1.35, 1.6)  # times the room: the shares that a policy is steered to
_MOST_STEP = 2.0  # by which one model's share may correct the aim of the next
_RETRIES = 4
_DEARER = 2.0 ** np.arange(-7, 1)  # times the most at stake in one decision


@attrs.frozen(eq=False)
class Candidate:
    """A model that was learned at some `prices`, where it took the shares `taken`.

    `model` has been adjusted since. Its `cost` is per case, with tests and the charge for its size.
    """

    prices: Floats
    taken: Floats
    model: Any
    shares: Floats
    cost: float
    fits: bool

    @property
    def size(self) -> int | None:
        return getattr(self.model, "size", None)


@attrs.frozen(eq=False)
class Trials:
    """One policy on one table, always with the same seed."""

    policy: Policy
    problem: Problem
    limited: Codes
    room: Floats
    seed: int

    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)

    @cached_property
    def stakes(self) -> Stakes:
        score = getattr(self.policy, "score", None)
        return Stakes.of(self.problem, score) if callable(score) else Stakes(self.problem)

    @cached_property
    def rows(self) -> ShareRows:
        sample = thinned(self.stakes.problem, _MOST_ROWS, self.rng())
        vocabulary = setting(self.policy, "vocabulary", VOCABULARY)
        vocabulary = attrs.evolve(vocabulary, cuts=min(vocabulary.cuts, VOCABULARY.cuts))
        return ShareRows.of(sample, self.limited, self.room, vocabulary, self.rng())

    def learned(self, prices: Floats) -> Learned:
        """The policy's result when each limited action costs its price more."""
        extra = by_action(prices, self.limited, self.problem)
        learned = self.policy.learn(surcharged(self.problem, extra).as_given(), self.rng())
        if not isinstance(learned, Learned):
            raise InputError(f"a policy must return Learned(model), not {type(learned).__name__}")
        return learned

    def decided(self, model: Model, rows: Problem) -> tuple[Codes, Floats]:
        """Each row's action and bill: from the whole consultation, if tests have prices."""
        if (terms := terms_of(self.policy, {}, rows)) is None:
            return model.predict(rows.cases), np.zeros(len(rows))
        hidden = hidden_mask(len(rows), rows.tariff.for_sale, terms.hidden, self.rng())
        result = buy_back(model, rows.cases, hidden, rows.tariff, terms.budget)
        return result.predictions, result.spent

    def shares(self, model: Model) -> Floats:
        """Of the whole table. With prices, the larger of those with and without buying.

        Under a prevalence, no less than the smooth model expects.
        """
        problem, ways = self.problem, [model.predict(self.problem.cases)]
        if problem.tariff.for_sale.any():
            ways.append(self.decided(model, problem)[0])
        shares = np.max([shares_of(way, problem) for way in ways], axis=0)[self.limited]
        if problem.importance is None:
            return shares
        return np.maximum(shares, self.rows.figures(model.predict(self.rows.problem.cases))[1:])

    def within(self, shares: Floats) -> bool:
        return bool((shares <= self.room + SLACK).all())

    def candidate(self, prices: Floats, own: Model | None = None) -> Candidate:
        """Where a consultation, or the whole table, takes more than the adjuster saw, it tries
        again with less room.
        """
        with progress.listening(None):
            model = self.learned(prices).model if own is None else own
        rows, taken, room = self.rows, self.shares(model), self.room
        adjust = Adjuster(rows, self.problem, guarantees_of(self.policy), _shape(self.policy))
        for _ in range(_RETRIES):
            if (changed := adjust(model, room)) is not model:
                model = self._finished(changed, prices, adjust)
            seen = rows.figures(model.predict(rows.problem.cases))[1:]
            model, shares = self._buying_enough(model, seen)
            if self.within(shares) or (seen > room + SLACK).any():
                break
            room = np.where(shares > self.room, seen * self.room / shares.clip(SLACK), room)
        actions, spent = self.decided(model, rows.problem)
        cost = rows.figures(actions)[0] + self.stakes.tests * rows.weights @ spent
        cost += adjust.charge * getattr(model, "size", 0)
        return Candidate(prices, taken, model, shares, float(cost), self.within(shares))

    def _buying_enough(self, model: Any, seen: Floats) -> tuple[Any, Floats]:
        """A scorecard may settle for a limited action where a test could rule it out. That action's
        price then rises, until buying takes no more than the room or than was `seen` without it.
        """
        shares, priced = self.shares(model), self.problem.tariff.for_sale.any()
        for step in _DEARER if priced and isinstance(model, Scorecard) and model.cutoffs else ():
            if not (over := shares > np.maximum(seen, self.room) + SLACK).any():
                break
            model = dearer(
                model, self.rows.added(np.where(over, _rounded(step * self.rows.span), 0))
            )
            shares = self.shares(model)
        return model, shares

    def _finished(self, model: Any, prices: Floats, adjust: Adjuster) -> Any:
        """With the gaps of its new conditions decided within the limits, and recounted."""
        if setting(self.policy, "gaps", "fail") != "fail":
            most = np.maximum(self.shares(model), self.room) + SLACK
            model = with_safe_gaps(
                model,
                surcharged(self.stakes.problem, self.rows.added(prices)),
                lambda new: adjust.allows(new) and bool((self.shares(new) <= most).all()),
            )
        return recounted(model, self.problem)

    def candidates(self, own: Model) -> list[Candidate]:
        """From the policy's `own` model, and from those at prices around the smooth model's.

        A readable model takes more or less than the smooth one does at the same price, so each aim
        allows for the ratio so far. If none fits, the prices rise beyond what any case is worth.
        """
        rows, ratios = self.rows, [np.ones(len(self.room))]
        found = [self.candidate(0 * self.room, own)]
        for step, roomier in enumerate((1.0, *_ROOMIER)):
            progress.report(f"shadow price {step + 1} of {len(_ROOMIER) + 1}")
            aim = (roomier * self.room * ratios[-1]).clip(0, 1)
            prices = np.vectorize(_rounded)(rows.prices(aim))
            if (one := next((c for c in found if (c.prices == prices).all()), None)) is None:
                found.append(one := self.candidate(prices))
            off = (roomier * self.room / one.taken.clip(SLACK)).clip(1 / _MOST_STEP, _MOST_STEP)
            ratios.append(ratios[-1] * off ** (1 if step == 0 or not one.taken.all() else 0.5))
        while not any(one.fits for one in found) and found[-1].prices.max() < 4 * rows.span:
            last = found[-1]
            rise = np.maximum(last.prices / 2, rows.span / 16) * (last.shares > self.room)
            found.append(self.candidate(np.vectorize(_rounded)(last.prices + rise)))
        return found


def _rounded(price: float) -> float:
    return float(f"{price:.3g}")


def _shape(policy: Policy) -> Shape:
    longest = setting(policy, "max_conditions", setting(policy, "max_depth", math.inf))
    fixed = setting(policy, "default", "best") != "best"
    return Shape(setting(policy, "max_rules", math.inf), longest, fixed)
