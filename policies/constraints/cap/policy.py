"""`Capped`: learn candidates on some rows, and test them on the others."""

import copy
import math
from collections.abc import Mapping
from functools import partial
from typing import Any

import attrs
import numpy as np

from evaluators import Learned, Model, Policy, Problem, bounds
from evaluators.bounds import CapTerms
from evaluators.outcome import ACTION, place_of
from evaluators.sampled import as_sampled
from evaluators.splits import Keys, Split, holdout
from policies.constraints.cap.candidates import CandidateBuilder, model_to_cap
from policies.constraints.cap.cards import pinned
from policies.constraints.cap.certifying import Certifier
from policies.constraints.cap.codes import fits_whole, in_codes_of, recoded
from policies.constraints.cap.rows import CapRows, Caps
from policies.constraints.cap.terms import handed_down, stated, terms_of, with_settings
from policies.constraints.goal import Goal
from policies.constraints.parts import check_whole, fewest_in_part, refuse_limited, with_min_cases
from policies.loop.guarantees import guarantees_of
from policies.registry import resolve
from rulelearn import InputError, released
from rulelearn.base import Label, checks, plain

Rates = tuple[tuple[tuple[Label, Label], float], ...]
_LEAST_RATE = 1e-12  # below this, the cases needed cannot even be counted
_STEP = 0.05  # by which the held-out share grows
_SPARE = 3.0  # standard errors above `min_cases`, so that few lists fall short on the whole table

_likely = checks.such_that(lambda level: 0.5 <= level < 1, "at least 0.5 and below 1, such as 0.95")
_denominator, _share = checks.one_of("class", "all"), checks.number(0.1, bounds.MOST_HELD_OUT)
_hidden = checks.number(0, 1, optional=True)
_budget = checks.require(
    lambda most: most == math.inf or (checks.is_number(most) and most >= 0),
    "a number of at least 0",
    optional=True,
)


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


