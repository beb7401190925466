"""Exact binomial bounds on an error rate, and the certificate that records them."""

import hashlib
import json
import math
from bisect import bisect_left
from collections.abc import Sequence
from numbers import Real
from typing import Any

import attrs
import numpy as np
from scipy.special import betaincinv

from evaluators.costs import Price
from rulelearn import Condition, RuleSet, Scorecard, released
from rulelearn.base import Label, as_text, checks, printable, quoted
from rulelearn.notation.printer import evidence_name

MET, NOT_MET, TOO_FEW = "met", "not met", "too few cases"
MOST_HELD_OUT = 0.9  # of the rows; the rest must be left to learn from
_ONLY_FOR_CHANCES = ("patterns",)  # fields that are counted after the test, and decide nothing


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


def rules_digest(model: object, *, buys: bool = False) -> str:
    """A fingerprint of all that decides a case, to tie a certificate to its model.

    If the model `buys`, that takes in what a card chooses its tests by.
    """
    whole = _card_data(model) if isinstance(model, Scorecard) and not buys else _data(model)
    return hashlib.sha256(json.dumps(whole).encode()).hexdigest()


def _data(value: Any) -> Any:
    """Rules, numbers, text, tuples, arrays and attrs classes in full, but for fields at their
    default. Of any other object, its class's name and any rules that it reads as.
    """
    if isinstance(value, RuleSet):
        return _rules_data(value)
    if isinstance(value, Condition):
        return _tests([value])
    if isinstance(value, Real | str | None):
        return float(value) + 0.0 if isinstance(value, Real) else value
    if isinstance(value, tuple | np.ndarray):
        return list(map(_data, value if isinstance(value, tuple) else value.ravel().tolist()))
    if not attrs.has(kind := type(value)):
        return [kind.__name__, *([_data(value.as_rules())] if hasattr(value, "as_rules") else [])]
    given = [f for f in attrs.fields(kind) if f.init and f.name not in _ONLY_FOR_CHANCES]
    fields = [(field, _data(getattr(value, field.name))) for field in given]
    return {field.name: data for field, data in fields if data != _data(field.default)}


def _rules_data(rules: RuleSet) -> list[Any]:
    listed = [
        [_tests(rule.conditions), as_text(rule.action), None if rules.in_order else rule.votes]
        for rule in rules.rules
    ]
    return [listed, as_text(rules.default), evidence_name(rules), list(map(as_text, rules.caution))]


def _card_data(card: Scorecard) -> list[Any]:
    lines = [[_tests(line.conditions), line.points] for line in card.lines]
    if card.cutoffs:
        return [lines, card.cutoffs.starts, list(map(as_text, card.cutoffs.actions))]
    tables = [part and attrs.astuple(part) for part in (card.risks, card.losses)]
    labels = list(map(as_text, card.actions)), card.toward == card.classes[0]
    return [lines, *labels, *tables, card.doubling]


def _tests(conditions: Sequence[Condition]) -> list[Any]:
    return [[c.attribute, c.op, c.members, *["or missing"] * c.or_missing] for c in conditions]


