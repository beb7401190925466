import importlib
import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from evaluators import Costs, compare
from evaluators.comparison.trial import Trial
from evaluators.runs.checkpoint import Checkpoint
from evaluators.runs.fingerprint import fingerprint
from policies import Bayes, Loop
from policies.registry import POLICIES
from rulelearn import InputError, InputWarning
from rulelearn.base import progress
from tests.tables import COSTS, table_s


@pytest.fixture
def bench(tmp_path, monkeypatch):
    """A comparison of two folds on one checkpoint; `bench.ran` lists the splits last computed."""

    def bench(policies="cs-bayes", table=None, costs=COSTS, **options):
        bench.ran = []
        options = {"folds": 2, "repeats": 1, "checkpoint": bench.path, **options}
        return compare(policies, *(table or table_s()), costs, **options)

    def counted(trial, contender, split, run=Trial.run):
        bench.ran.append(split)
        return run(trial, contender, split)

    bench.path = tmp_path / "runs.jsonl"
    monkeypatch.setattr(Trial, "run", counted)
    return bench


def test_an_interrupted_comparison_resumes_with_nothing_lost(bench):
    def interrupt(status):
        if status.startswith("3 of"):
            raise KeyboardInterrupt

    entrants = ["cs-tree", DecisionTreeClassifier()]
    with pytest.raises(KeyboardInterrupt), progress.listening(interrupt):
        bench(entrants)
    resumed = bench(entrants)
    assert bench.ran == [1]
    assert resumed.runs.equals(bench(entrants, checkpoint=None).runs)


def test_more_repeats_and_more_policies_reuse_what_is_there(bench):
    bench()
    bench({"renamed": "cs-bayes"}, repeats=2)
    assert bench.ran == [2, 3]
    bench(["cs-tree", "cs-bayes"])
    assert bench.ran == [0, 1]


@pytest.mark.parametrize(
    "change",
    [
        {"table": (table_s()[0].replace({"x": {"a": "c"}}), table_s()[1])},
        {"table": (table_s()[0], table_s()[1][::-1].reset_index(drop=True))},
        {"costs": Costs()},
        {"policies": {"cs-bayes": Bayes(smoothing=2)}},
        {"random_state": 1},
        {"hide": 0.5},
        {"ignore": ["x"]},
    ],
    ids=lambda change: next(iter(change)),
)
@pytest.mark.filterwarnings("ignore:no test has a price")
def test_runs_of_anything_else_are_kept_but_never_reused(bench, change):
    bench()
    with pytest.warns(InputWarning, match="none is reused"):
        bench(**change)
    assert bench.ran == [0, 1]
    bench()
    assert bench.ran == []


def test_a_line_of_format_1_passes_its_checksum(tmp_path):
    header = {"format": "rulelearn-checkpoint", "version": 1}
    line = {"key": "k", "record": {"note": "it's"}, "sum": "57cbc50448578d6a2d839e8b29dcb03d"}
    (tmp_path / "old").write_text(f"{json.dumps(header)}\n{json.dumps(line)}")
    assert Checkpoint(tmp_path / "old").records == {"k": {"note": "it's"}}


def test_a_torn_or_altered_line_is_run_again(bench):
    first = bench(folds=3)
    text = bench.path.read_text().replace('"test_total": 0.0', '"test_total": 9.0', 1)
    bench.path.write_text(text[:-20])
    assert bench(folds=3).runs.equals(first.runs)
    assert bench.ran == [0, 2]
    bench(folds=3)
    assert bench.ran == []


@pytest.mark.filterwarnings("ignore::rulelearn.InputWarning")
def test_a_failed_run_is_tried_again(bench):
    for _ in range(2):
        assert bench(DecisionTreeClassifier(max_depth=-1)).summary["failed"][0] == 2
        assert bench.ran == [0, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n1,2\n", "is not a checkpoint"),
        (json.dumps({"format": "rulelearn-checkpoint", "version": 2}), "of version 2"),
    ],
)
def test_another_file_is_refused_and_left_whole(bench, text, message):
    bench.path.write_text(text)
    with pytest.raises(InputError, match=message):
        bench()
    assert bench.path.read_text() == text


def test_a_policy_whose_state_cannot_be_read_is_never_reused(bench):
    lock = threading.Lock()
    for _ in range(2):
        with pytest.warns(InputWarning, match="left out of the checkpoint"):
            bench(Loop(steer=lambda history: lock and ()))
        assert bench.ran == [0, 1]


def test_a_policy_that_holds_an_open_log_is_never_reused(bench, tmp_path):
    with (tmp_path / "log").open("w") as log, pytest.warns(InputWarning, match="left out"):
        bench(Loop(steer=lambda history: log and ()))


