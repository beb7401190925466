"""What fitting leaves behind: a model, and all that is needed to use, explain and store it."""

import math
from typing import Any

import attrs
import numpy as np
import pandas as pd

from evaluators import Costs, Model, Problem
from evaluators.bounds import Certificate
from evaluators.costs import CostMatrix, Tariff
from evaluators.protocols import Probabilistic, Readable
from policies.parameters import describe
from rulelearn import Cases, InputError, RuleSet
from rulelearn.base import Floats, Label, plain, warn
from rulelearn.data import Schema
from rulelearn.io import Reading

Record = dict[str, Label | None]


@attrs.frozen
class RuleFigures:
    """On some rows: the cases that a rule covers, those it decides, and their errors and cost."""

    covers: float
    decides: float
    errors: float
    cost: float


@attrs.frozen
class Summary:
    """How a model did on some rows, with all their values known. Costs are per case."""

    cases: float
    accuracy: float
    cost: float
    baseline_action: Label
    baseline_cost: float
    rules: tuple[RuleFigures, ...] = ()


@attrs.frozen(eq=False, kw_only=True)
class Fitted:
    """The contents of a model file.

    `columns` names the training table's columns in order, for arrays, and `named` says whether
    the table had those names itself. `training` is None once the model is edited without data.
    """

    policy: str
    target: str | None
    columns: tuple[str, ...]
    named: bool
    schema: Schema
    reading: Reading | None
    classes: tuple[Label, ...]
    actions: tuple[Label, ...]
    costs: Costs
    model: Model
    training: Summary | None
    history: tuple[Record, ...]
    reason: str
    was_edited: bool = False  # so `training` is of the rows given with the edit
    certificate: Certificate | None = None

    def __attrs_post_init__(self) -> None:
        if self.certificate and not self.certificate.covers(self.model):
            warn("the rules were changed after their error cap was tested; the certificate is void")
            object.__setattr__(self, "certificate", None)

    @property
    def sorted_classes(self) -> list[Label]:
        return sorted(self.classes, key=lambda label: (isinstance(label, str), label))

    def proba(self, cases: Cases) -> Floats:
        """Cases by `sorted_classes`."""
        if not isinstance(self.model, Probabilistic):
            kind = type(self.model).__name__
            raise InputError(f"a {kind} has no proba(cases), so no probabilities")
        return self.model.proba(cases)[:, list(map(self.classes.index, self.sorted_classes))]

    def matrix(self, costs: Costs | None = None) -> CostMatrix:
        return CostMatrix.of(costs or self.costs, self.classes, self.actions)

    def tariff(self, costs: Costs | None = None) -> Tariff:
        costs = costs or self.costs
        return Tariff.of(costs.tests, self.schema, delays=costs.delays)

    def rules(self) -> RuleSet:
        if not isinstance(self.model, Readable):
            raise InputError(f"a {self.policy} model is not made of rules, nor is it a tree")
        return self.model.as_rules()

    def description(self) -> list[str]:
        """A model that is not made of rules, in its own words."""
        words = getattr(self.model, "describe", None)
        return words(self.schema, self.classes) if words else [repr(self.model)]

    def edited(self, model: Model, problem: Problem | None = None) -> "Fitted":
        """With another model. Whatever was measured on the old one is redone or dropped."""
        training = None
        if problem is not None:
            model, training = summarise(model, problem)
        return attrs.evolve(self, model=model, training=training, was_edited=True, certificate=None)


def summarise(model: Model, problem: Problem) -> tuple[Model, Summary]:
    """The model, with a rule set's probabilities counted on these rows, and how it does on them."""
    figures: list[RuleFigures] = []
    if isinstance(model, Readable):
        rules = model.as_rules()
        deciders, size = rules.decide(problem.cases), len(rules.verdicts)
        predictions = rules.verdicts[deciders]
        counts = problem.tally(deciders, size)
        decides = counts.sum(axis=1)
        right = (counts * np.eye(len(problem.actions), len(problem.classes))[rules.verdicts]).sum(1)
        cost = (counts * problem.costs.fixed.T[rules.verdicts]).sum(axis=1)
        for rates, amount in zip(problem.costs.rates, problem.amounts.T, strict=True):
            cost += (problem.tally(deciders, size, amount) * rates.T[rules.verdicts]).sum(axis=1)
        covers = [
            *(problem.weigh(rule.covers(problem.cases)) for rule in rules.rules),
            decides.sum(),
        ]
        columns = np.column_stack([covers, decides, decides - right, cost])
        figures = [RuleFigures(*row) for row in columns.tolist()]
        model = attrs.evolve(rules, counts=counts) if model is rules else model
    else:
        predictions = model.predict(problem.cases)
    outcome = problem.outcome(predictions)
    baseline = outcome.baseline_action, outcome.baseline_cost
    return model, Summary(outcome.cases, outcome.accuracy, outcome.cost, *baseline, tuple(figures))


def rule_table(rules: RuleSet, summary: Summary | None) -> pd.DataFrame:
    """A row per rule in order, numbered from 1, and the default last. `cost` is a total."""
    table = pd.DataFrame(
        {
            "rule": range(1, len(rules.verdicts) + 1),
            "conditions": [*(rule.premise for rule in rules.rules), "otherwise"],
            "prediction": [rules.actions[code] for code in rules.verdicts],
            "certainty": [*(rule.certainty for rule in rules.rules), np.nan],
        }
    )
    for name in attrs.fields_dict(RuleFigures):
        table[name] = [getattr(row, name) for row in summary.rules] if summary else np.nan
    counts = table[["covers", "decides", "errors"]]
    if (counts % 1 == 0).all(axis=None):  # they are weights otherwise
        table[counts.columns] = counts.astype(int)
    return table


def as_record(row: Any) -> Record:
    """A row of history with only the values that JSON holds."""
    values = {str(name): describe(plain(value)) for name, value in row.items()}
    return {
        name: None if isinstance(value, float) and not math.isfinite(value) else value
        for name, value in values.items()
    }
