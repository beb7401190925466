"""The loops on the wide suite."""

from benchmarks.peers import ours
from benchmarks.report import markdown
from benchmarks.runner import Runner
from benchmarks.suites import wide

SETS = wide.SETS
PEERS = ()
LOOPS = tuple(map(ours, ("hill-climb", "widen-beam", "prune-once")))


def run(runner: Runner) -> str:
    tasks, header = wide.tasks(runner), [learner.name for learner in LOOPS]
    found = wide.results(runner, LOOPS, tasks)
    return "\n\n".join(
        markdown([heading, *header], wide.lines({name: found[name] for name in names}))
        for heading, names in wide.groups(tasks).items()
    )
