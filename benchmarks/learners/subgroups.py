"""One beam search by pysubgroup, for the second class, ranked by weighted relative accuracy."""

import pysubgroup

from benchmarks.learners.common import clocked
from benchmarks.task import Answer, Fold


def run(fold: Fold, *, depth: int, width: int) -> Answer:
    table = fold.X.assign(target=fold.codes == 1)
    task = pysubgroup.SubgroupDiscoveryTask(
        table,
        pysubgroup.BinaryTarget("target", True),
        pysubgroup.create_selectors(table, ignore=["target"]),
        qf=pysubgroup.WRAccQF(),
        result_set_size=width,
        depth=depth,
    )
    result, seconds = clocked(pysubgroup.BeamSearch(beam_width=width).execute, task)
    return Answer(seconds=seconds, rules=len(result.results))
