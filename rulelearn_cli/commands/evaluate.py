"""rulelearn evaluate"""

from typing import Any

import attrs
import pandas as pd

from evaluators import Outcome
from evaluators.audit.table import Audit
from evaluators.buying import Buying
from policies import PolicyClassifier
from policies.model.billing import EVALUATING, billed_outcome
from policies.model.fitted import Fitted
from policies.model.inputs import labelled
from rulelearn import InputError, read_table
from rulelearn.io.cells.labels import find_name
from rulelearn_cli.arguments import tables, weights
from rulelearn_cli.arguments.outputs import check_outputs
from rulelearn_cli.arguments.rates import share
from rulelearn_cli.flags import EvaluateFlags
from rulelearn_cli.output import answer, save, say
from rulelearn_cli.report.model import evaluation_page
from rulelearn_cli.report.money import Measured
from rulelearn_cli.views.edits import Change, RuleEdit
from rulelearn_cli.views.evaluations import Evaluation


def run(flags: EvaluateFlags) -> None:
    data, hide, budget, batch = flags.data, flags.hide, flags.budget, flags.batch
    if flags.output and not flags.rules:
        raise InputError("-o saves edited rules as a model, so it needs --rules FILE")
    if flags.max_groups is not None and flags.by is None:
        raise InputError("--max-groups limits the groups of a column, so it needs --by COL")
    check_outputs(flags)
    original = PolicyClassifier.load(flags.model)
    fitted = original.fitted_
    frame = _read(fitted, flags)
    X, y = tables.split_target(frame, flags.target or fitted.target, data)
    by = None if flags.by is None else frame[tables.column(frame, flags.by, data)]
    weighing = weights.measuring_options(X, y, flags, data)
    costs = tables.respelled(tables.merged_costs(fitted.costs, flags), list(X.columns))
    buys = hide is not None or budget is not None or batch or flags.test_costs or flags.delays
    if not (buys or flags.rules):
        tables.warn_of_empty(tables.empty_columns(X, fitted.needed), len(X), data)
    rate = 1.0 if hide is None else share(hide, "--hide")
    terms: dict[str, Any] = {"hide": rate, "budget": budget, "batch": batch}

    def measure(model: PolicyClassifier) -> tuple[Outcome, Buying | None]:
        if not buys:
            return model.evaluate(X, y, costs=costs, **weighing), None
        seed = flags.seed
        buying = model.evaluate_buying(X, y, **terms, costs=costs, random_state=seed, **weighing)
        return buying.model, buying

    model = original.with_rules(flags.rules, X, y, **weighing) if flags.rules else original
    outcome, buying = measure(model)
    problem = labelled(fitted, X, y, costs=costs, **weighing)
    before = measure(original)[0] if flags.rules else None
    bill, billed, edit = None, None, None
    if fitted.priced and not buys:
        bill, billed = billed_outcome(
            model.model_, problem, *fitted.terms, EVALUATING, fitted.model
        )
    if before:
        was = (
            billed
            and billed_outcome(fitted.model, problem, *fitted.terms, EVALUATING, model.model_)[1]
        )
        with_tests = Change(was, billed) if was and billed else None
        edit = RuleEdit.of(fitted, model.fitted_, problem, Change(before, outcome), with_tests)
    found = Evaluation(
        outcome=outcome,
        buying=buying,
        terms=terms,
        seed=flags.seed,
        bill=bill,
        billed=billed,
        edit=edit,
        audit=None if by is None else Audit.of(outcome, by, flags.max_groups, before),
        certificate=fitted.certificate,
        limits=fitted.limits,
        sampling=problem.sampling,
        notes=weights.unweighted_notes(fitted, problem),
    )
    save(flags.output, model.save)
    if flags.as_json:
        answer(flags, found.as_dict(tables.with_sheet(data, flags)), [])
    else:
        say(*found.lines(tables.with_sheet(data, flags)))
    if flags.report:
        bought = outcome if buying else None
        measured = Measured.on(model.fitted_, problem, bought).billed(bill, billed)
        shown = attrs.evolve(model.fitted_, costs=costs)
        evaluation_page(shown, measured, tables.report_name(data, flags), found).write(flags.report)


def _read(fitted: Fitted, flags: EvaluateFlags) -> pd.DataFrame:
    """A column that was left out of fitting was read as text. To group by it, its kind matters."""
    reading, ignored = fitted.file_reading, fitted.schema.ignored
    if flags.by is not None and (place := find_name(flags.by, ignored)) is not None:
        unread = (ignored[place], "categorical")
        reading = reading.restrict(c.name for c in reading.columns if (c.name, c.kind) != unread)
    return read_table(flags.data, reading=reading, **tables.reading_options(flags))
