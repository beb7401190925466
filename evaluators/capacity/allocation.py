"""Filling fixed numbers of places so that the expected saving is greatest."""

import attrs
import numpy as np

from rulelearn.base import Codes, Floats

NO_PLACE = -1
_DIGITS = 12  # of the largest saving; closer savings are tied


@attrs.frozen(eq=False)
class Places:
    """Each case's kind of place, or `NO_PLACE`; and for each kind, what one more would save.

    `tied` has, for each kind, how many cases went without it although they would save as much
    there as one that got it.
    """

    given: Codes
    worth: Floats
    tied: Codes


def fill(savings: Floats, places: Codes) -> Places:
    """`savings` is cases by kinds of place. Only a saving above 0 earns a place.

    Among cases that save the same, the earlier ones go first.
    """
    scale = float(np.abs(savings).max(initial=0)) or 1.0
    savings = np.round(savings / scale, _DIGITS).clip(0)
    given = np.full(len(savings), NO_PLACE)
    best = np.argsort(-savings, axis=0, kind="stable")[: places.sum()]
    rows = np.unique(best[np.take_along_axis(savings, best, axis=0) > 0])
    if len(rows):
        given[rows] = _transport(savings[rows], places) if len(places) > 1 else 0
    return Places(given, scale * _worth(savings, given), _tied(savings, given))


def _transport(savings: Floats, places: Codes) -> Codes:
    """A transport problem from groups of like cases to the kinds. Its vertices are whole."""
    from scipy import sparse
    from scipy.optimize import linprog

    groups, member, sizes = np.unique(savings, axis=0, return_inverse=True, return_counts=True)
    sources, kinds = np.nonzero(groups > 0)
    routes = np.tile(np.arange(len(sources)), 2)
    uses = sparse.coo_array(
        (np.ones(len(routes)), (np.append(sources, len(sizes) + kinds), routes))
    )
    room = np.append(sizes, places)[: uses.shape[0]]
    flows = linprog(-groups[sources, kinds], A_ub=uses, b_ub=room, method="highs-ipm").x
    sent = np.zeros((len(groups), len(places) + 1), dtype=np.intp)
    sent[sources, kinds] = np.rint(flows)
    sent[:, -1] = sizes - sent.sum(axis=1)
    given = np.empty(len(savings), dtype=np.intp)
    codes = np.tile([*range(len(places)), NO_PLACE], len(groups))
    given[np.argsort(member.ravel(), kind="stable")] = np.repeat(codes, sent.ravel())
    return given


def _held(savings: Floats, given: Codes) -> Floats:
    return np.where(given == NO_PLACE, 0, savings[np.arange(len(given)), given])


def _worth(savings: Floats, given: Codes) -> Floats:
    """A new place goes to the case that gains most, whose old place passes on in its turn."""
    gains, worth = savings - _held(savings, given)[:, None], np.zeros(savings.shape[1])
    for _ in worth:
        worth = (gains + np.append(worth, 0)[given][:, None]).max(axis=0, initial=0)
    return np.round(worth, _DIGITS)


def _tied(savings: Floats, given: Codes) -> Codes:
    left = savings[given == NO_PLACE]
    last = [savings[given == kind, kind].min(initial=np.inf) for kind in range(savings.shape[1])]
    return (left == np.array(last)).sum(axis=0)
