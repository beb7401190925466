"""What fitting leaves behind: a model, and all that is needed to use, explain and store it."""

import math
from functools import cached_property
from typing import Any

import attrs
import numpy as np
import pandas as pd

from evaluators import Costs, ExpectedCost, Learned, Model, Problem, ShareLimit
from evaluators.bounds import Certificate
from evaluators.capacity.limits import limiting
from evaluators.costs import CostMatrix, Tariff
from evaluators.costs.needs import Spread
from evaluators.protocols import description_of, is_editable, proba_of, rules_of
from policies.model import tables
from policies.model.billing import Bill, bill_of
from policies.model.charting import chart_of
from policies.model.limits import remeasured
from policies.model.profile.profile import Profile
from policies.model.settings import Settings
from policies.model.summary import Summary, summarise
from policies.parameters import describe
from policies.testcost.trees.tree import Tree
from rulelearn import Cases, InputError, RuleSet, Scorecard, released
from rulelearn.base import Floats, Label, plain, warn
from rulelearn.data import Sampling, Schema
from rulelearn.data.columns import NO_READING, file_reading
from rulelearn.data.splitting import Splitting
from rulelearn.io import Reading
from rulelearn.notation.cards.printer import PrintedLine, PrintedRange, print_lines, print_ranges
from rulelearn.notation.charts.chart import Chart
from rulelearn.notation.printer import PrintedRule, print_rules

Record = dict[str, Label | None]


