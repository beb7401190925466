"""The time to read a clean CSV file, beside `pandas.read_csv`. The tables are simulated."""

import tempfile
import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.report import figure, markdown
from benchmarks.runner import RunError, Runner
from rulelearn.io import read_table

PEERS = ()
ROWS = 1_000_000
REPEATS = 9


def _words(rng: np.random.Generator, stem: str, values: int) -> np.ndarray:
    return np.array([f"{stem}{n}" for n in range(values)], dtype=object)[
        rng.integers(values, size=ROWS)
    ]


def _with_gaps(rng: np.random.Generator, values: np.ndarray) -> pd.Series:
    return pd.Series(values).mask(rng.random(ROWS) < 0.05)


def _numeric(rng: np.random.Generator) -> dict[str, object]:
    return {
        **{f"rounded_{n}": rng.normal(size=ROWS).round(4) for n in range(5)},
        "unrounded": rng.normal(size=ROWS),
        **{f"below_{most}": rng.integers(most, size=ROWS) for most in (2, 100, 10**7)},
        "row": np.arange(ROWS),
    }


def _categorical(rng: np.random.Generator) -> dict[str, object]:
    sizes = (2, 3, 5, 8, 12, 20, 50, 100, 500, 2000)
    return {f"of_{size}": _words(rng, "value_", size) for size in sizes}


def _mixed(rng: np.random.Generator) -> dict[str, object]:
    return {
        "id": rng.permutation(ROWS),
        "age": _with_gaps(rng, rng.integers(18, 90, size=ROWS)).astype("Int64"),
        "amount": _with_gaps(rng, rng.gamma(2, 500, ROWS).round(2)),
        "score": rng.random(ROWS).round(4),
        "region": _with_gaps(rng, _words(rng, "region ", 8)),
        "agent": _words(rng, "Smith, J", 300),
        "opened": np.datetime64("2015-01-01") + rng.integers(3000, size=ROWS),
        "insured": rng.random(ROWS) < 0.5,
        "visits": rng.integers(1000, size=ROWS),
        "class": _words(rng, "class_", 2),
    }


def _identified(rng: np.random.Generator) -> dict[str, object]:
    return _mixed(rng) | {"id": [f"C{7 * n:08d}" for n in rng.permutation(ROWS)]}


SETS = {"numeric": _numeric, "categorical": _categorical, "mixed": _mixed, "text-ids": _identified}


def _check(reader: str, found: pd.DataFrame, written: pd.DataFrame) -> None:
    """The values must be as written. Before 3.1, pandas may miss the last digit of a float."""
    exact = reader == "read_table"
    try:
        alike = found.astype(written.dtypes.to_dict())
        pd.testing.assert_frame_equal(alike, written, check_exact=exact, check_column_type=False)
    except (AssertionError, KeyError, TypeError, ValueError) as error:
        raise RunError(f"{reader} did not give the table that was written: {error}") from error


def _seconds(read: Callable[[Path], pd.DataFrame], path: Path) -> float:
    start = time.process_time()
    read(path)
    return time.process_time() - start


def _compare(path: Path, written: pd.DataFrame) -> list[str]:
    readers = (pd.read_csv, read_table)
    for read in readers:
        _check(read.__name__, read(path), written)
    times = [[_seconds(read, path) for read in readers] for _ in range(REPEATS)]
    theirs, ours = np.min(times, axis=0)
    return [figure(theirs), figure(ours), f"{ours / theirs:.1f}"]


def run(runner: Runner) -> str:
    storages = {"python": "Python"} | ({"pyarrow": "Arrow"} if find_spec("pyarrow") else {})
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name in runner.chosen(SETS):
            written = pd.DataFrame(SETS[name](np.random.default_rng(0)))
            written.to_csv(path := Path(folder, f"{name}.csv"), index=False)
            for storage, label in storages.items():
                with pd.option_context("mode.string_storage", storage):
                    rows.append([f"`{name}`", label, *_compare(path, written)])
    header = ["Table", "Strings", f"`read_csv` {pd.__version__}, s", "`read_table`, s", "Ratio"]
    return markdown(header, rows)