@released.with_later_fields
@attrs.frozen
class Capped:
    """A policy's cheapest model that is certified to keep errors under a rate.

    Candidates are learned and ordered on part of the rows, and then tested in that order on the
    rest until one fails. So the confidence needs no allowance for the number of them or of caps.
    `PolicyClassifier(max_rate=...)` uses this with its defaults.

    With test prices, the whole consultation is certified, at the share `hidden` and the `budget`,
    and the cost includes the tests.

    The result keeps the policy's `size`, `min_cases` and `monotone`, and its estimate is from the
    held-out rows. Those are whole groups, or the latest rows, if the problem has groups or times.

    Parameters
    ----------
    max_rate
        The caps, as `{(true, predicted): rate}`.
    policy
        A policy, or its name. Without test prices, it must give rules, a tree or a scorecard.
    confidence
        The confidence at which all the caps must hold together.
    rate_of
        Whether a rate is a share of the true `"class"` or of `"all"` cases.
    held_out
        The share of the rows to test on. It grows if a cap needs more.
    steps
        The most models to learn beyond the policy's own.
    hidden
        The share of the priced values that a case lacks at first. It defaults to the policy's own
        setting of that name, or else to all. A policy that has the setting is given this one.
    budget
        The most to spend on tests for one case. It defaults to the policy's own setting of that
        name, or else to no limit. A policy that has the setting is given this one.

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
    hidden: float | None = attrs.field(default=None, validator=_hidden, kw_only=True)
    budget: float | None = attrs.field(default=None, validator=_budget, kw_only=True)

    def learn(self, problem: Problem, rng: np.random.Generator) -> Learned:
        """Learn a model, as `Policy.learn` describes."""
        _refuse_unsound(self.policy, problem, self.rate_of)
        problem = problem.in_order(columns=getattr(self.policy, "by_name", False))
        given = stated(self.hidden, self.budget)
        terms, caps = terms_of(self.policy, given, problem), self._caps(problem)
        policy = handed_down(self.policy, given)
        check_whole(policy, problem)
        certifier = Certifier(problem, caps, float(self.confidence), terms, guarantees_of(policy))
        own, untested = partial(model_to_cap, policy, problem, rng), certifier.bounds(problem)
        if any(bound.evidence < bound.needed_in_table for bound in untested):
            return certifier.too_few(own())
        share = max(self.held_out, *(bound.needed / bound.evidence for bound in untested))
        train, held = self._split(certifier, share, rng)
        certifier = attrs.evolve(certifier, held_out=held)
        models, first = self._candidates(policy, problem, problem.take(train), terms, rng)
        return certifier.tested(
            models, first, CapRows.of(problem.take(held), caps, terms, rng), own
        )

    def _split(self, certifier: Certifier, share: float, rng: np.random.Generator) -> Split:
        """Whole groups or late rows may hold too few of a class, and then the share grows."""
        whole = certifier.whole
        # A rate of all cases needs rows that are drawn without regard to class.
        keys = Keys(whole.labels * (self.rate_of == "class"), whole.groups, whole.times)
        while not keys.plain and share < bounds.MOST_HELD_OUT:
            held = whole.take(holdout(keys, share, copy.deepcopy(rng))[1])
            if all(bound.evidence >= bound.needed for bound in certifier.bounds(held)):
                break
            share = min(share + _STEP, bounds.MOST_HELD_OUT)
        return holdout(keys, share, rng)

    def _candidates(
        self,
        policy: Policy,
        whole: Problem,
        rows: Problem,
        terms: CapTerms | None,
        rng: np.random.Generator,
    ) -> tuple[list[Model], Model]:
        """The models to test, in order, made from some of the rows; and the policy's own there.

        A model that cannot be taken out of the rows' own codes is learned again in the table's.
        """
        policy, gaps = pinned(policy, whole), getattr(policy, "gaps", None) != "fail"
        for part in recoded(rows), rows:
            fewest = fewest_in_part(policy, part, whole, _SPARE)
            promised = attrs.evolve(guarantees_of(policy), min_cases=fewest)
            builder = CandidateBuilder(CapRows.of(part, self._caps(part), terms, rng), promised)
            learned = []
            for model, level in builder.learned(with_min_cases(policy, fewest), self.steps, rng):
                if not fits_whole(model, part, whole):
                    break
                learned.append((model, level))
            else:
                break
        found = builder.sequence(learned, gaps)
        return [in_codes_of(whole, one.model, part) for one in found], learned[0][0]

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


def with_caps(
    policy: Policy, max_rate: Any, confidence: float, rate_of: str, **terms: float
) -> Policy:
    """The policy that the estimator's parameters ask for. `terms` go to a cap, if there is one."""
    if max_rate is not None and max_rate != {}:
        cap = Capped(max_rate, policy=policy, confidence=confidence, rate_of=rate_of)
        return handed_down(cap, terms)
    if (confidence, rate_of) != (0.95, "class"):
        raise InputError("a confidence or a denominator needs a cap: give max_rate (--max-rate)")
    return with_settings(policy, terms)


def _refuse_unsound(policy: Policy, problem: Problem, rate_of: str) -> None:
    refuse_limited(policy)
    if isinstance(policy, Goal | Capped):
        raise InputError(
            "an error cap picks the cheapest rules that it can certify, so it cannot also honour "
            "a goal (--min-accuracy, --max-cost) or wrap another cap; give one of them"
        )
    by_class = problem.sampling and problem.sampling.prevalence
    if as_sampled(problem).weights is not None:
        raise InputError(
            "an error cap counts independent cases, so it cannot honour sample weights; "
            "give one row per case, without weights. A prevalence can be honoured"
        )
    if rate_of == "all" and (problem.weights is not None or by_class):
        raise InputError(
            "rows that were sampled by class cannot certify a share of all cases, so a prevalence "
            "needs rate_of='class' (--rate-of class): divide the cap by that class's prevalence"
        )
