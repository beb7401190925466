"""How a test that a tree asks for may come out, by the counts at its nodes."""

from typing import Any

import numpy as np

from rulelearn import Cases
from rulelearn.base import Array, Floats
from rulelearn.rules.partition import GAP, Partition


def results_of(tree: Any, case: Cases, name: str) -> tuple[Array, Floats]:
    """Values of an attribute that one case lacks, and values by classes: the chance of both.

    The case goes down every branch that it may take, by the branch's share of the training cases.
    Values that the same branches take are equally likely.
    """
    part, place_of = Partition.of(case.schema[name], tree.nodes), case.schema.index
    seen = np.where(part.values < 0, 1e-9, 1) if not part.attribute.ordered else 1
    reach = {0: np.ones(len(part.values)) * seen}
    joint = np.zeros((len(part.values), tree.chances.shape[1]))
    while reach:
        place, here = reach.popitem()
        onward = {}
        for child, share in tree.branches(place):
            tests = tree.nodes[child].conditions
            if tests[0].attribute == name:
                passing = here * part.passes[:GAP, child]
                onward[child] = passing * share * here.sum() / (passing.sum() or 1)
            elif case.gaps(place_of(tests[0].attribute))[0]:
                onward[child] = here * share
            elif all(test.holds(case)[0] for test in tests):
                onward[child] = here
        reach |= {child: mass for child, mass in onward.items() if mass.any()}
        if not any(mass.any() for mass in onward.values()):
            joint += here[:, None] * tree.chances[place]
    return part.values, joint
