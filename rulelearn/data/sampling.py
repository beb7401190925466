"""Base rates: reweighting a table that was sampled by class, and the record of having done so."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import attrs
import numpy as np

from rulelearn.base import Codes, Floats, InputError, Label, checks, listing, locate, plain, quoted
from rulelearn.base.percents import percent
from rulelearn.data.weights import KINDS, REPEATS, Weights, effective_cases

Prevalence = Mapping[Any, float] | Sequence[tuple[Any, float]]
_MOST = 4  # classes whose shares are spelled out
_ROUNDING = 1e-6  # shares that sum to within this of 1 sum to 1


@attrs.frozen
class ClassShare:
    """One class: its observed `cases`, and its share of the weight before and after a prevalence.

    It is `stated` if the prevalence named it.
    """

    label: Label
    cases: float = attrs.field(validator=checks.number(0))
    in_table: float = attrs.field(validator=checks.number(0, 1))
    share: float = attrs.field(validator=checks.number(0, 1))
    stated: bool = False


@attrs.frozen
class Sampling:
    """How some labelled rows were weighted.

    `rows` counts those of a weight above 0, and `effective` is Kish's effective number of cases.
    `weights_as` is None if the rows had no weights of their own, and `column` if those had no name.
    """

    rows: int = attrs.field(validator=checks.whole(1))
    effective: float = attrs.field(validator=checks.number(0))
    classes: tuple[ClassShare, ...]
    weights_as: str | None = attrs.field(
        default=None, validator=checks.one_of(*KINDS, optional=True)
    )
    column: str | None = None

    @classmethod
    def of(
        cls,
        labels: Codes,
        classes: Sequence[Label],
        given: Weights,
        used: Weights,
        stated: Mapping[Label, float],
    ) -> "Sampling | None":
        """The record of rows that were `given` some weights and `used` others; None without any."""
        if given.kind is None and not stated:
            return None
        size, mass = len(labels), used.mass(len(labels))
        cases, before, after = (
            np.bincount(labels, part, len(classes))
            for part in (given.observed(size), given.mass(size), mass)
        )
        figures = np.column_stack([cases, before / before.sum(), after / after.sum()]).tolist()
        shares = tuple(
            ClassShare(label, count, in_table, stated.get(label, share), label in stated)
            for label, (count, in_table, share) in zip(classes, figures, strict=True)
        )
        effective = effective_cases(mass, used.importance)
        return cls(int(np.count_nonzero(mass)), effective, shares, given.kind, given.column)

    @property
    def prevalence(self) -> dict[Label, float]:
        """The shares that were stated."""
        return {one.label: one.share for one in self.classes if one.stated}

    @property
    def counts_cases(self) -> bool:
        """Whether a sum of these weights is a number of observed cases."""
        return self.weights_as == REPEATS and not self.prevalence

    def in_words(self) -> str:
        """The rest of a sentence that starts "The rows"."""
        column = self.column
        source = "their weights" if column is None else f"the column {quoted(column)}"
        how = []
        if self.weights_as == REPEATS:
            cases = sum(one.cases for one in self.classes)
            how.append(f"stand for {cases:,.0f} cases, as counted by {source}")
        elif self.weights_as:
            how.append(f"count in proportion to {source}")
        if stated := [one for one in self.classes if one.stated]:
            wanted = shares_in_words((one.label, one.share) for one in stated)
            found = shares_in_words((one.label, one.in_table) for one in stated)
            how.append(f"are weighted to a prevalence of {wanted}; the table has {found}")
        return ", and ".join(how)


def shares_in_words(shares: Iterable[tuple[object, float]]) -> str:
    """
    >>> shares_in_words([("fraud", 0.02), ("ok", 0.98)])
    '2% fraud, 98% ok'
    """
    parts = [f"{percent(share, 3)} {quoted(label)}" for label, share in shares]
    return ", ".join(parts[:_MOST]) + f" and {len(parts) - _MOST} more" * (len(parts) > _MOST)


def at_prevalence(
    weights: Weights, labels: Codes, classes: Sequence[Label], prevalence: Prevalence | None
) -> tuple[Weights, dict[Label, float]]:
    """The weights that give the classes those shares at the same total, and the shares as checked.

    Classes that are not named share the rest in their present proportions.
    """
    if not (stated := _stated(prevalence, classes)):
        return weights, {}
    totals = np.bincount(labels, weights.values, len(classes)).astype(float)
    named = np.array([label in stated for label in classes])
    for code in np.flatnonzero(named & (totals == 0))[:1]:
        raise InputError(
            f"the prevalence names {classes[code]!r}, but no row that counts has that class"
        )
    shares = np.array([stated.get(label, 0.0) for label in classes])
    others = [label for label, total in zip(classes, totals * ~named, strict=True) if total]
    _check_sum(math.fsum(shares), others)
    if others:
        shares[~named] = (1 - shares.sum()) * totals[~named] / totals[~named].sum()
    factors: Floats = shares / shares.sum() * totals.sum() / np.where(totals > 0, totals, 1)
    return weights.times(np.where(totals > 0, factors, 1)[labels]), stated


def _stated(prevalence: Prevalence | None, classes: Sequence[Label]) -> dict[Label, float]:
    """Each share under its class as the table spells it."""
    pairs: Any = list(prevalence.items()) if hasattr(prevalence, "items") else prevalence  # type: ignore[union-attr]
    if pairs is None:
        return {}
    if not isinstance(pairs, tuple | list) or not all(
        isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs
    ):
        raise InputError(
            f'prevalence takes {{class: share}}, such as {{"fraud": 0.02}}, not {prevalence!r}'
        )
    stated: dict[Label, float] = {}
    for name, share in pairs:
        fault = f"the prevalence names {plain(name)!r}, which is no class"
        if (label := classes[locate(name, classes, fault)]) in stated:
            raise InputError(f"the prevalence names {label!r} twice; keep one")
        if not (checks.is_number(share) and 0 < share <= 1):
            raise InputError(
                f"the prevalence of {label!r} must be a share above 0 and at most 1, "
                f"such as 0.02, not {plain(share)!r}"
            )
        stated[label] = float(share)
    return stated


def _check_sum(total: float, others: Sequence[Label]) -> None:
    start = f"the shares of the prevalence sum to {100 * total:.6g}%"
    if total > 1 + _ROUNDING:
        raise InputError(f"{start}, which is over 100%")
    if others and total > 1 - 1e-12:
        raise InputError(f"{start}, which leaves nothing for {listing(others)}")
    if not others and total < 1 - _ROUNDING:
        raise InputError(
            f"{start}, and the rows have no other class to take the rest; "
            "make them sum to 100%, or leave one class out"
        )
