"""What a scorecard's total means: an action, and a risk, for each range of totals."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import attrs
import numpy as np

from rulelearn.base import Codes, Floats, InputError, Label, checks, plain, quoted


def _plain(values: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(map(plain, values))


def _check(starts: Sequence[int], values: Sequence[Any], what: str) -> None:
    if not all(map(checks.is_whole, starts)) or any(a >= b for a, b in pairwise(starts)):
        raise InputError(f"ranges of totals start at rising whole numbers, not at {starts}")
    if len(values) != len(starts) + 1:
        raise InputError(f"{len(starts) + 1} ranges of totals need as many {what}, not {values}")


def range_in_words(starts: Sequence[int], place: int) -> str:
    """One of the ranges that `starts` marks off.

    >>> [range_in_words([3, 6, 7], place) for place in range(4)]
    ['under 3', '3 to 5', '6', '7 or more']
    """
    if not starts:
        return "any"
    if place == 0:
        return f"under {starts[0]}"
    if place == len(starts):
        return f"{starts[-1]} or more"
    low, high = starts[place - 1], starts[place] - 1
    return f"{low} to {high}" if low < high else f"{low}"


@attrs.frozen
class Cutoffs:
    """The action for each range of totals.

    Parameters
    ----------
    starts
        The least total of each range but the lowest, in rising order.
    actions
        The action for each range, from the lowest.

    Examples
    --------
    >>> from rulelearn.scorecards import Cutoffs
    >>> print(Cutoffs([3, 6], ["accept", "review", "refuse"]))
    Total 6 or more: refuse.  3 to 5: review.  Under 3: accept.
    """

    starts: tuple[int, ...] = attrs.field(converter=_plain)
    actions: tuple[Label, ...] = attrs.field(converter=_plain)

    def __attrs_post_init__(self) -> None:
        _check(self.starts, self.actions, "actions")

    def __str__(self) -> str:
        return "  ".join(self.sentences)

    @property
    def sentences(self) -> list[str]:
        """One for each range, from the highest."""
        ranges = [range_in_words(self.starts, place) for place in range(len(self.actions))]
        ranges[-1] = f"total {ranges[-1]}" if self.starts else "any total"
        pairs = zip(ranges, self.actions, strict=True)
        return [f"{totals.capitalize()}: {quoted(action)}." for totals, action in pairs][::-1]

    def places(self, totals: Codes) -> Codes:
        """The position of the range that each total lies in.

        Parameters
        ----------
        totals
            Whole numbers.
        """
        return np.searchsorted(self.starts, totals, side="right")


@attrs.frozen
class RiskTable:
    """For each range of totals, the chance of the class that more points lead to.

    Parameters
    ----------
    starts
        The least total of each range but the lowest, in rising order.
    risks
        The chance for each range, from the lowest.

    Examples
    --------
    >>> from rulelearn.scorecards import RiskTable
    >>> RiskTable([3, 6], [0.02, 0.2, 0.7]).at([2, 3, 9]).tolist()
    [0.02, 0.2, 0.7]
    """

    starts: tuple[int, ...] = attrs.field(converter=_plain)
    risks: tuple[float, ...] = attrs.field(converter=_plain)

    def __attrs_post_init__(self) -> None:
        _check(self.starts, self.risks, "risks")
        for risk in self.risks:
            if not (checks.is_number(risk) and 0 <= risk <= 1):
                raise InputError(f"a risk is a number from 0 to 1, not {risk!r}")

    def at(self, totals: Codes) -> Floats:
        """The risk of each total.

        Parameters
        ----------
        totals
            Whole numbers.
        """
        return np.array(self.risks, dtype=float)[np.searchsorted(self.starts, totals, side="right")]


def merged(totals: Codes, values: Any) -> tuple[list[int], list[Any]]:
    """The starts and values of ranges, from a value for each of some rising totals.

    >>> merged(np.array([1, 2, 3, 4]), [0.1, 0.1, 0.5, 0.9])
    ([3, 4], [0.1, 0.5, 0.9])
    """
    values = np.asarray(values)
    changes = np.flatnonzero(values[1:] != values[:-1]) + 1
    return totals[changes].tolist(), values[[0, *changes]].tolist()
