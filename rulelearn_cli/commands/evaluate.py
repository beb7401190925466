"""rulelearn evaluate"""

import functools
from typing import Any

import attrs

from evaluators import Outcome
from policies import PolicyClassifier
from policies.model.billing import bill_of
from policies.model.inputs import labelled
from rulelearn import InputError, read_table
from rulelearn_cli.arguments import tables
from rulelearn_cli.arguments.outputs import check_outputs
from rulelearn_cli.arguments.rates import share
from rulelearn_cli.flags import EvaluateFlags
from rulelearn_cli.output import answer, save
from rulelearn_cli.report.model import evaluation_page
from rulelearn_cli.report.money import Measured
from rulelearn_cli.views.advice import buying_lines
from rulelearn_cli.views.edits import RuleEdit
from rulelearn_cli.views.models import outcome_lines


def run(flags: EvaluateFlags) -> None:
    data, hide, budget, batch = flags.data, flags.hide, flags.budget, flags.batch
    if flags.output and not flags.rules:
        raise InputError("-o saves edited rules as a model, so it needs --rules FILE")
    check_outputs(flags)
    original = PolicyClassifier.load(flags.model)
    fitted = original.fitted_
    frame = read_table(data, reading=fitted.reading, **tables.reading_options(flags))
    X, y = tables.split_target(frame, flags.target or fitted.target, data)
    costs = tables.respelled(tables.merged_costs(fitted.costs, flags), list(X.columns))
    buys = hide is not None or budget is not None or batch or flags.test_costs or flags.delays
    if not (buys or flags.rules):
        needed = fitted.needed
        tables.warn_of_empty(tables.empty_columns(X, needed), len(X), data)
        X = tables.completed(X, fitted, [*needed, *fitted.matrix(costs).columns])

    def measure(model: PolicyClassifier) -> tuple[Outcome, dict[str, Any], list[str]]:
        """A model's outcome, its figures for JSON, and the lines about the tests it bought."""
        if not buys:
            outcome = model.evaluate(X, y, costs=costs)
            return outcome, outcome.as_dict(), []
        rate = 1.0 if hide is None else share(hide, "--hide")
        terms: dict[str, Any] = {"hide": rate, "budget": budget, "batch": batch}
        buying = model.evaluate_buying(X, y, **terms, costs=costs, random_state=flags.seed)
        figures = {**terms, "seed": flags.seed, **buying.as_dict()}
        return buying.model, figures, [*buying_lines(buying, **terms), ""]

    model = original.with_rules(flags.rules, X, y) if flags.rules else original
    outcome, figures, bought = measure(model)
    edit, problem = None, functools.cache(lambda: labelled(fitted, X, y, costs=costs))
    uncharged = fitted.priced and not buys
    bill = bill_of(model.model_, problem(), *fitted.terms, effort=5) if uncharged else None
    figures |= {"with_tests": bill.as_dict()} if bill else {}
    lines = [*bought, *outcome_lines(outcome, tables.with_sheet(data, flags), bill)]
    if flags.rules:
        edit = RuleEdit.of(fitted, model.fitted_, problem(), measure(original)[0], outcome)
        figures, lines = figures | edit.as_dict(), edit.around(lines)
    save(flags.output, model.save)
    answer(flags, figures, lines)
    if flags.report:
        measured = Measured.on(model.fitted_, problem(), outcome if bought else None).billed(bill)
        source = tables.report_name(data, flags)
        shown = attrs.evolve(model.fitted_, costs=costs)
        evaluation_page(shown, measured, source, bought, edit).write(flags.report)
