"""Which candidate lines to keep, where the loss is taken to be quadratic in their weights.

That makes it least squares, in which the gain of adding, dropping or swapping any line, with all
other weights refitted, has a closed form.
"""

from collections.abc import Callable
from functools import cached_property

import attrs
import numpy as np

from policies.points.search.logistic import RIDGE, Regression, ridges
from rulelearn.base import Array, Codes, Floats

_OVERSHOOT, _EXCHANGES, _MOST_SWAPS = 2, 2, 6
_ALIKE = 2e-4  # a line adds nothing if the others account for all but this share of it
_NOISE = 1e-4  # of a case's log likelihood

Bills = Callable[[list[int]], Floats]


@attrs.define(eq=False, slots=False)
class Pool:
    """Candidate lines, of which the first `fixed` always stay.

    `design` is lines by rows. A line takes up its `sizes` of the card, costs `charges`, and keeps
    to its `signs` unless that is 0. `bills` gives, for some lines, what their tests would lose: a
    row for dropping each and then none, and a column for adding each candidate and then none.
    `parts` has, for a line of several conditions, the pairs of lines that it can be cut into.
    """

    design: Array
    fixed: int
    sizes: Codes
    charges: Floats
    signs: Codes
    bills: Bills | None
    fit: Regression
    curvatures: Array
    parts: dict[int, list[list[int]]] = attrs.Factory(dict)
    _products: dict[int, Floats] = attrs.field(factory=dict, init=False)

    @cached_property
    def sums(self) -> tuple[Floats, Floats]:
        """Columns by lines: each line's product with the working response, and with itself."""
        responses = self.fit.residuals + self.curvatures * self.fit.scores
        sums = (self.design @ np.vstack([responses, self.curvatures]).T).T.astype(float)
        return sums[: len(responses)], sums[len(responses) :] + ridges(len(self.design))

    def products(self, lines: list[int]) -> Floats:
        """Columns by `lines` by all lines."""
        if new := [line for line in lines if line not in self._products]:
            weighted = (self.design[new, None] * self.curvatures).reshape(-1, self.design.shape[1])
            found = (self.design @ weighted.T).T.reshape(len(new), len(self.curvatures), -1)
            for line, own in zip(new, found.astype(float), strict=True):
                own[:, line] = self.sums[1][:, line]
                self._products[line] = own
        return np.stack([self._products[line] for line in lines], axis=1)


