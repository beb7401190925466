"""Whether the loops heed what they are told: error costs, test prices and the score."""

from collections.abc import Iterator, Sequence

import attrs
import numpy as np

import domains
from benchmarks import data, scores
from benchmarks.peers import ours
from benchmarks.report import markdown
from benchmarks.runner import Runner
from benchmarks.suites import errors, wide, wide_loops
from benchmarks.task import Price, Task
from evaluators import RiskPenalty
from policies import Loop, PolicyClassifier, Round
from rulelearn import Bias

PEERS = ()
NOISY = ("german-credit", "heart-cleveland", "breast-cancer-ljubljana")
TELLING = {"vote": "physician-fee-freeze", "heart-cleveland": "thal"}  # each table's best test
OURS = (wide.AUTO, *wide_loops.LOOPS)
BUYERS = (*OURS, ours("adaptive"), ours("icet"))
ERROR_COST, DEAR = 600, 5_000
PENALTIES, SAMPLES, TRAINED, TESTED = (0, 3, 10, 30, 100), 50, 100, 915


def noisy(runner: Runner) -> str:
    def task(name: str) -> Task:
        given = errors.task(name, runner)
        return attrs.evolve(given, held_out=data.folds(given.y, splits=3))

    rows = wide.results(runner, OURS, {name: task(name) for name in NOISY})
    means = np.mean(list(rows.values()), axis=0)[:, 0]
    ratios = ["Mean over `auto`'s", *(f"{share / means[0]:.3f}" for share in means)]
    return markdown(["At 5:1", *(learner.name for learner in OURS)], [*wide.lines(rows), ratios])


def priced(runner: Runner) -> str:
    rows = []
    for name, best in TELLING.items():
        X, y = data.table(name, runner.data_dir)
        for dear, others in ((DEAR, 10), (DEAR, 100), (300, 300)):
            prices = dict.fromkeys(X, others) | {best: dear}
            task = Task(
                X=X,
                y=y,
                held_out=data.folds(y, splits=3, seeds=[0]),
                matrix=data.flat_costs(y, ERROR_COST),
                prices=tuple(Price(column, cost, cost) for column, cost in prices.items()),
                hidden=np.ones(X.shape, dtype=bool),
            )
            shares = (scores.share(task, runner.run(learner, task)) for learner in BUYERS)
            rows.append([name, f"{dear:,}", others, *(f"{share:.3f}" for share in shares)])
    return markdown(["All hidden", "Best test", "Others", *(one.name for one in BUYERS)], rows)


def penalty(runner: Runner) -> str:
    mushroom = domains.load("mushroom")
    X, y, rows = mushroom.X, mushroom.y.to_numpy(), []
    for weight in PENALTIES:
        figures = []
        for seed in range(SAMPLES):
            order = np.random.default_rng(seed).permutation(len(y))
            train, test = order[:TRAINED], order[-TESTED:]
            loop = Loop(score=RiskPenalty(weight))
            model = PolicyClassifier(loop, mushroom.costs, random_state=seed)
            said = model.fit(X.iloc[train], y[train]).predict(X.iloc[test])
            risky = (said == "edible") & (y[test] == "poisonous")
            figures.append([np.mean(said == y[test]), risky.mean()])
        mean, error = np.mean(figures, axis=0), np.std(figures, axis=0, ddof=1) / SAMPLES**0.5
        accuracy = f"{mean[0]:.1%} ± {100 * error[0]:.1f}"
        rows.append([weight, accuracy, f"{mean[1]:.2%} ± {100 * error[1]:.2f}"])
    return markdown(["Penalty", "Accuracy", "Risky errors"], rows)


def widen_when_stuck(history: Sequence[Round]) -> Iterator[Bias]:
    """The steering recipe of the docs."""
    last = history[-1]
    if last.improved:
        yield last.bias
    elif last.bias.beam_width < 16:
        yield attrs.evolve(last.bias, beam_width=2 * last.bias.beam_width)


def steering(runner: Runner) -> str:
    mushroom = domains.load("mushroom")
    X, y, [test] = mushroom.X, mushroom.y, data.holdout(mushroom.y.astype("category"))
    model = PolicyClassifier(Loop(steer=widen_when_stuck), mushroom.costs, random_state=0)
    seen = np.mean(model.fit(X, y).predict(X) == y)
    unseen = np.mean(model.fit(X[~test], y[~test]).predict(X[test]) == y[test])
    return (
        f"`Loop(steer=widen_when_stuck)` on all of mushroom, at 100:1: {seen:.1%} accurate on its "
        f"training rows, and {unseen:.1%} on a held-out 30%."
    )


SETS = {"noisy": noisy, "priced": priced, "penalty": penalty, "steering": steering}


def run(runner: Runner) -> str:
    return "\n\n".join(SETS[name](runner) for name in runner.chosen(SETS))
