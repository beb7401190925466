"""The checks of one column: its values, its new values and its gaps."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from policies.drift.result import Check
from policies.drift.significance import Counts, change, psi, rise
from policies.model.profile.columns import ColumnProfile
from rulelearn.base import Floats, listing, quoted
from rulelearn.data import Attribute

_RARE = 0.01  # the training share below which categories share a bin of the PSI
_CERTAIN = 1e-6  # among events with lower p-values, the one that changed most is named

Units = tuple[float, float]  # the weight that counts as one row, in training and now


def column_checks(
    attribute: Attribute, profile: ColumnProfile, tally: Floats, units: Units, new: Sequence[str]
) -> Iterator[Check]:
    """`tally` has the gaps and the bins of the new rows, and `new` names their unseen values."""
    then, now = np.array(profile.counts), tally[1:]
    if then.any() and now.any():
        if attribute.ordered:
            yield from _ordered(attribute, profile, then, now, units)
        else:
            if then[:-1].any():
                yield _categories(attribute, then, now, units)
            yield _new_values(attribute, then, now, units, new)
    if profile.gaps is not None:
        totals = profile.gaps + then.sum(), tally.sum()
        yield share_check("gaps", profile.name, "missing", (profile.gaps, tally[0]), totals, units)


def share_check(
    kind: str, name: str, detail: str, hits: Sequence[float], totals: Sequence[float], units: Units
) -> Check:
    """The check of one share, from its weight and the total weight, in training and now."""
    then, now = map(Counts.of, hits, totals, units)
    return _check(kind, name, [detail], then, now, change(then, now), _psi(then, now))


def unseen_check(name: str, most: float, then: float, now: Counts, new: Sequence[str]) -> Check:
    """For a model without a profile: of `then` cases, `most` may have had a value of their own."""
    chance = rise(Counts.of(most, then, 1), now)
    none = Counts(0.0, then)
    return _check("new values", name, [_unseen(new)], none, now, chance, _psi(none, now))


def _psi(then: Counts, now: Counts) -> float:
    return psi([*then.hits, *then.rest.hits], [*now.hits, *now.rest.hits])


def _check(
    kind: str, name: str, events: Sequence[str], then: Counts, now: Counts, p: Floats, index: float
) -> Check:
    """The check of several events, named after the one that tells most. Bonferroni joins them."""
    least = float(p.min()) * len(p)
    best = np.lexsort([-abs(now.shares - then.shares).round(12), np.maximum(p, _CERTAIN)])[0]
    old, new, index = (round(float(n), 12) for n in (then.shares[best], now.shares[best], index))
    return Check(kind, name, events[best], old, new, index, min(least, 1.0))


def _ordered(
    attribute: Attribute, profile: ColumnProfile, then: Floats, now: Floats, units: Units
) -> Iterator[Check]:
    """Each inner bin shows a heap, and the share beyond each cut shows a shift."""
    if len(then) == 1:
        return
    span, date = profile.span, attribute.kind == "date"
    edges = [attribute.spell(cut) for cut in (*span[:1], *profile.cuts, *span[1:])]
    low, high = ("up to", "after") if date else ("at most", "over")
    lower, upper = [f"{low} {edge}" for edge in edges], [f"{high} {edge}" for edge in edges]
    starts = list(upper)
    if span:
        lower[0] = f"{'before' if date else 'under'} {edges[0]}"
        starts[0] = upper[0] = f"{'from' if date else 'at least'} {edges[0]}"
    inner = [f"{starts[a]} and {lower[b]}" for a, b in pairwise(range(len(edges)))]
    grew = np.cumsum(now)[:-1] / now.sum() > np.cumsum(then)[:-1] / then.sum()
    sides = [pair[side] for *pair, side in zip(upper, lower, grew.tolist(), strict=True)]
    if attribute.binary and profile.cuts == (0,):
        inner = ["0", "1"]
        sides[1] = inner[not grew[1]]

    def events(counts: Floats, unit: float) -> Counts:
        below, above = np.cumsum(counts)[:-1], np.cumsum(counts[::-1])[-2::-1]
        return Counts.of([*np.where(grew, below, above), *counts[1:-1]], counts.sum(), unit)

    old, new = map(events, (then, now), units)
    yield _check(
        "values", attribute.name, sides + inner, old, new, change(old, new), psi(then, now)
    )


def _categories(attribute: Attribute, then: Floats, now: Floats, units: Units) -> Check:
    """A category is known only because a row had it, so that row is no evidence of its share.

    A share must also have moved among the known values, or it would only echo the new ones.
    """
    seen = np.flatnonzero(then[:-1])
    old, new = (Counts.of(n[seen], n.sum(), u) for n, u in zip((then, now), units, strict=True))
    chances, index = change(old, new, spare=1), psi(then, now)
    if new.hits.any():
        if now[seen].sum() < now.sum():
            among = change(Counts(old.hits, old.hits.sum()), Counts(new.hits, new.hits.sum()), 1)
            chances = np.maximum(chances, among)
        common = old.shares >= _RARE
        index = psi(*([*n.hits[common], n.hits[~common].sum()] for n in (old, new)))
    names = [quoted(attribute.values[code]) for code in seen]
    return _check("values", attribute.name, names, old, new, chances, index)


def _new_values(
    attribute: Attribute, then: Floats, now: Floats, units: Units, names: Sequence[str]
) -> Check:
    """After Good and Turing, the values met once tell how often to expect one never met. Those
    met twice tell how unsure that is. Any of the source's values might have been the one that
    training missed, so the p-value is multiplied by their number.
    """
    unmet = np.append(then[:-1] == 0, True)
    rows = then[~unmet] / units[0]
    once, twice = rows[rows <= 1 + 1e-6].sum(), rows[(rows > 1 + 1e-6) & (rows <= 2 + 1e-6)].sum()
    old, new = (
        Counts.of(n[unmet].sum(), n.sum(), u) for n, u in zip((then, now), units, strict=True)
    )
    expected = Counts.of(old.hits + once, old.rows, 1 + twice / (once + 1))
    absent = [attribute.values[code] for code in np.flatnonzero((unmet & (now > 0))[:-1])]
    chance = rise(expected, new) / np.maximum(new.shares, 1 / (len(rows) + 1))
    events = [_unseen([*names, *absent])]
    return _check("new values", attribute.name, events, old, new, chance, _psi(old, new))


def _unseen(names: Sequence[str]) -> str:
    return (
        f"a new value ({listing(names[:3])}{', ...' * (len(names) > 3)})"
        if names
        else "a new value"
    )
