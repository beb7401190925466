"""One line of a scorecard."""

from typing import Any

import attrs
import numpy as np

from rulelearn import released
from rulelearn.base import InputError, Mask, checks, plain
from rulelearn.data import Cases
from rulelearn.rules.conditions import Condition, conjunction
from rulelearn.rules.rule import all_hold, titled, valid_name

MOST_POINTS = 20  # either way
MOST_CONDITIONS = 3


def _points(given: Any) -> tuple[int, ...]:
    points = tuple(map(plain, [given] if np.ndim(given) == 0 else given))
    if not points or not all(checks.is_whole(one) and abs(one) <= MOST_POINTS for one in points):
        shown = points[0] if len(points) == 1 else points
        raise InputError(
            f"points are whole numbers from -{MOST_POINTS} to {MOST_POINTS}, not {shown!r}"
        )
    return points


@attrs.frozen(cache_hash=True)
class Line:
    """Points that a case scores if every condition holds.

    Parameters
    ----------
    conditions
        At most three. With none, every case scores the points.
    points
        A whole number from -20 to 20. With more than two classes, one for each class.
    locked
        Whether learning must keep the line as it is, points included.
    name
        What to call the line wherever it is shown, such as a reason code.

    Examples
    --------
    >>> from rulelearn import Condition, Line
    >>> print(Line([Condition("debt", ">", 5000)], 4, name="high debt"))
    "high debt": +4 debt > 5000
    """

    conditions: tuple[Condition, ...] = attrs.field(converter=checks.as_tuple)
    points: tuple[int, ...] = attrs.field(converter=_points)
    locked: bool = False
    name: str | None = attrs.field(
        default=None, converter=plain, validator=valid_name, metadata=released.OPTIONAL
    )

    def __attrs_post_init__(self) -> None:
        if len(self.conditions) > MOST_CONDITIONS:
            raise InputError(
                f"a line has at most {MOST_CONDITIONS} conditions, not {len(self.conditions)}"
            )

    def __str__(self) -> str:
        return titled(self.name, f"{' '.join(f'{one:+d}' for one in self.points)} {self.premise}")

    @property
    def premise(self) -> str:
        """The conditions as text, joined by AND."""
        return conjunction(self.conditions) or "always"

    def covers(self, cases: Cases) -> Mask:
        """For each case, whether every condition holds.

        Parameters
        ----------
        cases
            The encoded cases.
        """
        return all_hold(self.conditions, cases)
