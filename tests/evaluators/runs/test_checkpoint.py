import importlib
import json
import sys
import threading
from pathlib import Path

import pytest
from sklearn.tree import DecisionTreeClassifier

from evaluators import Costs, compare
from evaluators.comparison.trial import Trial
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


SOURCE = """
import dataclasses, functools, attrs, numpy as np
import shelf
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

def closing(value): return lambda history: value

policy = Mine(), closing(19)
"""
FILES = {"shelf": "def width(): return BASE + 20\nBASE = 21\n", "later": "N = 22\n"}


@pytest.fixture
def digest(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def digest(old="", new="", imported=()):
        files = {"mine": SOURCE, **FILES}
        for name, text in files.items():
            Path(tmp_path, f"{name}.py").write_text(text.replace(old, new))
        importlib.invalidate_caches()
        try:
            for name in imported:
                importlib.import_module(name)
            return fingerprint(importlib.import_module("mine").policy)
        finally:
            for name in files:
                sys.modules.pop(name, None)

    return digest


@pytest.mark.parametrize("number", range(11, 23))
def test_an_edit_to_anything_that_a_policy_uses_is_seen(digest, number):
    assert digest() != digest(str(number), "99")


def test_the_same_code_has_the_same_digest(digest):
    assert digest() == digest("LIMIT = 11", "# a remark\nLIMIT = 11") == digest(imported=["later"])


def test_every_built_in_policy_has_a_digest_of_its_own():
    assert len(set(map(fingerprint, POLICIES.values()))) == len(set(map(id, POLICIES.values())))
