"""Fit time beside other rule learners, with the quality that each reaches."""

import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks import data, scores
from benchmarks.peers import JRIP, PYSUBGROUP, SECO, WITTGENSTEIN, Learner, ours
from benchmarks.planted import PlantedRule, concept, planted
from benchmarks.report import figure, markdown, speed_ratio
from benchmarks.runner import Runner, execute
from benchmarks.task import Answer, Task

REAL = {"mushroom": "poisonous", "adult": ">50K"}
PLANTED = {"planted-1e5": 100_000, "planted-1e6": 1_000_000}
SETS = (*REAL, *PLANTED, "start")
PEERS = (SECO, JRIP, WITTGENSTEIN, PYSUBGROUP)
OURS = (ours("prune-once"), ours("auto"))
SEARCH = Learner("`learn_rules`", "ours:search", options=PYSUBGROUP.options, warm_up=True)
SLOW_PEERS_MOST_ROWS = 100_000
FOUND_SHARE = 0.99


def run(runner: Runner) -> str:
    fits = [row for name in runner.chosen([*REAL, *PLANTED]) for row in _fits(name, runner)]
    searches = [_searches(name, runner) for name in runner.chosen(REAL)]
    starts = _starts() if runner.chosen(["start"]) else []
    fit_header = ["Data", "Learner", "Fit, s", "Accuracy", "Rules", "Planted rules found"]
    tables = [
        ([*fit_header, *(f"{learner.name} is" for learner in OURS)], fits),
        (["One search", "pysubgroup, s", f"{SEARCH.name}, s", f"{SEARCH.name} is"], searches),
        (["Whole process", "Seconds"], starts),
    ]
    return "\n\n".join(markdown(header, rows) for header, rows in tables if rows)


def _fits(name: str, runner: Runner) -> list[list[object]]:
    if name in PLANTED:
        X, y, rules = planted(PLANTED[name])
    else:
        (X, y), rules = data.table(name, runner.data_dir, positive=REAL[name]), ()
    task = Task(X=X, y=y, held_out=data.holdout(y), matrix=data.flat_costs(y))
    peers = (SECO, JRIP, WITTGENSTEIN) if len(y) <= SLOW_PEERS_MOST_ROWS else (SECO,)
    answers = {learner: runner.timed(learner, task) for learner in (*OURS, *peers)}
    title = f"{name} (simulated)" if rules else name
    rows: list[list[object]] = []
    for learner, answer in answers.items():
        accuracy = f"{scores.accuracy(task, answer.predicted):.4f}"
        found = rules_found(task, answer, rules) if rules else ""
        ratios = [
            speed_ratio(answers[own].seconds, answer.seconds) if learner in peers else ""
            for own in OURS
        ]
        seconds = figure(answer.seconds)
        rows.append([title, learner.name, seconds, accuracy, answer.rules, found, *ratios])
    if rules:
        best = scores.accuracy(task, concept(X, rules)[task.held_out[0]])
        rows.append([title, "The planted rules", "", f"{best:.4f}", len(rules) + 1, "", "", ""])
    return rows


def rules_found(task: Task, answer: Answer, rules: tuple[PlantedRule, ...]) -> int:
    """How many rules have "yes" predicted on nearly all held-out rows that they alone cover.

    This asks nothing of a model's form. A rule that is too wide shows in the accuracy instead.
    """
    unseen, said_yes = task.X[task.held_out[0]], np.array(answer.predicted) == 1
    covers = np.array([concept(unseen, (rule,)) for rule in rules])
    alone = covers & (covers.sum(axis=0) == 1)
    return sum(bool(said_yes[rows].mean() >= FOUND_SHARE) for rows in alone)


def _searches(name: str, runner: Runner) -> list[object]:
    X, y = data.table(name, runner.data_dir, positive=REAL[name])
    task = Task(X=X, y=y, held_out=data.all_rows(y), matrix=data.flat_costs(y))
    theirs, own = (runner.timed(learner, task).seconds for learner in (PYSUBGROUP, SEARCH))
    return [name, figure(theirs), figure(own), speed_ratio(own, theirs)]


def _starts() -> list[list[object]]:
    """The installed command, from start to exit. A new folder for numba means no kernel exists."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        model, cases = folder / "model.json", folder / "cases.csv"
        data.table("mushroom", None)[0].head(10).to_csv(cases, index=False)

        def seconds(arguments: list[str | Path], kernels: str, repeats: int = 3) -> str:
            command = [Path(sys.executable).with_name("rulelearn"), *arguments]
            place = {"NUMBA_CACHE_DIR": str(folder / kernels)}
            return figure(min(execute(command, "rulelearn", env=place) for _ in range(repeats)))

        fit: list[str | Path] = ["fit", "--domain", "mushroom", "--policy", "prune-once"]
        fit += ["-o", model]
        return [
            ["`rulelearn --help`", seconds(["--help"], "none")],
            ["First `fit` on mushroom with `prune-once`, compiling", seconds(fit, "kept", 1)],
            ["The same `fit` again", seconds(fit, "kept", 1)],
            ["`predict` on 10 rows, nothing compiled", seconds(["predict", model, cases], "none")],
        ]
