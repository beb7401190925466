import numpy as np
import pandas as pd
import pytest

from benchmarks import data, runner as running
from benchmarks.peers import LOGISTIC, Learner, cart
from benchmarks.planted import graded
from benchmarks.runner import RunError, Runner
from benchmarks.suites import gaps, size, trust, wide
from benchmarks.task import Answer, Task


@pytest.fixture
def task():
    X, y = graded(120, attributes=5)
    return Task(X=X, y=y, held_out=data.folds(y, splits=2, seeds=[0]), matrix=data.rare_costs(y, 5))


def test_results_are_kept_until_the_task_or_the_code_changes(task, tmp_path, monkeypatch, capsys):
    runner = Runner(data_dir=None, cache_dir=tmp_path)

    def runs(task):
        runner.run(LOGISTIC, task)
        return capsys.readouterr().err.count("Logistic")

    assert [runs(task), runs(task), runs(task.first_fold())] == [1, 0, 1]
    monkeypatch.setattr(running, "_code", lambda module: "edited")
    assert runs(task) == 1


def test_a_learner_that_fails_stops_its_suite(task, tmp_path):
    broken = Learner("Broken", "scikit:cart", options={"colour": 1})
    with pytest.raises(RunError, match="Broken failed"):
        Runner(data_dir=None, cache_dir=tmp_path).run(broken, task)


def test_a_tree_keeps_to_its_splits(task, tmp_path):
    runner = Runner(data_dir=None, cache_dir=tmp_path)
    one, three = wide.results(runner, [cart(1), cart(3)], {"x": task})["x"]
    assert 1 == one[1] <= three[1] <= 3


def test_only_the_copies_of_held_out_rows_are_blanked(task):
    test = task.held_out[0]
    doubled = gaps.task(task.X, task.y, test, 20)
    [fold] = doubled.folds()
    assert fold.X.equals(task.X[~test])
    assert fold.unseen[:60].equals(task.X[test])
    assert 0.02 < fold.unseen[60:].isna().to_numpy().mean() < 0.1
    constant = doubled.matrix[task.codes[test]].sum(axis=0).argmin()
    answer = Answer(seconds=0, predicted=[*task.codes[test], *[constant] * 60])
    assert gaps.shares(doubled, answer).tolist() == [0, 1]


def test_columns_with_many_gaps_go_before_rows_do():
    X = pd.DataFrame({"many": [np.nan, 1] * 20, "one": [np.nan] + [1] * 39})
    X, y = gaps.complete(X, pd.Series(range(40)))
    assert (list(X), y.tolist()) == (["one"], list(range(1, 40)))


def test_the_estimate_is_held_to_each_folds_cost():
    y = pd.Series(list("abab"), dtype="category")
    held_out = np.array([[True, True, False, False], [False, False, True, True]])
    task = Task(X=pd.DataFrame({"x": range(4)}), y=y, held_out=held_out, matrix=data.flat_costs(y))
    right = Answer(seconds=0, predicted=[0, 1], estimate=[0.25, 0.1, 0.4])
    half = Answer(seconds=0, predicted=[0, 0], estimate=[0.5, 0.4, 0.6])
    assert trust.figures(task, [right, half], half) == (0.5, 1.5, 1, 2)


def test_the_plot_is_written(tmp_path):
    learners = [*size.limited(3), *size.limited(10), *size.UNLIMITED]
    means = {learner: np.array([0.6, 2 + place]) for place, learner in enumerate(learners)}
    size.plot(means, tmp_path / size.IMAGE)
    assert (tmp_path / size.IMAGE).read_bytes().startswith(b"\x89PNG")
