"""Real worker processes, which the tests share because starting them is slow."""

import logging
import os
import signal
import socket
import sys
import warnings
from concurrent.futures import BrokenExecutor
from functools import partial
from pathlib import Path

import cloudpickle
import joblib
import pytest
from sklearn.ensemble import ExtraTreesClassifier

from domains import load
from evaluators import Costs, compare, compare_tables, tradeoff
from evaluators.runs import parallel
from evaluators.runs.parallel import workers
from policies import Limits, Loop, PolicyClassifier
from rulelearn import Bias, InputError
from rulelearn.base import progress

cloudpickle.register_pickle_by_value(sys.modules[__name__])

DOMAIN = load("breast-cancer")
X, y = DOMAIN.X[::3], DOMAIN.y[::3]
COSTS = Costs(DOMAIN.costs.errors, tests=dict.fromkeys(X.columns, 0.01))
LOCAL = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": logging.CRITICAL}


def bench(**where):
    entrants = ["cs-bayes", ExtraTreesClassifier(2)]
    return compare(entrants, X, y, COSTS, hide=0.4, folds=3, **where).runs


@pytest.fixture(scope="module")
def serial():
    return bench()


@pytest.fixture(scope="module")
def client():
    distributed = pytest.importorskip("distributed")
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **LOCAL) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.mark.slow
def test_two_jobs_equal_one(serial):
    assert bench(n_jobs=2).equals(serial)


def test_threads_equal_one_job_and_leave_warnings_as_they_were(serial):
    before = warnings.showwarning
    with joblib.parallel_config("threading", n_jobs=3):
        assert bench().equals(serial)
    assert warnings.showwarning is before


@pytest.mark.slow
def test_a_users_file_runs_in_workers(cli):
    Path("policies.py").write_text(
        "import attrs, warnings\nfrom evaluators import Learned\nfrom rulelearn import RuleSet\n"
        "def last(problem): return problem.actions[-1]\n"
        "@attrs.frozen\nclass Mine:\n    def learn(self, problem, rng):\n"
        "        warnings.warn('heard')\n"
        "        return Learned(RuleSet((), last(problem), problem.actions))\n"
    )
    command = "compare", "--domain", "breast-cancer", "--policy", "policies.py:Mine", "--json"
    spread = cli(*command, "--jobs", 2)
    assert spread.stdout == cli(*command).stdout
    assert '"failed": 0' in spread.stdout
    assert "warning: Mine: heard" in spread.stderr


@pytest.mark.slow
def test_candidate_biases_give_the_same_model_file_on_a_cluster(cli, client):
    command = "fit", "--domain", "breast-cancer", "--policy", "hill-climb", "--set", "rounds=14"
    cli(*command, "-o", "one.json")
    cli(*command, "-o", "many.json", "--scheduler", client.scheduler.address)
    assert Path("one.json").read_bytes() == Path("many.json").read_bytes()
    assert client.run(lambda: len(parallel._opened)) != dict.fromkeys(client.nthreads(), 0)


