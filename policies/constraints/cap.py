"""A certified cap on dangerous errors, around any policy that gives rules or points."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import attrs
import numpy as np

from evaluators import ExpectedCost, Learned, Policy, Problem, bounds
from evaluators.bounds import Bound, Certificate
from evaluators.expectation import expected_cost
from evaluators.outcome import ACTION, cheapest, place_of
from evaluators.splits import holdout
from policies.constraints.cap_candidates import (
    CandidateBuilder,
    Cappable,
    Caps,
    recoded,
    rules_to_cap,
)
from policies.constraints.cap_cards import constant_card, pinned, reordered
from policies.constraints.goal import Goal
from policies.constraints.parts import check_whole, fewest_in_part, with_min_cases
from policies.loop.guarantees import guarantees_of
from policies.registry import resolve
from rulelearn import InputError, RuleSet, Scorecard
from rulelearn.base import Codes, Floats, Label, checks, plain, warn

Rates = tuple[tuple[tuple[Label, Label], float], ...]
_LEAST_RATE = 1e-12  # below this, the cases needed cannot even be counted
_SPARE = 3.0  # standard errors above `min_cases`, so that few lists fall short on the whole table

_likely = checks.such_that(lambda level: 0.5 <= level < 1, "at least 0.5 and below 1, such as 0.95")
_denominator, _share = checks.one_of("class", "all"), checks.number(0.1, bounds.MOST_HELD_OUT)


def _is_pair(value: Any) -> bool:
    return isinstance(value, tuple) and len(value) == 2


def _rates(given: Mapping[Any, Any] | Rates) -> Rates:
    items: Any = list(given.items()) if isinstance(given, Mapping) else given
    items = items if isinstance(items, list | tuple) and items else [None]
    for item in items:
        if not (_is_pair(item) and _is_pair(item[0])):
            raise InputError(f"max_rate takes {{(true, predicted): rate}}, not {given!r}")
        (true, predicted), rate = item
        if not (checks.is_number(rate) and _LEAST_RATE <= rate < 1):
            raise InputError(
                f"the cap on calling {true!r} {predicted!r} must be a fraction above 0 and below "
                f"1, such as 0.01 for 1%, not {rate!r}"
                + ("; no number of cases can certify 0" if rate == 0 else "")
            )
    return tuple(((plain(true), plain(action)), float(rate)) for (true, action), rate in items)


@attrs.frozen
class Capped:
    """A policy's cheapest rule list or scorecard that is certified to keep errors under a rate.

    Candidates are learned and ordered on part of the rows, and then tested in that order on the
    rest until one fails. So the confidence needs no allowance for the number of lists or of caps.
    `PolicyClassifier(max_rate=...)` uses this with its defaults.

    The result keeps the policy's `size`, `min_cases` and `monotone`, and its estimate is from the
    held-out rows.

    Parameters
    ----------
    max_rate
        The caps, as `{(true, predicted): rate}`.
    policy
        A policy that gives rules, a tree or a scorecard, or its name.
    confidence
        The confidence at which all the caps must hold together.
    rate_of
        Whether a rate is a share of the true `"class"` or of `"all"` cases.
    held_out
        The share of the rows to test on. It grows if a cap needs more.
    steps
        The most lists to learn beyond the policy's own.

    Examples
    --------
    >>> import pandas as pd
    >>> from policies import Capped, PolicyClassifier
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 200}), ["edible", "poisonous"] * 200
    >>> policy = Capped({("poisonous", "edible"): 0.05}, policy="cs-tree", held_out=0.4)
    >>> PolicyClassifier(policy).fit(X, y).certificate_.met
    True
    """

    max_rate: Rates = attrs.field(converter=_rates)
    policy: Policy = attrs.field(default=resolve("auto"), converter=resolve, kw_only=True)
    confidence: float = attrs.field(default=0.95, validator=_likely, kw_only=True)
    rate_of: str = attrs.field(default="class", validator=_denominator, kw_only=True)
    held_out: float = attrs.field(default=0.5, validator=_share, kw_only=True)
    steps: int = attrs.field(default=4, validator=checks.whole(0), kw_only=True)

    def learn(self, problem: Problem, rng: np.random.Generator) -> Learned:
        """Learn a model, as `Policy.learn` describes."""
        _refuse_unsound(self.policy, problem)
        check_whole(self.policy, problem)
        caps = self._caps(problem)
        untested = self._bounds(problem, caps, None)
        if any(bound.cases < bound.needed_in_table for bound in untested):
            own = self._own(problem, rng)
            safe = _safe(caps, problem, own.model)
            return self._uncertified(bounds.TOO_FEW, untested, safe, own, problem)
        share = max(self.held_out, *(bound.needed / bound.cases for bound in untested))
        # A rate of all cases needs rows that are drawn without regard to class.
        train, held = holdout(problem.labels * (self.rate_of == "class"), share, rng)
        lists, first = self._candidates(problem, train, rng)
        rows = problem.take(held)
        return self._tested(lists, _safe(caps, rows, first), problem, rows, untested, rng)

    def _own(self, problem: Problem, rng: np.random.Generator) -> Learned:
        """The policy's list for the whole table, without regard to the caps."""
        learned = self.policy.learn(problem, rng)
        return Learned(rules_to_cap(learned), estimate=learned.estimate)

    def _candidates(
        self, problem: Problem, rows: Codes, rng: np.random.Generator
    ) -> tuple[list[Cappable], Cappable]:
        """The models to test, in order, made from some of the rows; and the policy's own there."""
        rest, promised = recoded(problem.take(rows)), guarantees_of(self.policy)
        policy = pinned(self.policy, problem)
        fewest = fewest_in_part(policy, rest, problem, _SPARE)
        builder = CandidateBuilder(rest, self._caps(rest), attrs.evolve(promised, min_cases=fewest))
        learned = list(builder.learned(with_min_cases(policy, fewest), self.steps, rng))
        candidates = builder.sequence(learned, getattr(policy, "gaps", None) != "fail")
        return [_in_codes_of(problem, one.rules) for one in candidates], learned[0][0]

    def _caps(self, problem: Problem) -> Caps:
        rates: dict[tuple[int, int], float] = {}
        for (true, predicted), rate in self.max_rate:
            row = place_of(true, problem.classes, "class")
            cell = row, place_of(predicted, problem.actions, ACTION)
            if cell[0] == cell[1]:
                raise InputError(f"calling {true!r} {predicted!r} is no error, so it has no cap")
            if cell in rates:
                raise InputError(f"the cap on calling {true!r} {predicted!r} is repeated; keep one")
            rates[cell] = rate
        true_codes, actions = np.array(list(rates)).T
        return Caps(true_codes, actions, np.array(list(rates.values())), self.rate_of == "all")

    def _bounds(self, rows: Problem, caps: Caps, confusion: Floats | None) -> list[Bound]:
        """Each cap's evidence on these rows; without a `confusion`, only what it would take."""
        found = []
        columns = caps.true, caps.predicted, caps.rates.tolist(), caps.cases(rows).astype(int)
        for true, action, rate, cases in zip(*columns, strict=True):
            errors = None if confusion is None else int(confusion[true, action])
            limit = None if errors is None else bounds.upper_bound(errors, cases, self.confidence)
            needed = bounds.cases_needed(rate, self.confidence, errors or 0)
            cap = rows.classes[true], rows.actions[action], rate
            found.append(Bound(*cap, int(cases), errors, limit, needed))
        return found

    def _tested(
        self,
        lists: list[Cappable],
        safe: Cappable | None,
        whole: Problem,
        held: Problem,
        untested: list[Bound],
        rng: np.random.Generator,
    ) -> Learned:
        """Test until the first failure. All that passed are certified, so any may be chosen.

        `min_cases` is counted on the held-out rows too, so it may narrow that choice, but must not
        change which lists are tested.
        """
        caps, promised = self._caps(whole), guarantees_of(self.policy)
        allowed = [rules for rules in lists if not promised.breach(rules, whole)]
        passed, costs, history, failed = [], [], [], untested
        for rules in lists:
            outcome = held.outcome(rules.predict(held.cases))
            found = self._bounds(held, caps, outcome.confusion)
            holds = all(bound.holds for bound in found)
            history.append(_record(rules, outcome.cost, found, holds))
            if not holds:
                failed = found
                break
            if rules in allowed:
                passed.append((rules, found))
                costs.append(outcome.cost)
        to_beat = math.inf if safe is None else held.outcome(safe.predict(held.cases)).cost
        if min(costs, default=math.inf) >= to_beat:
            safest = next(iter(allowed), safe)
            own = (
                Learned(safest, estimate=_estimate(safest, held, whole))
                if safest
                else self._own(whole, rng)
            )
            learned = self._uncertified(bounds.NOT_MET, failed, safe, own, whole)
            return attrs.evolve(learned, history=history)
        rules, found = passed[cheapest(np.array(costs))]
        reason = "every candidate passed" if failed is untested else "a bolder candidate failed"
        rivals = [*(one for one, _ in passed), *filter(None, [safe])]
        certificate = self._certificate(bounds.MET, found, rules, None)
        return Learned(rules, history, reason, certificate, _estimate(rules, held, whole, rivals))

    def _uncertified(
        self, status: str, found: list[Bound], safe: Cappable | None, other: Learned, whole: Problem
    ) -> Learned:
        """The `safe` constant if there is one, or else the `other` list."""
        rules = safe or rules_to_cap(other)
        estimate = _estimate(safe, whole, whole) if safe else other.estimate
        fallback = whole.actions[safe.predict(whole.cases)[0]] if safe else None
        certificate = self._certificate(status, found, rules, fallback)
        warn(" ".join(str(certificate).split()))
        return Learned(rules, (), "nothing could be certified", certificate, estimate)

    def _certificate(
        self, status: str, found: list[Bound], rules: Cappable, fallback: Label | None
    ) -> Certificate:
        digest = bounds.rules_digest(rules)
        return Certificate(status, float(self.confidence), self.rate_of, found, fallback, digest)


