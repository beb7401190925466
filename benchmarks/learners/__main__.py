"""Runs learners on every fold of a saved task, in whichever environment starts it."""

import importlib
import json
import resource
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import attrs

from benchmarks.task import Answer, Fold, Task

MOST_REPEATS = 5
REPEAT_SECONDS = 2.0
WARM_UP_ROWS = 2000

Run = Callable[[Fold], Answer]


def fastest(run: Run, fold: Fold) -> Answer:
    """Repeat a quick run, since noise only ever adds time."""
    deadline = time.perf_counter() + REPEAT_SECONDS
    answers = [run(fold)]
    while len(answers) < MOST_REPEATS and time.perf_counter() < deadline:
        answers.append(run(fold))
    return min(answers, key=lambda answer: answer.seconds)


def sample(fold: Fold) -> Fold:
    """Evenly spaced rows, to load libraries and compile kernels before the clock starts."""
    rows = slice(None, None, max(1, len(fold.X) // WARM_UP_ROWS))
    hidden = None if fold.hidden is None else fold.hidden[:10]
    return Fold(fold.task, fold.X[rows], fold.y[rows], fold.unseen[:10], hidden)


def peak_bytes() -> int:
    """Peak resident memory. On Linux `getrusage` would count the parent's peak too."""
    if sys.platform != "linux":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024


def answer(task: Task, jobs: Sequence[Mapping[str, Any]]) -> list[str]:
    """For each job, its answers as JSON. The jobs take turns on a fold, so they can share work."""
    answers: list[list[dict[str, Any]]] = [[] for _ in jobs]
    for fold in task.folds():
        for job, given in zip(jobs, answers, strict=True):
            module, function = job["function"].split(":")
            learner = getattr(importlib.import_module(f"benchmarks.learners.{module}"), function)
            run = partial(learner, **job["options"])
            if job["warm_up"]:
                run(sample(fold))
            one = fastest(run, fold) if job["timed"] else run(fold)
            given.append(attrs.asdict(attrs.evolve(one, peak_bytes=peak_bytes())))
    return list(map(json.dumps, answers))


def main(folder: Path) -> None:
    jobs = json.loads((folder / "jobs.json").read_text())
    answers = answer(Task.load(folder / "task.npz"), jobs)
    (folder / "answers.json").write_text(json.dumps(answers))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