SOURCE = """
import dataclasses, enum, functools, typing, attrs, numpy as np, pandas as pd
import shelf
from kit.first import neighbourly
LIMIT = 11
KINDS = {"a", "b", "c"}

@functools.cache
def helper(): return 12

class Base:
    FACTOR = 13
    @property
    def size(self): return 14

@dataclasses.dataclass
class Options:
    depth: int = 15

@attrs.frozen
class Mine(Base):
    width: int = 16
    def learn(self, problem, rng, extra=17):
        import later
        return [np.sum(n) + 18 for n in (LIMIT, helper(), KINDS)], Options(), shelf.width(), later.N

class Scaled:
    def __init__(self, function):
        functools.update_wrapper(self, function)
        self.scale = 23

@Scaled
def decorated(): return 24

@attrs.define
class Made(typing.Generic[typing.TypeVar("T")]):
    sizes: list[int] | None = attrs.field(factory=lambda: [25], converter=lambda v: v * 26)
    kind: int = attrs.field(default=27, validator=lambda *_: 28)
    def __attrs_post_init__(self): self.kind += 29
    @functools.cached_property
    def total(self): return 30
    @staticmethod
    def fixed(): return 31
    @classmethod
    def build(cls): return super().__new__(cls), 32

class Side(enum.Enum):
    LEFT, RIGHT, UP = 33, "r", "u"

PRICES = pd.Series({34: 1.5, "x": 35})
STEPS = np.array([lambda: 36])

def more():
    from parts import leaf
    return {*SIDES}, decorated(), Made(), PRICES, STEPS, leaf.N

SIDES = set(Side)

def closing(value): return lambda history: value

policy = Mine(), closing(19), more, neighbourly
"""
FILES = {
    "shelf": "def width(): return BASE + 20\nBASE = 21\n",
    "later": "N = 22\n",
    "parts/leaf": "N = 37\n",
    "kit/__init__": "",
    "kit/first": "def neighbourly():\n    from .second import N\n    return N\n",
    "kit/second": "N = 38\n",
}


@pytest.fixture
def digest(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def digest(old="", new="", imported=()):
        files = {"mine": SOURCE, **FILES}
        for name, text in files.items():
            Path(tmp_path, name).parent.mkdir(exist_ok=True)
            Path(tmp_path, f"{name}.py").write_text(text.replace(old, new))
        importlib.invalidate_caches()
        try:
            for name in imported:
                importlib.import_module(name)
            return fingerprint(importlib.import_module("mine").policy)
        finally:
            for name in files:
                sys.modules.pop(name.removesuffix("/__init__").replace("/", "."), None)

    return digest


@pytest.mark.parametrize("number", range(11, 39))
def test_an_edit_to_anything_that_a_policy_uses_is_seen(digest, number):
    assert digest() != digest(str(number), "99")


def test_the_same_code_has_the_same_digest(digest):
    assert digest() == digest("LIMIT = 11", "# a remark\nLIMIT = 11") == digest(imported=["later"])


@pytest.mark.slow
def test_a_script_has_one_digest_under_any_hash_seed(digest, tmp_path):
    digest()
    script = f"""{SOURCE}
from domains import load
from evaluators.runs.fingerprint import fingerprint
from policies.registry import POLICIES
print(fingerprint((policy, POLICIES, load("heart-cleveland"))))
"""

    def printed(seed, script):
        paths = os.pathsep.join([str(tmp_path), str(Path(__file__).parents[3])])
        env = {**os.environ, "PYTHONHASHSEED": seed, "PYTHONPATH": paths}
        return subprocess.check_output([sys.executable, "-c", script], env=env)

    assert printed("1", script) == printed("2", script) != printed("1", script.replace("12", "99"))


def test_columns_differ_by_value_type_gap_and_order():
    columns = [
        *map(pd.Series, ([1, 2], [2, 1], [1.0, 2.0], ["1", "2"], [1, "2"], [True, "2"])),
        *(pd.Series([2**60 + n, None], dtype="Int64") for n in (0, 1)),
        *(pd.Series(pd.Categorical(["1", "2"], list(order))) for order in ("12", "21", "123")),
        pd.Series(["1", None]),
    ]
    tables = [column.to_frame("x") for column in columns]
    assert len(set(map(fingerprint, tables))) == len(tables)
    assert list(map(fingerprint, tables)) == [fingerprint(table.copy()) for table in tables]


def test_a_table_has_one_digest_however_it_is_stored():
    values = np.arange(6.0).reshape(3, 2)
    grown = pd.DataFrame({"a": values[:, 0]}).assign(b=values[:, 1])
    assert fingerprint(grown) == fingerprint(pd.DataFrame(values, columns=["a", "b"]))


def test_every_built_in_policy_has_a_digest_of_its_own():
    assert len(set(map(fingerprint, POLICIES.values()))) == len(set(map(id, POLICIES.values())))
