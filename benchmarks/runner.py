"""Runs a learner in a process of its own, on one thread, and keeps the peers' cost results."""

import hashlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import attrs

from benchmarks.peers import Learner, interpreter, version
from benchmarks.task import Answer, Task
from rulelearn.base import write_text

ROOT = Path(__file__).resolve().parent.parent
ONE_THREAD = {
    f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMBA", "NUMEXPR")
}


class RunError(Exception):
    """A learner crashed. Its suite writes no table, as a partial one would flatter someone."""


class TimeLimitError(RunError):
    """A learner was stopped."""


@attrs.frozen(kw_only=True)
class Runner:
    """The command's options. `only` names the data sets to run; empty means all."""

    data_dir: Path | None
    cache_dir: Path
    fresh: bool = False
    only: tuple[str, ...] = ()

    def chosen(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if not self.only or name in self.only]

    def run(self, learner: Learner, task: Task) -> list[Answer]:
        return _parse(self._launch(learner, task))

    def cached(self, peer: Learner, task: Task) -> list[Answer]:
        """As `run`, unless this version of the peer has seen this very task. Not for timing."""
        path = self.cache_dir / "results" / f"{_key(peer, task)}.json"
        if self.fresh or not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            write_text(path, self._launch(peer, task))
        return _parse(path.read_text())

    def timed(self, learner: Learner, task: Task, *, limit: float | None = None) -> Answer:
        """The fastest of a few runs of the one fold. `limit` is seconds for the whole process."""
        [answer] = _parse(self._launch(learner, task, timed=True, limit=limit))
        return answer

    def _launch(
        self, learner: Learner, task: Task, *, timed: bool = False, limit: float | None = None
    ) -> str:
        python = interpreter(learner, self.cache_dir / "environments")
        job = {
            "function": learner.function,
            "options": dict(learner.options),
            "timed": timed,
            "warm_up": timed and learner.warm_up,
        }
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            task.save(folder / "task.npz")
            (folder / "job.json").write_text(json.dumps(job))
            command = [str(python), "-m", "benchmarks.learners", name]
            seconds = execute(command, learner.name, limit=limit)
            rows, columns = task.X.shape
            print(f"{learner.name} on {rows:,} x {columns}: {seconds:.1f} s", file=sys.stderr)
            return (folder / "answers.json").read_text()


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


def _key(peer: Learner, task: Task) -> str:
    """The code that calls the peer is part of the key, since it holds the peer's settings."""
    modules = (peer.function.partition(":")[0], "common")
    code = [(ROOT / "benchmarks" / "learners" / f"{name}.py").read_text() for name in modules]
    parts = [peer.function, dict(peer.options), version(peer), code, task.fingerprint()]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