@attrs.frozen
class Bound:
    """The held-out evidence on one error cap.

    Parameters
    ----------
    true, predicted
        The error that is capped.
    max_rate
        The cap.
    cases
        The held-out cases that the rate is a share of. If nothing was tested, those of the whole
        table.
    errors
        How many of them had the error. None if nothing was tested.
    bound
        The upper confidence limit of the rate. None if nothing was tested.
    needed
        The fewest held-out cases that would certify the cap with as many errors.

    Examples
    --------
    >>> Bound("fraud", "pay", 0.01, cases=299, errors=0, bound=0.00997, needed=299).holds
    True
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
        """Whether the limit is within the cap."""
        return self.bound is not None and self.bound <= self.max_rate

    @property
    def needed_in_table(self) -> int:
        """`needed`, plus the fewest cases that must be left to learn from."""
        return math.ceil(self.needed / MOST_HELD_OUT)


def _float(value: Any) -> Any:
    return float(value) if checks.is_number(value) else value


@attrs.frozen
class CapTerms:
    """The terms on which a consultation was certified. Tests are bought in turn, not in a batch.

    Parameters
    ----------
    hidden
        The share of the priced values that a case lacks at first, each at random.
    budget
        The most to spend on tests for one case, or None for no limit.
    prices
        The test prices. A classifier fills them in from its `costs`, and `delays` too.
    delays
        Whether ordering a delayed test commits to all the tests that may follow it.

    Examples
    --------
    >>> from evaluators import Price
    >>> print(CapTerms(0.5, 40, [Price("scan", 30)]))
    Hidden at first: 50% of the priced values, at random.
    Budget: 40 per case.
    Tests are ordered in turn, not as a batch.
    Prices: scan 30.
    """

    hidden: float = attrs.field(converter=_float, validator=checks.number(0, 1))
    budget: float | None = attrs.field(converter=_float, validator=checks.number(0, optional=True))
    prices: tuple[Price, ...] = attrs.field(default=(), converter=checks.as_tuple)
    delays: bool = False

    def as_dict(self) -> dict[str, Any]:
        """The terms as plain data, ready for `json.dumps`."""
        stated = attrs.filters.exclude("origin", "when")
        prices = [
            attrs.asdict(p, filter=stated) | {"when": p.when_text or None} for p in self.prices
        ]
        return attrs.asdict(self, recurse=False) | {"prices": prices, "batch": False}

    def __str__(self) -> str:
        share = f"{_percent(self.hidden)} of the priced values, at random"
        waits = "; a delayed one commits to all that may follow it" * self.delays
        prices = "; ".join(_price(price, self.delays) for price in self.prices)
        lines = [
            f"Hidden at first: {'every priced value' if self.hidden == 1 else share}.",
            f"Budget: {'none' if self.budget is None else f'{self.budget:,.10g} per case'}.",
            f"Tests are ordered in turn, not as a batch{waits}.",
            *[f"Prices: {prices}."] * bool(prices),
        ]
        return "\n".join(lines)


def _price(price: Price, delays: bool) -> str:
    text = f"{quoted(price.attribute)} {price.cost:,.10g}"
    if price.group and price.least < price.cost:
        text += f", or {price.least:,.10g} after another of {quoted(price.group)}"
    text += f" when {printable(price.when_text)}" if price.when else ""
    return text + ", delayed" * (delays and price.delayed)


@released.with_later_fields
@attrs.frozen
class Certificate:
    """Whether caps on errors were certified. It is a classifier's `certificate_`.

    Parameters
    ----------
    status
        `"met"`, `"not met"` or `"too few cases"`. Only `"met"` claims anything.
    confidence
        The confidence at which all the caps hold together.
    rate_of
        Whether rates are shares of the true `"class"` or of `"all"` cases.
    bounds
        The evidence on each cap. With `"not met"`, it is that of the candidate that failed.
    fallback
        The action that an uncertified model always takes, if one can make no capped error.
    digest
        A fingerprint of the model that was tested.
    terms
        With test prices, the terms of the consultation that was tested; otherwise None.

    Examples
    --------
    >>> import pandas as pd
    >>> from policies import PolicyClassifier
    >>> X, y = pd.DataFrame({"odor": ["none", "foul"] * 200}), ["edible", "poisonous"] * 200
    >>> model = PolicyClassifier("cs-tree", max_rate={("poisonous", "edible"): 0.05}).fit(X, y)
    >>> model.certificate_.status, model.certificate_.bounds[0].errors
    ('met', 0)
    """

    status: str = attrs.field(validator=checks.one_of(MET, NOT_MET, TOO_FEW))
    confidence: float = attrs.field(validator=checks.number(0, 1))
    rate_of: str = attrs.field(validator=checks.one_of("class", "all"))
    bounds: tuple[Bound, ...] = attrs.field(converter=checks.as_tuple)
    fallback: Label | None
    digest: str = attrs.field(repr=False)
    terms: CapTerms | None = attrs.field(default=None, metadata=released.OPTIONAL)

    def __attrs_post_init__(self) -> None:
        if self.met and not (self.bounds and all(bound.holds for bound in self.bounds)):
            raise ValueError("a certificate says that its caps are met, but its bounds do not")

    @property
    def met(self) -> bool:
        """Whether the caps were certified."""
        return self.status == MET

    @property
    def max_rate(self) -> dict[tuple[Label, Label], float]:
        """The caps, as `{(true, predicted): rate}`."""
        return {(bound.true, bound.predicted): bound.max_rate for bound in self.bounds}

    def covers(self, model: object) -> bool:
        """Whether a model is the very one that was tested.

        Parameters
        ----------
        model
            Any model.
        """
        return rules_digest(model, buys=self.terms is not None) == self.digest

    def as_dict(self) -> dict[str, Any]:
        """The certificate as plain data, ready for `json.dumps`."""
        bounds = [{**attrs.asdict(b), "needed_in_table": b.needed_in_table} for b in self.bounds]
        terms = self.terms and self.terms.as_dict()
        return {**attrs.asdict(self), "terms": terms, "met": self.met, "bounds": bounds}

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
        if self.terms and self.status != TOO_FEW:
            scope = "It holds only on" if self.met else "It was tested on"
            lines.append(f"  The cap is on the whole consultation. {scope} these terms:")
            lines += [f"    {line}" for line in str(self.terms).split("\n")]
        if not self.met and self.fallback is None:
            subject = "This model is" if self.terms else "These rules are"
            lines.append(f"{subject} not certified, and may break a cap.")
        elif not self.met:
            subject = "model is" if self.terms else "rules are"
            lines.append(
                f"No useful {subject} certified. The model always predicts {quoted(self.fallback)}"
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
            kind, bill = ("model", ", with its tests,") if self.terms else ("rule list", "")
            return [f"No {kind} was found that{bill} costs less than never predicting it."]
        tested = "This model" if self.terms else "These rules"
        lines = [
            f"{tested if self.met else 'The candidate that failed'} erred on "
            f"{bound.errors:,} of {bound.cases:,} held-out {cases}: upper bound {bound.bound:.3%}."
        ]
        if not bound.holds:
            lines.append(f"With as many errors, the cap would need {bound.needed:,} such cases.")
        return lines


def _percent(share: float) -> str:
    return f"{share * 100:.10g}%"
