"""Lines that might better a card: new ones, and changes to those that it has."""

from collections.abc import Iterator, Sequence

import attrs
import numpy as np

from policies.auto.search.boxes import Box, BoxSpace, narrowed
from policies.auto.search.rows import BinnedRows
from policies.points.search import kernels
from policies.points.search.logistic import Regression
from rulelearn.base import Array, Bits, Floats

_SINGLES, _PARENTS = 20, 6  # conditions offered alone, and of those, extended; each way
_CHILDREN, _DEEPER = 3, 6  # ways to extend a line, and pairs extended again


@attrs.frozen(eq=False)
class Proposer:
    """`needs` is that of the `space`, for raising and then for lowering a score. A line should
    hold for `share` of the rows.
    """

    space: BoxSpace
    sample: BinnedRows
    needs: Bits
    share: float

    def boxes(
        self, held: Sequence[Box | None], fit: Regression, curvatures: Array, tolls: Floats
    ) -> list[Box]:
        """`held` has the box of each line of the regression, or None if it may not change.

        `tolls` is what testing each feature would lose.
        """
        residuals = fit.residuals
        columns = np.argsort(-np.abs(residuals).sum(axis=1), kind="stable")
        found: list[Box] = []
        for rank, column in enumerate(columns):
            stakes = _Stakes(self, residuals[column], curvatures[column], tolls)
            found += self._new(stakes, len(columns), rank)
        for place, box in enumerate(held):
            if box:
                weights, inside = fit.weights[:, place], fit.design[place]
                column = int((weights**2 * (curvatures @ inside)).argmax())
                without = residuals[column] + weights[column] * curvatures[column] * inside
                stakes = _Stakes(self, without, curvatures[column], tolls)
                found += self._changed(box, stakes)
        return list(dict.fromkeys(found))

    def _new(self, stakes: "_Stakes", columns: int, rank: int) -> Iterator[Box]:
        """Single conditions, and what the best of them lead to. Many columns share the effort."""
        singles = stakes.children((), max(_SINGLES // columns, 2))
        yield from (box for _, box in singles)
        if rank >= 2 * _PARENTS:
            return
        parents = singles[: 2 * max(_PARENTS // columns, 1)]
        pairs = sorted(
            (child for _, box in parents for child in stakes.children(box, _CHILDREN)), reverse=True
        )
        yield from (box for _, box in pairs)
        for _, pair in pairs[: max(_DEEPER // columns, 1)]:
            yield from (box for _, box in stakes.children(pair, 1))

    def _changed(self, box: Box, stakes: "_Stakes") -> Iterator[Box]:
        """With a condition more, fewer or other, judged as if the line were not on the card."""
        yield from (child for _, child in stakes.children(box, _CHILDREN))
        yield from ((part,) for part in box)
        for looser in self.space.loosened(box):
            yield from filter(None, [looser])
            own = [feature for feature, _ in set(box) - set(looser)]
            yield from (child for _, child in stakes.children(looser, 1, own))


class _Stakes:
    def __init__(
        self, proposer: Proposer, residuals: Array, curvatures: Array, tolls: Floats
    ) -> None:
        sample, self._proposer, self._tolls = proposer.sample, proposer, tolls
        stakes = np.empty(len(residuals), dtype=complex)
        stakes.real, stakes.imag = residuals, curvatures
        rows = np.arange(len(stakes), dtype=np.uint32)
        self._data = sample.bins, sample.columns, rows, stakes
        self._least = proposer.share * float(curvatures.sum())

    def children(self, box: Box, count: int, also: Sequence[int] = ()) -> list[tuple[float, Box]]:
        """The box narrowed on its `count` best features each way, and on those in `also`."""
        space = self._proposer.space
        if space.measures(box)[0] >= space.longest:
            return []
        parts = np.array([f for f, _ in box], np.int64), np.array([m for _, m in box], np.uint64)
        gains, masks = kernels.contrasts(
            self._data, space.feature_set.layout, *parts, self._least, self._proposer.needs
        )
        found = []
        for gain, mask in zip(gains - self._tolls, masks.tolist(), strict=True):
            best = np.argsort(-gain, kind="stable")[:count].tolist()
            found += [(gain[f], narrowed(box, f, mask[f])) for f in (*best, *also) if mask[f]]
        return sorted(found, reverse=True)
