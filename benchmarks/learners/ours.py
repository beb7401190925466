"""This project, called as a user would. Every timed fit starts from the DataFrame."""

import math
from typing import Any

import attrs

from benchmarks.learners.common import clocked
from benchmarks.task import Answer, Fold, Task
from evaluators import Costs, Price
from policies import Holdout, Loop, PolicyClassifier, Workbench
from policies.loop.revisions.pruning import non_redundant
from policies.loop.steering import once
from rulelearn import Bias, RuleSet, learn_rules


def fit(fold: Fold, *, policy: str, seed: int = 0, **settings: Any) -> Answer:
    """Fit, then predict; or consult, when values are hidden. `settings` are the policy's own."""
    model = PolicyClassifier(policy, costs=_costs(fold.task), random_state=seed)
    model.set_params(**{f"policy__{name}": value for name, value in settings.items()})
    _, seconds = clocked(model.fit, fold.X, fold.y)
    figures: dict[str, Any] = {"seconds": seconds, "conditions": int(model.size_ or 0)}
    if hasattr(model, "rules_"):
        figures["rules"] = len(model.rules_)
    if estimate := model.estimate_:
        figures["estimate"] = map(float, (estimate.cost, estimate.low, estimate.high))
    if fold.hidden is not None:
        return attrs.evolve(_consult(model, fold), **figures)
    predicted = model.predict(fold.unseen) if len(fold.unseen) else ()
    return Answer(predicted=map(fold.task.labels.index, predicted), **figures)


def consult(fold: Fold, *, policy: str) -> Answer:
    """As `fit`, with the consultation on the clock."""
    model = PolicyClassifier(policy, costs=_costs(fold.task), random_state=0)
    return _consult(model.fit(fold.X, fold.y), fold)


def search(fold: Fold, *, depth: int, width: int, **limits: Any) -> Answer:
    """One beam search for the last class. `limits` are further fields of the bias."""
    bias = Bias(max_conditions=depth, beam_width=width, **limits)
    rules, seconds = clocked(learn_rules, fold.X, fold.y, bias, classes=fold.task.labels[-1:])
    return Answer(seconds=seconds, rules=len(rules))


def prune(fold: Fold, *, rules: int) -> Answer:
    """Prune that many of the overlapping rules of a wide search. Only pruning is on the clock."""
    answers = []

    def timed(found: RuleSet, bench: Workbench) -> RuleSet:
        given = found.with_rules(found.rules[:rules])
        pruned, seconds = clocked(non_redundant, given, bench)
        answers.append(Answer(seconds=seconds, rules=len(given.rules)))
        return pruned

    bias = Bias(min_positive=0.001, min_certainty=0.9, max_conditions=3, min_new=0, beam_width=200)
    PolicyClassifier(Loop(steer=once, bias=bias, pruning=timed, critic=Holdout())).fit(
        fold.X, fold.y
    )
    return answers[0]


def _consult(model: PolicyClassifier, fold: Fold) -> Answer:
    """The bill is checked by the arithmetic that bills the peers."""
    result, seconds = clocked(model.consult, fold.unseen.mask(fold.hidden), lab=fold.unseen)
    spent = float(result["spent"].mean())
    orders = result["tests"].value_counts()
    billed = sum(fold.task.bill(tests) * count for tests, count in orders.items()) / len(result)
    if not math.isclose(spent, billed, abs_tol=1e-6):
        raise ArithmeticError(f"consult spent {spent} a case on tests that cost {billed}")
    predicted = map(fold.task.labels.index, result["prediction"])
    return Answer(seconds=seconds, predicted=predicted, spent=spent)


def _costs(task: Task) -> Costs:
    errors = {
        (true, predicted): cost
        for true, row in zip(task.labels, task.matrix.tolist(), strict=True)
        for predicted, cost in zip(task.labels, row, strict=True)
    }
    prices = [Price(p.attribute, p.cost, p.discounted_cost, p.group or None) for p in task.prices]
    return Costs(errors, tests=prices)
