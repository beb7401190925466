"""Every contender on every split: in parallel, with progress, and resumable."""

import sys
from collections.abc import Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import attrs

from evaluators.comparison.contenders.protocols import Contender
from evaluators.comparison.trial import Run, Trial
from evaluators.runs import journal
from evaluators.runs.checkpoint import Checkpoint
from evaluators.runs.fingerprint import UNREADABLE, fingerprint
from evaluators.runs.parallel import running_on, workers
from rulelearn.base import StrPath, printable, progress, warn

Task = tuple[str, int]  # a contender's label and a split's position
Cell = tuple[str, Task]  # a trial's name, and one of its tasks

Entrants = Mapping[str, Contender]
Grid = Mapping[str, tuple[Trial, Entrants]]
_MOST_WARNINGS = 3  # shown for one contender


def run_grid(
    grid: Grid, checkpoint: StrPath | None, verbose: bool, **where: Any
) -> dict[str, dict[Task, Run]]:
    """The runs of several trials by name, from one pool of workers and one checkpoint.

    They are in order of contender and then split. A failed run is tried again on resuming.
    """
    cells = [
        (name, (label, split))
        for name, (trial, entrants) in grid.items()
        for split in range(len(trial.splits))
        for label in entrants
    ]
    shown = progress.listening(_to_stderr) if verbose else nullcontext()
    study = journal.current()
    if study is not None:
        study.compared += [grid[name][0].provenance(name or None).as_dict() for name in grid]
    with running_on(**where), shown, journal.keeping(None):
        shared = study.checkpoint if study else None
        saved = _opened(checkpoint, shared)
        keys = {} if saved is None else _grid_keys(grid)
        runs = {} if saved is None else {c: Run(**run) for c, run in saved.find(keys).items()}
        if saved is not None and saved is not shared:  # a study checks its own when it ends
            saved.warn_if_unused()
        resumed = f" ({len(runs)} from {saved.path})" if saved and runs else ""
        waiting = [cell for cell in cells if cell not in runs]
        progress.report(f"{len(runs)} of {len(cells)} runs{resumed}")
        with workers(grid) as pool:
            for place, run in pool.finished(_run, waiting):
                runs[cell := waiting[place]] = run
                if saved is not None and cell in keys and not run.error:
                    saved.add(keys[cell], attrs.asdict(run))
                progress.report(f"{len(runs)} of {len(cells)} runs{resumed}")
    found: dict[str, dict[Task, Run]] = {name: {} for name in grid}
    for name, (trial, entrants) in grid.items():
        for label in entrants:
            own = {(label, n): runs[name, (label, n)] for n in range(len(trial.splits))}
            _warn_about(f"{label} ({name})" if name else label, list(own.values()))
            found[name] |= own
    return found


def _run(grid: Grid, cell: Cell) -> Run:
    name, (label, split) = cell
    trial, entrants = grid[name]
    return trial.run(entrants[label], split)


def _grid_keys(grid: Grid) -> dict[Cell, str]:
    """No key holds a trial's name, so a table's runs serve any grid that it is in."""
    return {(name, task): key for name in grid for task, key in _keys(*grid[name]).items()}


def _keys(trial: Trial, entrants: Entrants) -> dict[Task, str]:
    """A digest of all that each run depends on, so that only the very same run is ever reused."""
    table = fingerprint((trial.X, trial.y, trial.terms))
    splits = [fingerprint(split) for split in trial.splits]
    keys: dict[Task, str] = {}
    for label, contender in entrants.items():
        try:
            entrant = fingerprint(contender)
        except UNREADABLE as error:
            warn(
                f"{label} is left out of the checkpoint: a change in it could not be seen ({error})"
            )
            continue
        keys |= {(label, n): fingerprint((table, entrant, n, s)) for n, s in enumerate(splits)}
    return keys


def _opened(path: StrPath | None, shared: Checkpoint | None) -> Checkpoint | None:
    """The checkpoint that a call names, or else that of the study that it is in."""
    if path is None or (shared is not None and shared.path.resolve() == Path(path).resolve()):
        return shared
    return Checkpoint(path)


def _warn_about(label: str, runs: list[Run]) -> None:
    messages = dict.fromkeys(message for run in runs for message in run.warnings)
    for message in list(messages)[:_MOST_WARNINGS]:
        warn(f"{label}: {message}")
    if errors := [run.error for run in runs if run.error]:
        warn(f"{label} failed in {len(errors)} of {len(runs)} runs, first with: {errors[0]}")


def _to_stderr(status: str) -> None:
    print(printable(status), file=sys.stderr)
