"""Test plus error cost per case on STreeD's 45 settings, with every value hidden."""

from statistics import fmean, median

import numpy as np

from benchmarks import data, scores
from benchmarks.peers import ours
from benchmarks.report import figure, markdown, ratio_summary
from benchmarks.runner import Answers, Runner
from benchmarks.task import Task

SETS = data.PRICED
PEERS = ()  # STreeD's figures come with the data
OURS = tuple(map(ours, ("flowchart", "adaptive")))
LEVELS = ("low", "middle", "high")  # of the error costs


def task(name: str, runner: Runner, level: str) -> Task:
    X, y = data.table(f"priced/{name}", runner.data_dir)
    errors = data.records(f"priced/{name}.{level}.csv", runner.data_dir)
    labels = y.cat.categories
    matrix = errors.pivot(index="true", columns="predicted", values="cost").loc[labels, labels]
    return Task(
        X=X,
        y=y,
        held_out=data.plain_folds(y, splits=3, seed=0),
        matrix=matrix.to_numpy(dtype=float),
        prices=data.prices(f"priced/{name}", runner.data_dir),
        hidden=np.ones(X.shape, dtype=bool),
    )


def streed_costs(runner: Runner) -> dict[str, float]:
    """For each setting, STreeD's cost at whichever depth did best on the held-out rows."""
    depths = data.records("priced/streed.csv", runner.data_dir).set_index(["set", "errors"])
    return {f"{name}, {level}": cost for (name, level), cost in depths.min(axis=1).items()}


def run(runner: Runner) -> str:
    names, theirs = runner.chosen(SETS), streed_costs(runner)
    tasks = {f"{name}, {level}": task(name, runner, level) for name in names for level in LEVELS}
    answers = runner.compare(OURS, tasks)
    ratios = {
        learner.name: {
            setting: scores.ratio(scores.cost(priced, answers[setting][learner]), theirs[setting])
            for setting, priced in tasks.items()
        }
        for learner in OURS
    }
    rows = []
    for name in names:
        settings = [f"{name}, {level}" for level in LEVELS]
        cells = [" / ".join(f"{own[one]:.2f}" for one in settings) for own in ratios.values()]
        sizes = (f"{scores.size(answers[one][OURS[0]]):.0f}" for one in settings)
        costs = (figure(theirs[one]) for one in settings)
        rows.append([name, " / ".join(costs), *cells, " / ".join(sizes)])
    header = ["Errors low / middle / high", "STreeD's cost", *ratios, "Questions"]
    summaries = [ratio_summary(f"{name} to STreeD", each) for name, each in ratios.items()]
    return "\n\n".join([markdown(header, rows), *summaries, _times(list(answers.values()))])


def _times(answers: list[Answers]) -> str:
    parts = []
    for learner in OURS:
        seconds = [fmean(answer.seconds for answer in each[learner]) for each in answers]
        parts.append(f"{learner.name} {figure(median(seconds))} and {figure(max(seconds))}")
    return f"Seconds for a fit, the median and the most: {'; '.join(parts)}."
