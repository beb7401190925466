"""Runs learners on one thread, each peer in its own environment, and keeps their cost results."""

import functools
import hashlib
import importlib
import json
import os
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import attrs
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from benchmarks.learners.__main__ import answer
from benchmarks.peers import Learner, interpreter, variables, version
from benchmarks.task import Answer, Task
from rulelearn.base import write_text

ROOT = Path(__file__).resolve().parent.parent
LIBRARY = ("rulelearn", "evaluators", "policies")
ONE_THREAD = {
    f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMBA", "NUMEXPR")
}
_STARTED = time.time()

Answers = dict[Learner, list[Answer]]


class RunError(Exception):
    """A learner crashed. Its suite writes no table, as a partial one would flatter someone."""


class TimeLimitError(RunError):
    """A learner was stopped."""


@attrs.frozen(kw_only=True)
class Runner:
    """The command's options. `only` names the data sets to run; empty means all.

    `images` is the folder for plots, if they are to be written.
    """

    data_dir: Path | None
    cache_dir: Path
    fresh: bool = False
    only: tuple[str, ...] = ()
    jobs: int = 1
    images: Path | None = None

    def chosen(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if not self.only or name in self.only]

    def run(self, learner: Learner, task: Task) -> list[Answer]:
        return self.compare([learner], {"": task})[""][learner]

    def compare(self, learners: Sequence[Learner], tasks: Mapping[str, Task]) -> dict[str, Answers]:
        """Each learner on each task, unless this very code has seen that task. Not for timing."""
        batches: dict[tuple[str, str | None], dict[Path, Learner]] = {}
        paths = {name: self._paths(learners, task) for name, task in tasks.items()}
        for name in sorted(tasks, key=lambda name: -tasks[name].X.size):
            for learner, path in paths[name].items():
                if not path.exists() or (self.fresh and path.stat().st_mtime < _STARTED):
                    self._environment(learner)  # before two processes can race to install it
                    batches.setdefault((name, learner.package), {})[path] = learner
        Parallel(self.jobs if len(batches) > 1 else 1, batch_size=1, max_nbytes=None)(
            delayed(self._keep)(batch, tasks[name]) for (name, _), batch in batches.items()
        )
        return {
            name: {learner: _parse(path.read_text()) for learner, path in kept.items()}
            for name, kept in paths.items()
        }

    def timed(self, learner: Learner, task: Task, *, limit: float | None = None) -> Answer:
        """The fastest of a few runs of the one fold. `limit` is seconds for the whole process."""
        [text] = self._launch([learner], task, timed=True, limit=limit)
        return _parse(text)[0]

    def side_by_side(self, learners: Sequence[Learner], task: Task) -> list[Answer]:
        """As `timed`, in this process, for learners of our environment."""
        return [_parse(text)[0] for text in _call(learners, task, timed=True)]

    def _paths(self, learners: Sequence[Learner], task: Task) -> dict[Learner, Path]:
        folder, fingerprint = self.cache_dir / "results", task.fingerprint()
        return {learner: folder / f"{_key(learner, fingerprint)}.json" for learner in learners}

    def _keep(self, batch: Mapping[Path, Learner], task: Task) -> None:
        """The batch's learners have one package."""
        learners = list(batch.values())
        texts = (self._launch if learners[0].package else _call)(learners, task)
        for path, text in zip(batch, texts, strict=True):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_text(path, text)

    def _environment(self, learner: Learner) -> tuple[Path, dict[str, str]]:
        folder = self.cache_dir / "environments"
        return interpreter(learner, folder), variables(learner, folder)

    def _launch(
        self,
        learners: Sequence[Learner],
        task: Task,
        *,
        timed: bool = False,
        limit: float | None = None,
    ) -> list[str]:
        python, env = self._environment(learners[0])
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            task.save(folder / "task.npz")
            (folder / "jobs.json").write_text(json.dumps(_jobs(learners, timed)))
            command = [str(python), "-m", "benchmarks.learners", name]
            _log(learners, task, execute(command, _names(learners), limit=limit, env=env))
            return json.loads((folder / "answers.json").read_text())


def _call(learners: Sequence[Learner], task: Task, *, timed: bool = False) -> list[str]:
    """In this process, which spares the seconds that starting one takes."""
    start = time.perf_counter()
    for learner in learners:  # only the libraries already loaded can be held to one thread
        importlib.import_module(f"benchmarks.learners.{learner.module}")
    try:
        with threadpool_limits(1):
            texts = answer(task, _jobs(learners, timed))
    except Exception as error:
        raise RunError(f"{_names(learners)} failed:\n{traceback.format_exc()[-2000:]}") from error
    _log(learners, task, time.perf_counter() - start)
    return texts


def _jobs(learners: Sequence[Learner], timed: bool) -> list[dict[str, object]]:
    return [
        {
            "function": learner.function,
            "options": dict(learner.options),
            "timed": timed,
            "warm_up": timed and learner.warm_up,
        }
        for learner in learners
    ]


def _names(learners: Sequence[Learner]) -> str:
    return ", ".join(dict.fromkeys(learner.name for learner in learners))


def _log(learners: Sequence[Learner], task: Task, seconds: float) -> None:
    rows, columns = task.X.shape
    print(f"{_names(learners)} on {rows:,} x {columns}: {seconds:.1f} s", file=sys.stderr)


def execute(
    command: Sequence[str | Path],
    name: str,
    *,
    limit: float | None = None,
    env: Mapping[str, str] | None = None,
) -> float:
    """Run a command on one thread, and return its seconds from start to exit."""
    environment = {**os.environ, **ONE_THREAD, **(env or {})}
    start = time.perf_counter()
    try:
        done = subprocess.run(
            command, cwd=ROOT, env=environment, timeout=limit, capture_output=True, text=True
        )
    except subprocess.TimeoutExpired as error:
        raise TimeLimitError(f"{name} was stopped after {limit} s") from error
    except OSError as error:
        raise RunError(f"cannot start {command[0]}: {error.strerror}") from error
    if done.returncode:
        raise RunError(f"{name} exited with {done.returncode}:\n{done.stderr[-2000:]}")
    return time.perf_counter() - start


def _parse(text: str) -> list[Answer]:
    return [Answer(**fields) for fields in json.loads(text)]


def _key(learner: Learner, fingerprint: str) -> str:
    parts = [learner.function, dict(learner.options), version(learner), _code(learner.module)]
    return hashlib.sha256(json.dumps([*parts, fingerprint]).encode()).hexdigest()


@functools.cache
def _code(module: str) -> str:
    """A digest of the code that calls a learner and holds its settings, and for ours of ours."""
    folder = ROOT / "benchmarks" / "learners"
    files = [*sorted(folder.glob(f"{module}.*")), folder / "common.py"]
    if module in ("binning", "faster_risk"):
        files.append(folder / "cutoff.py")
    if module == "ours":
        files += sorted(file for name in LIBRARY for file in (ROOT / name).rglob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
