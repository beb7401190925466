"""Bringing a model within its limits, and filling the room that it leaves, by small changes."""

from collections.abc import Iterator, Sequence
from typing import Any

import attrs
import numpy as np

from evaluators import Problem
from evaluators.protocols import Readable
from policies.constraints.capacity.changes import Changes, Scanner
from policies.constraints.capacity.kinds import Shape, changes_of
from policies.constraints.capacity.rows import ShareRows
from policies.loop.guarantees import Guarantees
from rulelearn import Scorecard
from rulelearn.base import Floats

SLACK = 1e-9  # of a share, for rounding
_CHARGE = 0.002  # the share of the saving at stake that a condition must bring
_WORTH_A_CHANGE = 0.0015  # likewise, for any change
_FREE_CHANGES, _MOST_CHANGES = 6, 60  # after the first, each must cut an excess or a condition
_RISE, _RISES = 1.5, 40  # of the fine on a share that is over
_TRIES = 200  # for a change that keeps the guarantees


@attrs.frozen(eq=False)
class Adjuster:
    """Local search on the cost, plus a charge for each condition and a fine for going over.

    The fine starts at the shadow prices, and rises for each limit that is over.
    """

    rows: ShareRows
    whole: Problem
    guarantees: Guarantees
    shape: Shape

    @property
    def charge(self) -> float:
        return _CHARGE * self.rows.stake

    def __call__(self, model: Any, room: Floats) -> Any:
        """The cheapest model on the way that fits; or the last, if none does."""
        rows, best, least = self.rows, None, np.inf
        fines = np.maximum(rows.prices(room), 1e-3 * rows.stake) * _RISE
        for step in range(_MOST_CHANGES):
            scan = Scanner(rows, model.predict(rows.problem.cases))
            figures, found = rows.figures(scan.now), list(changes_of(model, scan, self.shape))
            if found and self.guarantees.size is not None:
                found = [one for one in found if model.size + one.size <= self.guarantees.size]
            over = figures[1:] > room + SLACK
            total = figures[0] + self.charge * getattr(model, "size", 0)
            if not over.any() and total < least:
                best, least = model, total
            if not found:
                break
            for _ in range(_RISES):
                better = self._improvements(found, figures[1:] - room, fines, step >= _FREE_CHANGES)
                changed = next(filter(self.allows, better), None)
                if changed is not None or not over.any():
                    break
                fines = np.where(over, fines * _RISE, fines)
            if changed is None:
                break
            model = changed
        return model if best is None else best

    def allows(self, model: Any) -> bool:
        readable = isinstance(model, Readable | Scorecard)
        return not (readable and self.guarantees.breach(model, self.whole))

    def _improvements(
        self, found: Sequence[Changes], excess: Floats, fines: Floats, must_cut: bool
    ) -> Iterator[Any]:
        """The models that lower the total by enough, the best first."""
        effects, counts = np.vstack([one.effects for one in found]), [len(c.effects) for c in found]
        fined = ((excess + effects[:, 1:]).clip(0) - excess.clip(0)) @ fines
        sizes = np.repeat([one.size for one in found], counts)
        gains = np.round(-(effects[:, 0] + fined + self.charge * sizes) / self.rows.stake, 9)
        if must_cut:
            gains *= (fined < 0) | ((sizes < 0) & (fined == 0))
        good, ends = np.flatnonzero(gains > _WORTH_A_CHANGE), np.cumsum(counts)
        for place in good[np.argsort(-gains[good], kind="stable")[:_TRIES]]:
            owner = int(np.searchsorted(ends, place, side="right"))
            yield found[owner].made(int(place - ends[owner] + counts[owner]))