@released.with_later_fields
@attrs.frozen(eq=False, kw_only=True)
class Fitted:
    """The contents of a model file.

    `columns` names the training table's columns in order, for arrays, and `named` says whether
    the table had those names itself. `training` is None once the model is edited without data,
    and `estimate` after any edit. `spreads` are of the values that prices depend on. `sampling`
    has the weights and the prevalence that it was fitted with, and `splitting` the groups and
    times that its validation kept to. `settings` has the other parameters, for a refit.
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
    estimate: ExpectedCost | None = attrs.field(default=None, metadata=released.OPTIONAL)
    spreads: tuple[Spread, ...] = attrs.field(default=(), metadata=released.OPTIONAL)
    sampling: Sampling | None = attrs.field(default=None, metadata=released.OPTIONAL)
    profile: Profile | None = attrs.field(default=None, repr=False, metadata=released.OPTIONAL)
    limits: tuple[ShareLimit, ...] = attrs.field(default=(), metadata=released.OPTIONAL)
    splitting: Splitting | None = attrs.field(default=None, metadata=released.OPTIONAL)
    settings: Settings | None = attrs.field(default=None, metadata=released.OPTIONAL)

    def __attrs_post_init__(self) -> None:
        schema = self.schema.carrying(getattr(self.model, "amounts", ()))
        object.__setattr__(self, "schema", attrs.evolve(schema, reading=self.reading))
        if not {one.action for one in self.limits} <= set(self.actions):
            raise InputError("it limits an unknown action")
        if self.bill and not self.bill.fits(len(self.classes), len(self.actions)):
            raise InputError("its bill is for other classes or actions")
        if self.sampling and tuple(one.label for one in self.sampling.classes) != self.classes:
            raise InputError("its class shares are for other classes")
        if self.certificate and not self.certificate.covers(self.model):
            warn("the rules were changed after their error cap was tested; the certificate is void")
            object.__setattr__(self, "certificate", None)

    @classmethod
    def of(
        cls, policy: Any, schema: Schema, matrix: CostMatrix, costs: Costs | None, learned: Learned
    ) -> "Fitted":
        """A policy's result, as if from a table of just these attributes and with no figures."""
        return cls(
            policy=describe(policy),
            target=None,
            columns=schema.names,
            named=True,
            schema=schema,
            reading=schema.reading or NO_READING,
            classes=matrix.classes,
            actions=matrix.actions,
            costs=costs or Costs(),
            model=learned.model,
            training=None,
            history=tuple(map(as_record, learned.history)),
            reason=learned.reason,
            certificate=learned.certificate,
            estimate=_storable(learned.estimate),
            limits=tuple(learned.limits),
        )

    @property
    def sorted_classes(self) -> list[Label]:
        return sorted(self.classes, key=lambda label: (isinstance(label, str), label))

    @property
    def file_reading(self) -> Reading:
        """How to read a later file: as in training, and by its kind where a column came typed."""
        return file_reading(self.schema, self.reading or Reading())

    @cached_property
    def rule_set(self) -> RuleSet | None:
        """The model as rules; None if it is neither made of rules nor a tree."""
        return rules_of(self.model)

    @property
    def card(self) -> Scorecard | None:
        """The model, if it is a scorecard."""
        return self.model if isinstance(self.model, Scorecard) else None

    @property
    def priced(self) -> bool:
        """Whether any of its attributes has a price."""
        return bool(self.costs.tests) and bool(self.tariff().for_sale.any())

    @property
    def remarks(self) -> list[str]:
        """What an export has to say of the counts in it."""
        sampling = self.training.sampling if self.training else None
        weighted = sampling is not None and not sampling.counts_cases
        return ["The counts are of weighted cases, not of rows."] * weighted

    @property
    def bill(self) -> Bill | None:
        """What the training rows cost with their tests. None without prices, or in an old file."""
        return self.training.bill if self.training else None

    @property
    def basis(self) -> dict[str, Any]:
        """The rows that `training` and each rule's figures are of, and that they charge no test."""
        rows = ("edit" if self.was_edited else "training") if self.training else None
        return {"measured_on": rows, "includes_tests": False if self.priced else None}

    @property
    def terms(self) -> tuple[float, float | None]:
        """The share of priced values hidden and the budget, at which it was fitted or certified."""
        stated = (self.certificate and self.certificate.terms) or self.bill
        return (stated.hidden, stated.budget) if stated else (1.0, None)

    def billed(self, problem: Problem, hidden: float, budget: float | None) -> "Fitted":
        """With the bill of the rows that `training` is of."""
        if self.training is None:
            return self
        bill = bill_of(self.model, problem, hidden, budget)
        return attrs.evolve(self, training=attrs.evolve(self.training, bill=bill))

    def profiled(self, problem: Problem) -> "Fitted":
        """With the profile of these rows, which later rows are checked against for drift."""
        return attrs.evolve(self, profile=Profile.of(self.model, problem, self.needed))

    @cached_property
    def chart(self) -> Chart | None:
        """The model with its figures, if it is a tree."""
        if not isinstance(self.model, Tree):
            return None
        return chart_of(self.model, self.schema, self.matrix(), self.tariff())

    @property
    def size(self) -> int | None:
        """The conditions of rules or of a scorecard, or the questions of a tree; else None."""
        if self.card:
            return self.card.size
        return getattr(self.model, "size", self.rule_set.size) if self.rule_set else None

    @property
    def needed(self) -> list[str]:
        """The columns that have a say in a decision, or might."""
        if self.card:
            used = {test.attribute for line in self.card.lines for test in line.conditions}
            used.update(self.card.amounts)
        elif self.rule_set:
            used = {test.attribute for rule in self.rule_set.rules for test in rule.conditions}
        else:
            return list(self.schema.names)
        return [name for name in (*self.schema.names, *self.schema.ignored) if name in used]

    @property
    def gaps_are_unknown(self) -> bool:
        """Whether a gap may be a test not yet run, as it may if any test has a price."""
        return bool(self.costs.tests)

    def proba(self, cases: Cases) -> Floats:
        """Probabilities, cases by `sorted_classes`. A model that has none is refused.

        Where no value can be bought, rules and scorecards treat a gap as printed, and so it has
        the figures of the deciding rule or of the total.
        """
        proba: Floats | None
        if self.card and not self.gaps_are_unknown:
            proba = self.card.chances(self.card.totals(cases))
        elif self.model is self.rule_set and not self.gaps_are_unknown:
            proba = self.rules().shares()[self.rules().decide(cases)]
        else:
            proba = proba_of(self.model, cases)
        if proba is None:
            kind = type(self.model).__name__
            raise InputError(f"a {kind} has no proba(cases), so no probabilities")
        return proba[:, list(map(self.classes.index, self.sorted_classes))]

    def proba_if_any(self, cases: Cases) -> Floats | None:
        """Probabilities, cases by `classes`, or None. An edit without data may leave none."""
        uncounted = is_editable(self.model) and not self.rules().counts
        uncounted = uncounted or not getattr(self.model, "calibrated", True)
        return None if uncounted else proba_of(self.model, cases)

    def matrix(self, costs: Costs | None = None) -> CostMatrix:
        matrix = CostMatrix.of(costs or self.costs, self.classes, self.actions)
        return limiting(matrix.spelled_as(self.columns), self.limits)

    def tariff(self, costs: Costs | None = None) -> Tariff:
        costs = costs or self.costs
        tariff = Tariff.of(costs.tests, self.schema, delays=costs.delays, target=self.target)
        return tariff.expecting(self.spreads)

    def rules(self) -> RuleSet:
        """The model as rules. A model that has none is refused."""
        if self.card:
            raise InputError(
                "a scorecard adds up all its lines, so no one rule decides a case; "
                "explain gives each case's total and reasons"
            )
        if self.rule_set is None:
            raise InputError(f"this {self.policy} model is not made of rules, nor is it a tree")
        return self.rule_set

    def printed_rules(self) -> list[PrintedRule]:
        """The rules for display, with the "cases", "errors" and "cost" of each if measured.

        An action that is no class, such as review, is neither right nor wrong: it has no "errors".
        """
        rules, figures = self.rules(), []
        for place, row in enumerate(self.training.rules if self.training else ()):
            errors = {"errors": row.errors} if rules.verdicts[place] < len(self.classes) else {}
            figures.append({"cases": row.decides, **errors, "cost": row.cost})
        return print_rules(rules, figures)

    def printed_lines(self) -> list[PrintedLine]:
        """A scorecard's lines for display, with the cases that each covers if measured."""
        figures = self.training and self.training.card
        return print_lines(self.card, figures.covers if figures else ()) if self.card else []

    def printed_ranges(self) -> list[PrintedRange]:
        """A scorecard's risk table for display, with the cases in each range if measured."""
        figures = self.training and self.training.card
        return print_ranges(self.card, figures.ranges if figures else ()) if self.card else []

    def rule_table(self) -> pd.DataFrame:
        """A row per rule or line, numbered from 1, and any default last. `cost` is a total.

        If any has a name, the column `name` follows the others.
        """
        if self.card:
            table = tables.line_table(self.card, self.printed_lines())
        else:
            table = tables.rule_table(self.rules(), self.training.rules if self.training else ())
        table.attrs = self.basis
        return table

    def risk_table(self) -> pd.DataFrame:
        """A row for each range of a scorecard's totals: `total`, `risk`, `action` and `cases`."""
        return tables.risk_table(self.printed_ranges())

    def description(self) -> list[str]:
        """A model that is not made of rules, in its own words."""
        return description_of(self.model, self.schema, self.classes)

    def measured_on(self, problem: Problem) -> "Fitted":
        """The same model, with its figures on other rows in place of `training`."""
        return attrs.evolve(self, training=summarise(self.model, problem)[1])

    def edited(self, model: Model, problem: Problem | None = None) -> "Fitted":
        """With another model. Whatever was measured on the old one is redone or dropped."""
        model, training = (model, None) if problem is None else summarise(model, problem)
        edited = attrs.evolve(
            self, model=model, training=training, was_edited=True, certificate=None, estimate=None
        )
        if problem is not None:
            edited = edited.profiled(problem).billed(problem, *self.terms)
        edited = attrs.evolve(edited, limits=remeasured(self.limits, model, problem, edited.bill))
        if problem is not None:
            return edited
        decided = [rule.decides for rule in self.training.rules] if self.training else []
        profile = self.profile and self.profile.carried(self.model, decided, model)
        return attrs.evolve(edited, profile=profile)


def _storable(estimate: Any) -> ExpectedCost | None:
    """In plain numbers, as JSON holds them. With one that is not finite, it estimates nothing."""
    if estimate is None:
        return None
    if not isinstance(estimate, ExpectedCost):
        raise InputError(f"a policy's estimate must be an ExpectedCost, not {describe(estimate)}")
    figures = list(map(float, attrs.astuple(estimate)))
    return ExpectedCost(*figures) if np.isfinite(figures).all() else None


def as_record(row: Any) -> Record:
    """A row of history with only the values that JSON holds."""
    values = {str(name): describe(plain(value)) for name, value in row.items()}
    return {
        name: None if isinstance(value, float) and not math.isfinite(value) else value
        for name, value in values.items()
    }
