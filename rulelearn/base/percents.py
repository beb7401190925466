"""Shares as percentages: those that were stated, and those that were measured."""

import math
from decimal import Context, Decimal


def percent(share: float, digits: int = 10) -> str:
    """To so many digits of the share or of its complement, whichever is less. 17 keeps them all.

    >>> percent(0.073), percent(0.1 + 0.2), percent(0.9998765, 3), percent(1), percent(math.nan)
    ('7.3%', '30%', '99.9876%', '100%', '-')
    """
    if math.isnan(share):
        return "-"
    exact, rounded = Decimal(repr(float(share))), Context(prec=digits).plus
    shown = rounded(exact) if share < 0.5 else 1 - rounded(1 - exact)
    return f"{shown.scaleb(2).normalize():f}%"


def rough(share: float, other: float | None = None, *, most: int = 4) -> str:
    """To one decimal, or up to the `most` that tell it from none, from all and from `other`.

    >>> rough(0.5), rough(0.0003), rough(0.0003, most=1), rough(0.1234, 0.1231), rough(0)
    ('50.0%', '0.03%', '<0.1%', '12.34%', '0%')
    """
    if math.isnan(share) or share in (0, 1):
        return percent(share)
    near = {0.0, 1.0, share if other is None else other} - {share}
    for places in range(1, most + 1):
        if all(f"{share:.{places}%}" != f"{one:.{places}%}" for one in near):
            break
    least, shown = 0.1 ** (places + 2), f"{share:.{places}%}"
    ends: dict[float, str] = {0: f"<{least:.{places}%}", 100: f">{1 - least:.{places}%}"}
    return ends.get(float(shown[:-1]), shown)