@pytest.mark.slow
def test_a_cluster_of_one_thread_does_the_work(serial):
    distributed = pytest.importorskip("distributed")

    def process(**where):
        with workers(None, **where) as pool:
            return pool.map(lambda *_: os.getpid(), [0])

    with (
        distributed.LocalCluster(n_workers=1, threads_per_worker=1, **LOCAL) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        worker = list(client.run(os.getpid).values())
        assert process(scheduler=client) == process(scheduler=cluster.scheduler_address) == worker
        with joblib.parallel_config("dask", client=client):
            assert process() == worker
        assert bench(scheduler=client).equals(serial)


def test_a_bias_that_the_loop_never_reaches_cannot_fail_it():
    def broken(tp, fp):
        raise ZeroDivisionError

    def own(tp, fp):
        return tp / (tp + fp)

    seen = []

    def stop(history):
        seen.append(history[-1].bias.certainty)
        return Limits(rounds=rounds)(history)

    loop = Loop(steer=lambda _: [Bias(certainty=own), Bias(certainty=broken)], stop=stop, n_jobs=2)
    with joblib.parallel_config("threading"):
        rounds = 2
        PolicyClassifier(loop).fit(X, y)
        assert seen == ["corrected", own]
        rounds = 3
        with pytest.raises(ZeroDivisionError):
            PolicyClassifier(loop).fit(X, y)


class Table:
    """Notes the process in which each copy of it is made."""

    def __init__(self, log):
        self.log = log

    def __setstate__(self, state):
        self.log = state["log"]
        with self.log.open("a") as file:
            file.write(f"{os.getpid()}\n")


@pytest.mark.slow
def test_each_worker_gets_the_table_once(client, tmp_path, monkeypatch):
    sent, state = [], parallel._Parcel.__getstate__
    monkeypatch.setattr(
        parallel._Parcel, "__getstate__", lambda self: sent.append(1) or state(self)
    )
    with workers(Table(tmp_path / "log"), scheduler=client) as pool:
        busy = set(pool.map(lambda *_: os.getpid(), range(6)))
        at_first = len(sent)
        busy |= set(pool.map(lambda *_: os.getpid(), range(12)))
    assert len(sent) == at_first > 0
    copies = list(map(int, (tmp_path / "log").read_text().split()))
    assert len(copies) == len(set(copies))
    assert os.getpid() not in busy <= set(copies)


@pytest.mark.slow
def test_a_cluster_equals_the_serial_run(client, serial):
    assert bench(scheduler=client.scheduler.address).equals(serial)
    sweep = {"weights": [0, 5], "folds": 2, "repeats": 1}
    with joblib.parallel_config("dask", client=client):
        spread = tradeoff("cs-bayes", X, y, DOMAIN.costs, **sweep)
    assert spread.summary.equals(tradeoff("cs-bayes", X, y, DOMAIN.costs, **sweep).summary)


@pytest.mark.slow
def test_a_cluster_takes_many_tables_and_curves(client):
    vote, once = load("vote"), {"folds": 2, "repeats": 1}
    ranks = partial(compare_tables, ["cs-bayes", "eg2"], [vote, load("ecoli")], **once)
    curve = partial(tradeoff, "cs-bayes", vote.X, vote.y, over="rows", at=[30, 90], **once)
    for work in (ranks, curve):
        assert work(scheduler=client).runs.equals(work().runs)


def test_joblibs_configuration_names_the_cluster(client):
    with joblib.parallel_config("dask", client=client):
        with workers(None) as pool:
            used = set(pool.map(lambda *_: os.getpid(), range(4)))
        with workers(None, n_jobs=1) as pool:
            assert pool.map(lambda *_: os.getpid(), [0]) == [os.getpid()]
    assert used <= set(client.run(os.getpid).values())


def test_a_tasks_own_error_comes_back_from_a_cluster(client):
    with workers(1, scheduler=client) as pool, pytest.raises(ZeroDivisionError):
        pool.map(divmod, [1, 0])


def test_a_pool_may_be_opened_while_every_worker_is_busy_with_one(client):
    def powers(base):
        with workers(base) as pool:
            return pool.serial, pool.map(pow, [1, 2])

    with joblib.parallel_config("dask", client=client):
        found = joblib.Parallel(batch_size=1, timeout=120)(map(joblib.delayed(powers), [2, 3, 4]))
    assert found == [(False, [2, 4]), (False, [3, 9]), (False, [4, 16])]


@pytest.mark.slow
def test_a_worker_may_be_ended_midway(client, serial):
    processes, ended = client.run(os.getpid), []

    def end_one(status):
        if status.startswith("2 of"):
            holders = [who for key, who in client.who_has().items() if "lambda" in key]
            ended.append(processes[holders[0][0]])
            os.kill(ended[0], signal.SIGKILL)

    with progress.listening(end_one):
        assert bench(scheduler=client).equals(serial)
    assert len(ended) == 1


@pytest.mark.slow
def test_a_task_that_the_scheduler_gives_up_is_one_message():
    distributed, dask = pytest.importorskip("distributed"), pytest.importorskip("dask")
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0}),
        distributed.LocalCluster(n_workers=1, **LOCAL) as cluster,
        workers(None, scheduler=cluster.scheduler_address) as pool,
        pytest.raises(InputError, match="gave up on a task.*KilledWorker"),
    ):
        pool.map(lambda *_: os._exit(1), [0])


def test_lost_work_is_tried_again_but_not_for_ever(tmp_path):
    def work(losses, task):
        losses.touch()
        losses.write_text(losses.read_text() + "x")
        if len(losses.read_text()) <= task:
            raise BrokenExecutor
        return task

    with joblib.parallel_config("threading", n_jobs=2):
        with workers(tmp_path / "a") as pool:
            assert pool.map(work, [2]) == [2]
        with workers(tmp_path / "b") as pool, pytest.raises(InputError, match="lost 3 times"):
            pool.map(work, [3])


def test_an_absent_scheduler_is_one_message(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("evaluators.runs.cluster._CONNECT_SECONDS", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="cannot reach a Dask scheduler"):
            bench(scheduler=f"tcp://127.0.0.1:{unused.getsockname()[1]}")


def test_a_scheduler_needs_dask_and_takes_no_jobs(monkeypatch):
    with pytest.raises(InputError, match="not both"):
        bench(scheduler="address", n_jobs=2)
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"extra \[dask\]"):
        bench(scheduler="address")
