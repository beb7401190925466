"""C5.0's rules, from its R package. One R process serves all the folds."""

import functools
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.learners.common import numbers
from benchmarks.task import Answer, Fold, nominal


def run(fold: Fold, *, told: str = "matrix") -> Answer:
    """`told` is how it learns of the costs: by its "matrix", or by case "weights"."""
    X = pd.concat([fold.X, fold.unseen])
    names = [f"{'factor' if nominal(X[name]) else 'number'}{i}" for i, name in enumerate(X)]
    with tempfile.TemporaryDirectory() as name:
        numbers(X).to_csv(Path(name, "X.csv"), header=names, index=False, na_rep="NA")
        np.savetxt(Path(name, "y.txt"), fold.codes, fmt="%d")
        np.savetxt(Path(name, "matrix.txt"), fold.task.matrix)
        reply = _ask(f"{told}\n{name}")
    seconds, rules, conditions, *predicted = reply.split()
    return Answer(
        seconds=float(seconds),
        predicted=predicted,
        rules=int(rules) + 1,
        conditions=int(conditions),
    )


def _ask(request: str) -> str:
    process = _r()
    assert process.stdin is not None
    assert process.stdout is not None
    print(request, file=process.stdin, flush=True)
    if not (reply := process.stdout.readline()):
        raise ChildProcessError(f"R exited with {process.wait()}")
    return reply


@functools.cache
def _r() -> "subprocess.Popen[str]":
    """It ends when this process does, and so closes its input."""
    command = ["Rscript", "--vanilla", str(Path(__file__).with_suffix(".R"))]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
