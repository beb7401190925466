"""Beam search for the conjunction, or box, whose rows have the largest total gain."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import attrs
import numpy as np

from policies.auto.search import kernels
from policies.auto.search.features import EXTRA_VALUE, Binned, FeatureSet
from rulelearn import Condition
from rulelearn.base import Bits, Codes, Floats

Box = tuple[tuple[int, int], ...]  # (feature, mask) pairs, by feature
TestCosts = Callable[[Box], Floats]  # the total spent on tests by adding each feature to a box


def narrowed(box: Box, feature: int, mask: int) -> Box:
    masks = dict(box)
    masks[feature] = masks.get(feature, mask) & mask
    return tuple(sorted(masks.items()))


def as_arrays(boxes: Sequence[Box]) -> tuple[Codes, Bits]:
    width = max(map(len, boxes), default=0)
    pairs = [box + ((-1, 0),) * (width - len(box)) for box in boxes]
    features = np.array([[feature for feature, _ in box] for box in pairs], dtype=np.int64)
    masks = np.array([[mask for _, mask in box] for box in pairs], dtype=np.uint64)
    return features.reshape(len(boxes), width), masks.reshape(len(boxes), width)


@attrs.frozen(eq=False)
class BoxSpace:
    """The boxes that may be built from some features: those of at most `longest` conditions."""

    feature_set: FeatureSet
    longest: int
    _written: dict[tuple[int, int], tuple[tuple[Condition, ...], float]] = attrs.Factory(dict)
    _measured: dict[Box, tuple[int, float]] = attrs.Factory(dict)

    def _write(self, part: tuple[int, int]) -> tuple[tuple[Condition, ...], float]:
        if part not in self._written:
            conditions = self.feature_set.features[part[0]].conditions(part[1])
            extra = sum(len(c.members) - 1 for c in conditions if not c.group)
            self._written[part] = conditions, len(conditions) + EXTRA_VALUE * extra
        return self._written[part]

    def conditions(self, box: Box) -> list[Condition]:
        return [condition for part in box for condition in self._write(part)[0]]

    def measures(self, box: Box) -> tuple[int, float]:
        """A box's number of conditions, and how much there is to read: more for a set of values."""
        if box not in self._measured:
            parts = list(map(self._write, box))
            self._measured[box] = sum(len(c) for c, _ in parts), sum(size for _, size in parts)
        return self._measured[box]

    def loosened(self, box: Box) -> list[Box]:
        """The boxes with one condition fewer."""
        looser = []
        for at, (feature, mask) in enumerate(box):
            rest, conditions = box[:at] + box[at + 1 :], self._write((feature, mask))[0]
            ends = map(self.feature_set.features[feature].mask, conditions)
            looser += [narrowed(rest, feature, end) for end in ends] if conditions[1:] else [rest]
        return looser

    def box(self, conditions: Iterable[Condition]) -> Box | None:
        """The nearest box to some conditions, or None if the features cannot express them."""
        box: Box = ()
        features = self.feature_set.features
        for condition in conditions:
            own = [n for n, f in enumerate(features) if f.attribute.name == condition.attribute]
            if not (masks := [(n, features[n].mask(condition)) for n in own]):
                return None
            box = narrowed(box, *max(masks, key=lambda part: part[1].bit_count()))
        for number, mask in box:
            feature = features[number]
            if mask not in feature.named and not (
                mask > 1 and all(feature.mask(c) & mask == mask for c in feature.conditions(mask))
            ):
                return None
            if feature.attribute.ordered and mask & (mask + (mask & -mask)):
                return None
        return box if 0 < len(self.conditions(box)) <= self.longest else None


@attrs.frozen(eq=False)
class BoxSearch:
    """One search: `gains` and `weights` belong to `rows`, and each unit of size costs `charge`."""

    space: BoxSpace
    bins: Binned
    rows: Codes
    gains: Floats
    weights: Floats
    charge: float
    test_costs: TestCosts | None = None

    def best(self, seeds: Sequence[Box], widths: Sequence[int]) -> list[Box]:
        """The best box of each step from the seeds, if it nets anything; and the best seed.

        `widths` gives the beam's width between steps, so there is one step more than it lists.

        Part of the beam goes by net gain. The rest goes by how well a box sets high gains apart,
        which leads to small rich regions whose every wider box loses money.
        """
        beam, seen, found, top = dict.fromkeys(seeds, 0.0), set(seeds), [], 0.0
        for step, width in enumerate([*widths, 0]):
            boxes = list(beam)
            lengths, sizes = np.array([self.space.measures(box) for box in boxes]).T
            spent = self.charge * sizes + list(beam.values())
            floors = np.where(lengths < self.space.longest, top + spent + self.charge, np.inf)
            data = self.bins, self.space.feature_set.layout, self.rows, self.gains, self.weights
            totals, best, masks = kernels.scan(data, *as_arrays(boxes), floors, self.charge)
            test_costs = np.zeros(masks.shape[:2])
            if self.test_costs is not None:
                test_costs += [self.test_costs(box) for box in boxes]
            net = best[:, :, 0, 0] - spent[:, None] - test_costs
            if step == 0 and boxes[seed := _first_best(totals - spent)]:
                found.append(boxes[seed])
            leader = _first_best(net.ravel())
            if net.flat[leader] > top:
                box, feature = divmod(leader, net.shape[1])
                found.append(narrowed(boxes[box], feature, int(masks[box, feature, 0])))
                top = net.flat[leader]
            if not width:
                break
            paid = list(beam.values())
            beam = {}
            rankings = np.where(net > 0, net, -np.inf), self._contrast(best[:, :, 1], test_costs)
            for slot, quota in ((0, width // 2), (1, width)):
                for box, feature in _ranked(rankings[slot], 3 * width):
                    if len(beam) >= quota:
                        break
                    child = narrowed(boxes[box], feature, int(masks[box, feature, slot]))
                    if child not in seen:
                        seen.add(child)
                        beam[child] = paid[box] + test_costs[box, feature]
            if not beam:
                break
        return found

    def _contrast(self, best: Floats, test_costs: Floats) -> Floats:
        valid = np.isfinite(best[:, :, 0])
        gain, mass, size = (best[:, :, column][valid] for column in (1, 2, 3))
        total, weight = self.gains.sum(), self.weights.sum()
        contrast = np.full(valid.shape, -np.inf)
        excess = gain - total * mass / weight - test_costs[valid]
        contrast[valid] = excess / np.sqrt(size * mass * (weight - mass))
        return contrast


def _rounded(values: Floats) -> Any:
    """Values to nine digits of the largest, so that rounding noise never breaks a tie."""
    scale = np.abs(values[np.isfinite(values)]).max(initial=0.0)
    return np.round(values / (scale or 1.0), 9)


def _first_best(values: Floats) -> int:
    return int(_rounded(values).argmax())


def _ranked(values: Floats, most: int) -> list[tuple[int, int]]:
    order = np.argsort(-_rounded(values).ravel(), kind="stable")[:most]
    return [divmod(at, values.shape[1]) for at in order[values.flat[order] > -np.inf].tolist()]
