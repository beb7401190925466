"""Test plus error cost per case at Turney's prices, with every value hidden."""

import numpy as np

from benchmarks import data, scores
from benchmarks.peers import STREED, ours
from benchmarks.report import cost_ratio, figure, markdown, ratio_summary
from benchmarks.runner import Runner
from benchmarks.task import Task

SETS = ("heart-cleveland", "pima", "hepatitis", "liver-bupa", "ann-thyroid")
PEERS = (STREED,)
OURS = tuple(map(ours, ("adaptive", "flowchart", "auto", "cs-bayes")))
ERROR_COSTS = (100, 1000)


def task(name: str, runner: Runner, error_cost: float) -> Task:
    """An attribute without a price is left out."""
    X, y = data.table(name, runner.data_dir)
    prices = data.prices(name, runner.data_dir)
    X = X[[price.attribute for price in prices]]
    return Task(
        X=X,
        y=y,
        held_out=data.folds(y),
        matrix=data.flat_costs(y, error_cost),
        prices=prices,
        hidden=np.ones(X.shape, dtype=bool),
    )


def run(runner: Runner) -> str:
    tasks = {
        f"{name}, errors {error_cost}": task(name, runner, error_cost)
        for error_cost in ERROR_COSTS
        for name in runner.chosen(SETS)
    }
    rows = []
    ratios: dict[str, dict[str, float]] = {learner.name: {} for learner in OURS}
    answers = runner.compare([STREED, *OURS], tasks)
    for setting, priced in tasks.items():
        theirs = scores.cost(priced, answers[setting][STREED])
        row = [setting, figure(theirs)]
        for learner in OURS:
            cost = scores.cost(priced, answers[setting][learner])
            ratios[learner.name][setting] = ratio = scores.ratio(cost, theirs)
            row += [figure(cost), cost_ratio(ratio)]
        rows.append(row)
    header = ["Cost per case", STREED.name, *(cell for name in ratios for cell in (name, "Ratio"))]
    summaries = [ratio_summary(f"{name} to STreeD", each) for name, each in ratios.items()]
    return "\n\n".join([markdown(header, rows), *summaries])
