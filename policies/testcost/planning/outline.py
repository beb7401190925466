"""One tree from the graph, tidied for a reader."""

from collections.abc import Iterator

import attrs
import numpy as np

from policies.testcost.planning import kernels
from policies.testcost.planning.graph import Graph, Place
from policies.testcost.planning.rows import SummedRows
from rulelearn.base import Codes


@attrs.define(eq=False)
class Step:
    """A leaf, or a question about a `feature`. `mask` has the bins of the answer that leads here.

    Without an answer a case takes the step's `action`, or goes on to the branch `detour`.
    """

    mask: int
    rows: Codes
    action: int
    feature: int = -1
    branches: list["Step"] = attrs.field(factory=list)
    detour: "Step | None" = None

    def questions(self) -> Iterator["Step"]:
        """Those of this subtree, each after the ones below it."""
        for branch in self.branches:
            yield from branch.questions()
        if self.branches:
            yield self

    def answering(self, rows: SummedRows, members: Codes, feature: int) -> Codes:
        """Those of some rows whose value of a feature leads here."""
        return kernels.within(rows.bins, members, feature, np.uint64(self.mask))


def outline(graph: Graph, room: int) -> Step:
    """The cheapest tree of at most `room` questions."""
    return _step(graph, graph.root, room, 0)


def _step(graph: Graph, place: Place, room: int, mask: int) -> Step:
    step = Step(mask, graph.members(place), graph.rows.action(place.sums))
    if question := graph.best(place, room):
        step.feature, branches = question.feature, []
        for parts in zip(
            question.branches, graph.shares(question, room), question.masks, strict=True
        ):
            branch = _step(graph, *parts)
            branches += branch.branches if branch.feature == step.feature else [branch]
        step.branches = _joined(branches, graph.rows.features.layout[1][step.feature])
        if len(step.branches) == 1:
            return attrs.evolve(step, feature=-1, branches=[])
    return step


def _joined(branches: list[Step], ordered: bool) -> list[Step]:
    """With one leaf for answers that end in the same action; intervals only if side by side."""
    kept: list[Step] = []
    for new in branches:
        leaves = (old for old in (kept[-1:] if ordered else kept) if not old.branches)
        if not new.branches and (old := next((x for x in leaves if x.action == new.action), None)):
            old.mask, old.rows = old.mask | new.mask, np.append(old.rows, new.rows)
        else:
            kept.append(new)
    return kept