def with_caps(policy: Policy, max_rate: Any, confidence: float, rate_of: str) -> Policy:
    """The policy that the estimator's parameters ask for."""
    if max_rate is not None and max_rate != {}:
        return Capped(max_rate, policy=policy, confidence=confidence, rate_of=rate_of)
    if (confidence, rate_of) != (0.95, "class"):
        raise InputError("a confidence or a denominator needs a cap: give max_rate (--max-rate)")
    return policy


def _refuse_unsound(policy: Policy, problem: Problem) -> None:
    if isinstance(policy, Goal | Capped):
        raise InputError(
            "an error cap picks the cheapest rules that it can certify, so it cannot also honour "
            "a goal (--min-accuracy, --max-cost) or wrap another cap; give one of them"
        )
    if problem.weights is not None:
        raise InputError(
            "an error cap counts independent cases, so it cannot honour sample weights; "
            "give one row per case, without weights"
        )
    if problem.tariff.for_sale.any():
        raise InputError(
            "an error cap cannot be certified with test prices, as the errors then depend on "
            "which values are bought; leave out the prices or the cap"
        )


def _safe(caps: Caps, rows: Problem, like: object) -> Cappable | None:
    """The constant action that no cap names, as a model of the policy's own kind."""
    rules = caps.safe_rules(rows)
    return constant_card(rules, like, rows) if rules and isinstance(like, Scorecard) else rules


def _in_codes_of(problem: Problem, model: Cappable) -> Cappable:
    if isinstance(model, Scorecard):
        return reordered(model, problem)
    return attrs.evolve(model, actions=problem.actions, counts=())


def _estimate(
    rules: Cappable, held: Problem, whole: Problem, rivals: Sequence[Cappable] = ()
) -> ExpectedCost:
    """From rows that the rules did not learn from, allowing for their choice among `rivals`."""
    losses, everyone = held.costs.losses(held.labels, held.amounts), np.arange(len(held))
    chosen, *others = (losses[everyone, one.predict(held.cases)] for one in (rules, *rivals))
    outcome = held.outcome(rules.predict(held.cases))
    return expected_cost(outcome, chosen, [(paid, paid) for paid in others], whole)


def _record(rules: Cappable, cost: float, found: list[Bound], holds: bool) -> dict[str, Any]:
    worst = max(found, key=lambda bound: (bound.bound or 0) / bound.max_rate)
    return {
        "rules": len(rules.rules if isinstance(rules, RuleSet) else rules.lines),
        "held_out_cost": cost,
        "errors": worst.errors,
        "bound": worst.bound,
        "passed": holds,
    }
