"""Two-sample tests of shares that hold in small cells, and the population stability index."""

import math
from collections.abc import Iterable

import attrs
import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import hypergeom

from rulelearn import Condition
from rulelearn.base import Floats
from rulelearn.data import Schema

LEVEL = 0.05  # the chance of a false alarm, over all the checks together
_FLOOR = 1e-4  # the share that stands for an empty bin in the PSI
_MOST = 1e9  # rows, beyond which more would only slow the exact test
_OPTIONS = 20  # the conditions that a learner might put on one column
_HALVING = 15  # nats of choice at which the training rows count for half


@attrs.frozen(eq=False)
class Counts:
    """The rows in each of some events, out of `rows`. Weighted rows count as fewer."""

    hits: Floats = attrs.field(converter=np.atleast_1d)
    rows: float

    @classmethod
    def of(cls, hits: ArrayLike, total: float, unit: float) -> "Counts":
        """From sums of weights, of which one real row adds at most `unit`."""
        unit = max(unit, total / _MOST)
        return cls(np.minimum(hits, total) / unit, total / unit)

    @property
    def shares(self) -> Floats:
        return self.hits / self.rows

    @property
    def rest(self) -> "Counts":
        return Counts(self.rows - self.hits, self.rows)


def rise(then: Counts, now: Counts) -> Floats:
    """Fisher's exact p-value that each share is higher now. Parts of rows count against that."""
    up, down = (lambda n: np.ceil(n - 1e-6).astype(np.int64)), (lambda n: (n + 1e-6) // 1)
    old, old_rest = up(then.hits), down(then.rest.hits).astype(np.int64)
    new, new_rest = down(now.hits).astype(np.int64), up(now.rest.hits)
    rose, chances = new * 1.0 * old_rest > old * 1.0 * new_rest, np.ones(len(old))
    table = new - 1, old + old_rest + new + new_rest, old + new, new + new_rest
    chances[rose] = hypergeom.sf(*(part[rose] for part in table))
    return chances


def change(then: Counts, now: Counts, spare: float = 0) -> Floats:
    """The p-value that each share has moved either way. To show a fall, `spare` rows of each
    event are set aside.
    """
    lower = Counts(np.maximum(then.hits - spare, 0), then.rows)
    return np.minimum(2 * np.minimum(rise(then, now), rise(lower.rest, now.rest)), 1)


def discount(choice: float) -> float:
    """How many training rows count as one, for a share that was chosen by looking at them.

    The best of e^`choice` candidates has a share that strays further than that of one fixed
    beforehand. As in Occam's bound, the variance to allow for grows in step with `choice`.
    """
    return 1 + choice / _HALVING


def choice_of(conditions: Iterable[Condition], schema: Schema) -> float:
    """The nats needed to name these conditions among all that a learner might have chosen."""
    nats, each = 0.0, math.log(_OPTIONS * max(len(schema), 1))
    for test in conditions:
        attribute = schema[test.attribute]
        values = 0 if attribute.ordered else len(attribute.values)
        named = min(len(test.members), values)
        nats += each + math.lgamma(values + 1) - math.lgamma(named + 1)
        nats -= math.lgamma(values - named + 1)
    return nats


def psi(then: ArrayLike, now: ArrayLike) -> float:
    """The population stability index of two sets of counts over the same bins.

    >>> round(psi([50, 50], [30, 70]), 4), psi([5, 0], [50, 0])
    (0.1695, 0.0)
    """
    old, new = (np.maximum(np.divide(n, np.sum(n)), _FLOOR) for n in (then, now))
    return float((new - old) @ np.log(new / old))