@attrs.frozen(eq=False, slots=False)
class Subset:
    """Some lines of a pool, the fixed ones first."""

    pool: Pool
    lines: list[int]

    @cached_property
    def _solved(self) -> tuple[Floats, Array, Floats]:
        products = self.pool.products(self.lines)
        inverses = np.linalg.inv(products[:, :, self.lines])
        weights = np.einsum("cij,cj->ci", inverses, self.pool.sums[0][:, self.lines])
        return products, inverses, weights

    @property
    def weights(self) -> Floats:
        return self._solved[2]

    @cached_property
    def size(self) -> int:
        return int(self.pool.sizes[self.lines].sum())

    @cached_property
    def _bills(self) -> Floats:
        return self.pool.bills(self.lines) if self.pool.bills else np.zeros((1, 1))

    @property
    def burden(self) -> float:
        """The charges for its conditions and its tests."""
        return float(self.pool.charges[self.lines].sum() + self._bills[-1, -1])

    @cached_property
    def value(self) -> float:
        return float((self.weights * self.pool.sums[0][:, self.lines]).sum() / 2 - self.burden)

    @cached_property
    def _moves(self) -> tuple[Floats, Codes]:
        """The gain and the growth of each move, laid out as `Pool.bills` is."""
        pool, (products, inverses, weights) = self.pool, self._solved
        along = inverses @ products
        slopes = pool.sums[0] - np.einsum("ci,cip->cp", weights, products)
        bends = pool.sums[1] - (products * along).sum(axis=1)
        own = np.diagonal(inverses, axis1=1, axis2=2)
        gains = np.zeros((len(self.lines) + 1, len(pool.sizes) + 1))
        freed = slopes[:, None] + along * (weights / own)[:, :, None]
        slopes = np.concatenate([freed, slopes[:, None]], axis=1)
        bends = np.concatenate(
            [bends[:, None] + along**2 / own[:, :, None], bends[:, None]], axis=1
        )
        gains[:, :-1] = (slopes**2 / np.maximum(bends, 1e-9)).sum(axis=0) / 2 - pool.charges
        redundant = (bends < _ALIKE * pool.sums[1][:, None] + 3 * RIDGE).all(axis=0)
        gains[:, :-1][redundant | (slopes[0] * pool.signs < 0)] = -np.inf
        gains[:-1] += (pool.charges[self.lines] - (weights**2 / own).sum(axis=0) / 2)[:, None]
        gains += self._bills[-1, -1] - self._bills
        gains[: pool.fixed] = gains[:, self.lines] = gains[-1, -1] = -np.inf
        return gains, np.append(pool.sizes, 0) - np.append(pool.sizes[self.lines], 0)[:, None]

    def _moved(self, merits: Floats, floor: float) -> "Subset | None":
        """By the move of greatest merit above `floor` that leaves every weight its sign."""
        for _ in range(5):
            out, new = np.unravel_index(merits.argmax(), merits.shape)
            if not merits[out, new] > floor:
                break
            kept = [line for place, line in enumerate(self.lines) if place != out]
            moved = Subset(self.pool, kept + [int(new)] * int(new < len(self.pool.sizes)))
            if moved._betters(self, floor):  # the merit may be rounding noise
                return moved
            merits[out, new] = -np.inf
        return None

    def swapped(self) -> "Subset":
        """After the moves that gain without growing."""
        subset = self
        for _ in range(_MOST_SWAPS):
            gains, growth = subset._moves
            if (moved := subset._moved(np.where(growth <= 0, gains, -np.inf), _NOISE)) is None:
                break
            subset = moved
        return subset

    def grown(self, size: int, *, swapping: bool = True) -> "Subset":
        """By the moves that gain most for each condition, up to `size`."""
        subset = self
        while subset.size < size:
            gains, growth = subset._moves
            fits = (growth > 0) & (growth <= size - subset.size)
            fits[:-1] &= swapping
            merits = np.where(fits, gains / np.maximum(growth, 1), -np.inf)
            if (moved := subset._moved(merits, _NOISE)) is None:
                break
            subset = moved.swapped() if swapping else moved
        return subset

    def shrunk(self, size: int) -> "Subset":
        """By the moves that lose least for each condition, down to `size`."""
        subset = self
        while subset.size > size:
            gains, growth = subset._moves
            merits = np.where(growth < 0, gains / np.clip(-growth, 1, subset.size - size), -np.inf)
            subset = subset._moved(merits, -np.inf) or Subset(self.pool, subset.lines[:-1])
        return subset

    def split(self) -> "Subset":
        """With any line in two parts where that gains, which no single swap can do."""
        subset = self
        for line in self.lines:
            for parts in self.pool.parts.get(line, ()):
                if line in subset.lines and not set(parts) & set(subset.lines):
                    trial = Subset(self.pool, [n for n in subset.lines if n != line] + parts)
                    if trial.size <= subset.size and trial._betters(subset, _NOISE):
                        subset = trial
        return subset

    def _betters(self, other: "Subset", margin: float) -> bool:
        signs = (self.weights * self.pool.signs[self.lines])[:, self.pool.fixed :]
        return bool(signs.min(initial=0) >= 0 and self.value > other.value + margin)

    def settled(self, size: int) -> "Subset":
        """The best within `size` that is found by growing a little past it, and shrinking back."""
        best = self.shrunk(size).split().swapped().grown(size).split()
        for _ in range(_EXCHANGES):
            trial = best.grown(size + _OVERSHOOT).shrunk(size).swapped().grown(size)
            if trial.value <= best.value + _NOISE:
                break
            best = trial
        return best
