"""Exact binomial bounds on an error rate, and the certificate that records them."""

import hashlib
import json
import math
from bisect import bisect_left
from typing import Any

import attrs
from scipy.special import betaincinv

from rulelearn import RuleSet
from rulelearn.base import Label, as_text, checks, quoted

MET, NOT_MET, TOO_FEW = "met", "not met", "too few cases"
MOST_HELD_OUT = 0.9  # of the rows; the rest must be left to learn from


def upper_bound(errors: int, cases: int, confidence: float) -> float:
    """Clopper and Pearson's one-sided limit: any higher rate makes so few errors too unlikely.

    >>> round(upper_bound(0, 299, 0.95), 5)
    0.00997
    """
    return 1.0 if errors >= cases else float(betaincinv(errors + 1, cases - errors, confidence))


def cases_needed(rate: float, confidence: float, errors: int = 0) -> int:
    """The fewest cases in which that many errors still bound the rate by `rate`.

    >>> cases_needed(0.05, 0.95), cases_needed(0.01, 0.95), cases_needed(0.01, 0.95, errors=1)
    (59, 299, 473)
    """
    return bisect_left(range(2**62), True, key=lambda n: upper_bound(errors, n, confidence) <= rate)


def rules_digest(rules: RuleSet) -> str:
    """A fingerprint of all that decides a case, to tie a certificate to its rules."""
    listed = []
    for rule in rules.rules:
        tests = [[test.attribute, test.op, test.members] for test in rule.conditions]
        votes = rule.votes if rules.evidence == "vote" else None
        listed.append([tests, as_text(rule.action), votes])
    whole = [listed, as_text(rules.default), rules.evidence, list(map(as_text, rules.caution))]
    return hashlib.sha256(json.dumps(whole).encode()).hexdigest()


@attrs.frozen
class Bound:
    """The evidence on one cap: `errors` among held-out `cases`, and the limit that they give.

    If nothing was tested, `errors` and `bound` are None and `cases` counts the whole table.
    `needed` is the fewest held-out cases that would certify `max_rate` with as many errors.
    """

    true: Label
    predicted: Label
    max_rate: float
    cases: int
    errors: int | None
    bound: float | None
    needed: int

    @property
    def holds(self) -> bool:
        return self.bound is not None and self.bound <= self.max_rate

    @property
    def needed_in_table(self) -> int:
        """`needed`, and the least that is left to learn from."""
        return math.ceil(self.needed / MOST_HELD_OUT)


@attrs.frozen
class Certificate:
    """Whether caps on errors were certified for the rules with this `digest`.

    Only the status "met" claims anything: at `confidence`, all the caps hold together. Rates are
    shares of the true "class" or of "all" cases, as `rate_of` says. With "not met", `bounds` are
    those of the candidate that failed. `fallback` is the action that the model then always takes,
    if there is one that can make no capped error.
    """

    status: str = attrs.field(validator=checks.one_of(MET, NOT_MET, TOO_FEW))
    confidence: float = attrs.field(validator=checks.number(0, 1))
    rate_of: str = attrs.field(validator=checks.one_of("class", "all"))
    bounds: tuple[Bound, ...] = attrs.field(converter=checks.as_tuple)
    fallback: Label | None
    digest: str = attrs.field(repr=False)

    def __attrs_post_init__(self) -> None:
        if self.met and not (self.bounds and all(bound.holds for bound in self.bounds)):
            raise ValueError("a certificate says that its caps are met, but its bounds do not")

    @property
    def met(self) -> bool:
        return self.status == MET

    @property
    def max_rate(self) -> dict[tuple[Label, Label], float]:
        return {(bound.true, bound.predicted): bound.max_rate for bound in self.bounds}

    def covers(self, model: object) -> bool:
        return isinstance(model, RuleSet) and rules_digest(model) == self.digest

    def as_dict(self) -> dict[str, Any]:
        bounds = [{**attrs.asdict(b), "needed_in_table": b.needed_in_table} for b in self.bounds]
        return {**attrs.asdict(self), "met": self.met, "bounds": bounds}

    def __str__(self) -> str:
        lines = [f"Error cap: {self.status}, at {_percent(self.confidence)} confidence."]
        cap = "capped at" if self.met else "not certified as capped at"
        for bound in self.bounds:
            cases = "cases" if self.rate_of == "all" else f"true {quoted(bound.true)} cases"
            lines.append(
                f"  Predicting {quoted(bound.predicted)} for a true {quoted(bound.true)}: {cap} "
                f"{_percent(bound.max_rate)} of all {cases}."
            )
            lines += [f"    {line}" for line in self._evidence(bound, cases)]
        if not self.met and self.fallback is None:
            lines.append("These rules are not certified, and may break a cap.")
        elif not self.met:
            lines.append(
                f"No useful rules are certified. The model always predicts {quoted(self.fallback)}"
                ", which avoids the error only by deciding nothing."
            )
        return "\n".join(lines)

    def _evidence(self, bound: Bound, cases: str) -> list[str]:
        if self.status == TOO_FEW and bound.cases >= bound.needed_in_table:
            return [f"The table has {bound.cases:,} {cases}, which is enough for this cap."]
        if self.status == TOO_FEW:
            return [
                f"The table has {bound.cases:,} {cases}. It needs at least "
                f"{bound.needed_in_table:,}: {bound.needed:,} to test on, and more to learn from."
            ]
        if bound.bound is None:
            return ["No rule list was found that costs less than never predicting it."]
        lines = [
            f"{'These rules' if self.met else 'The candidate that failed'} erred on "
            f"{bound.errors:,} of {bound.cases:,} held-out {cases}: upper bound {bound.bound:.3%}."
        ]
        if not bound.holds:
            lines.append(f"With as many errors, the cap would need {bound.needed:,} such cases.")
        return lines


def _percent(share: float) -> str:
    return f"{share * 100:.10g}%"
