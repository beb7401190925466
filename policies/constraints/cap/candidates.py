"""Candidate models for an error cap, ordered from safest to cheapest.

They are made and ordered without the held-out rows, so that testing on those stays valid.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

import attrs
import numpy as np

from evaluators import Learned, Model, Policy, Problem
from evaluators.protocols import rules_of
from evaluators.weighting import surcharged
from policies.constraints.cap.cards import recut
from policies.constraints.cap.lists import ListVariants
from policies.constraints.cap.rows import UNSEEN_ERRORS, CapRows, Variant
from policies.constraints.cap.trees import TreeVariants
from policies.loop.guarantees import Guarantees
from policies.testcost.adaptive.model.mixture import Mixture
from policies.testcost.bayes.naive import NaiveBayes
from policies.testcost.trees.tree import Tree
from rulelearn import InputError, RuleSet, Scorecard
from rulelearn.base import progress

_LEARNED_SURCHARGES = (0.75, 0.03)
_BAYES_SURCHARGES = (0.0, *np.geomspace(2.0**-9, 2.0**6, 31))
_UNSEEN = 2.0  # errors beyond those on the rows, of a model that has no conditions to count
_ROOMY, _RISE = 0.3, 2.5  # a load that is likely to pass; the step to a higher surcharge
_HOPELESS = 1.2  # times a cap, on the rows learned from
_FLAWLESS = 3  # candidates without a capped error there are enough to start from
_WORTH_A_TEST = 0.005  # the least saving, as a share of what is at stake: any test can end the run


@attrs.frozen(eq=False)
class CapCandidate:
    """A model, with its regret, capped errors and load on the rows that it was learned from.

    The regret includes the tests bought. The load is the worst cap's guessed error rate, as a
    multiple of that cap. It counts `unseen` errors beyond those on the rows. `level` is the
    surcharge that the model was made under.
    """

    model: Model
    regret: float
    errors: float
    load: float
    level: float
    unseen: float


@attrs.frozen(eq=False)
class CandidateBuilder:
    """The rows that candidates are made from, and the guarantees to keep on those rows."""

    rows: CapRows
    guarantees: Guarantees

    def learned(
        self, policy: Policy, steps: int, rng: np.random.Generator
    ) -> Iterator[tuple[Model, float]]:
        """The policy's own model, then others under falling surcharges until one breaks a cap.

        With prices, the surcharge first rises while the model is too near a cap, as no variant
        adds a test. A Bayes model is learned once: costs do not change its probabilities.
        """
        seed, rows = rng.integers(2**63), self.rows
        problem = rows.problem if getattr(policy, "start", ()) else rows.affordable
        levels = [0.0, *np.geomspace(*_LEARNED_SURCHARGES, steps)]
        for step in range(steps + 1):
            progress.report(f"candidate {step + 1} of at most {steps + 1}")
            costed = surcharged(problem, levels[step] * rows.surcharge)
            with progress.listening(None):
                model = model_to_cap(policy, costed, np.random.default_rng(seed)).model
            yield model, levels[step]
            if isinstance(model, NaiveBayes | Mixture):
                return
            loads = rows.errors(rows.decided(model)) / rows.allowed
            if rows.hidden is not None and levels[step] == max(levels) and loads.max() > _ROOMY:
                levels.insert(step + 1, levels[step] * _RISE)
            elif step and loads.min() > 1:
                return

    def sequence(self, learned: Iterable[tuple[Model, float]], gaps: bool) -> list[CapCandidate]:
        """Candidates by rising load, each clearly cheaper than all before it.

        With `gaps`, those are decided for the few lists that are worth a test.
        """
        found = self._ordered(one for made in learned for one in self._candidates(*made))
        return self._ordered(map(self._with_safe_gaps, found)) if gaps else found

    def _ordered(self, candidates: Iterable[CapCandidate]) -> list[CapCandidate]:
        found, rows = list(candidates), self.rows
        found.sort(key=lambda one: (round(one.load, 9), round(one.regret / rows.stake, 9)))
        safe = rows.caps.safe_action(rows.problem)
        to_beat = np.inf if safe is None else rows.regrets[:, safe].sum()
        kept = []
        for candidate in found:
            if candidate.regret < to_beat - _WORTH_A_TEST * min(to_beat, rows.stake):
                kept.append(candidate)
                to_beat = candidate.regret
        return kept

    def _with_safe_gaps(self, one: CapCandidate) -> CapCandidate:
        if not isinstance(one.model, RuleSet):
            return one
        rules = ListVariants(self.rows, self.guarantees).with_safe_gaps(one.model, one.level)
        return _measured(self.rows, rules, one.level, one.unseen)

    def _candidates(self, model: Model, level: float) -> Iterable[CapCandidate]:
        rows = self.rows
        if isinstance(model, NaiveBayes | Mixture):
            matrices = {
                own: rows.problem.matrix + own * rows.surcharge for own in _BAYES_SURCHARGES
            }
            moved = [(attrs.evolve(model, matrix=m), own, _UNSEEN) for own, m in matrices.items()]
            return _near_the_cap(rows.sample if isinstance(model, Mixture) else rows, moved)
        variants: Iterable[Variant] = [(model, level, _UNSEEN)]
        if isinstance(model, RuleSet):
            variants = ListVariants(rows, self.guarantees).of(model, level)
        elif isinstance(model, Tree):
            variants = TreeVariants(rows, self.guarantees.min_cases or 0).of(model, level)
        elif isinstance(model, Scorecard):
            cards = [*recut(model, rows.problem, rows.surcharge)] or [(model, level)]
            variants = [(card, own, UNSEEN_ERRORS * (1 + card.size)) for card, own in cards]
            if rows.hidden is not None:
                return _near_the_cap(rows, variants)
        return (_measured(rows, *variant) for variant in variants)


def _near_the_cap(rows: CapRows, variants: Sequence[Variant]) -> Iterator[CapCandidate]:
    """Of variants under rising surcharges, those from the first that might pass to a few that
    make no capped error. Consulting all would take several times as long.
    """
    at = cache(lambda place: _measured(rows, *variants[place]))
    places, flawless = range(len(variants)), 0
    for place in places[bisect_left(places[:-1], True, key=lambda n: at(n).load <= _HOPELESS) :]:
        yield at(place)
        flawless += not at(place).errors
        if flawless == _FLAWLESS:
            return


def _measured(rows: CapRows, model: Model, level: float, unseen: float) -> CapCandidate:
    """`unseen` errors are added in proportion to the cases that get a capped action."""
    result, mass = rows.decided(model), rows.problem.mass
    actions, errors = result.predictions, rows.errors(result)
    cases = rows.problem.observed
    exposed = cases @ (actions[:, None] == rows.caps.predicted) / cases.sum()
    load = ((errors + unseen * exposed * rows.one_error) / rows.allowed).max()
    regret = (rows.regrets[np.arange(len(actions)), actions] + mass * result.spent).sum()
    return CapCandidate(model, regret, errors.sum(), load, level, unseen)


def model_to_cap(policy: Policy, problem: Problem, rng: np.random.Generator) -> Learned:
    """The policy's model and estimate. Without prices, it must be rules, a card or a tree, and a
    tree becomes its rules unless the policy gives guarantees on it.
    """
    learned = policy.learn(problem.as_given(), rng)
    if not isinstance(learned, Learned):
        raise InputError(f"a policy must return Learned(model), not {type(learned).__name__}")
    model: Model | None = learned.model
    stays = (
        Scorecard | Tree if hasattr(getattr(policy, "bias", policy), "guarantees") else Scorecard
    )
    if not (problem.tariff.for_sale.any() or isinstance(model, stays)):
        model = rules_of(learned.model)
    if model is None:
        raise InputError(
            "without test prices, an error cap certifies a rule list, and this policy gives a "
            f"{type(learned.model).__name__}; use a policy that gives rules, a tree or points, "
            "such as auto"
        )
    return Learned(model, estimate=learned.estimate)
