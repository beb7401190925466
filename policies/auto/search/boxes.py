"""Conjunctions as boxes of bins: how they are written, measured and loosened."""

from collections.abc import Iterable, Sequence

import attrs
import numpy as np

from policies.auto.search.features import EXTRA_VALUE, GAP, FeatureSet
from rulelearn import Condition
from rulelearn.base import Bits, Codes

Box = tuple[tuple[int, int], ...]  # (feature, mask) pairs, by feature
BoxRule = tuple[Box, int]  # a rule: its box and its action


def narrowed(box: Box, feature: int, mask: int) -> Box:
    masks = dict(box)
    masks[feature] = masks.get(feature, mask) & mask
    return tuple(sorted(masks.items()))


def as_arrays(boxes: Sequence[Box], width: int = 0) -> tuple[Codes, Bits]:
    """For the kernels: a row of features for each box, padded with -1, and a row of masks."""
    width = max([width, *map(len, boxes)])
    pairs = [box + ((-1, 0),) * (width - len(box)) for box in boxes]
    features = np.array([[feature for feature, _ in box] for box in pairs], dtype=np.int64)
    masks = np.array([[mask for _, mask in box] for box in pairs], dtype=np.uint64)
    return features.reshape(len(boxes), width), masks.reshape(len(boxes), width)


@attrs.frozen(eq=False)
class BoxSpace:
    """The boxes that may be built from some features: those of at most `longest` conditions.

    `needs`, actions by features, has the bins that a condition must hold in a rule for an action.
    """

    feature_set: FeatureSet
    longest: int
    needs: Bits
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

    def permits(self, box: Box, action: int) -> bool:
        needed = ((mask, int(self.needs[action, feature])) for feature, mask in box)
        return all(mask & need == need or mask == 1 << GAP for mask, need in needed)

    def loosened(self, box: Box) -> list[Box]:
        """The boxes with one condition fewer."""
        looser = []
        for at, (feature, mask) in enumerate(box):
            rest, conditions = box[:at] + box[at + 1 :], self._write((feature, mask))[0]
            if conditions[1:]:
                ends = map(self.feature_set.features[feature].mask, conditions)
                looser += [narrowed(rest, feature, end) for end in ends]
            else:
                looser.append(rest)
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
            known = mask & ~(1 << GAP)
            if feature.attribute.ordered and known & (known + (known & -known)):
                return None
        return box if 0 < len(self.conditions(box)) <= self.longest else None


def from_arrays(features: Codes, masks: Bits) -> list[Box]:
    rows = zip(features.tolist(), masks.tolist(), strict=True)
    return [tuple(sorted(part for part in zip(*row, strict=True) if part[0] >= 0)) for row in rows]
