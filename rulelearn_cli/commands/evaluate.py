"""rulelearn evaluate"""

import functools
from typing import Annotated, Any

from typer import Option

from rulelearn_cli.arguments import options
from rulelearn_cli.arguments.reading import Reader, with_reader


@with_reader
def evaluate(
    model: options.Model,
    data: options.Data,
    target: options.Target = None,
    costs: options.ErrorCosts = None,
    hide: Annotated[
        str | None,
        Option(
            metavar="RATE",
            help="Hide this share of the priced values, as 0.4 or 40%, for the model to buy. "
            "The other flags about tests imply 100%.",
        ),
    ] = None,
    budget: options.Budget = None,
    batch: options.Batch = False,
    test_costs: options.TestCosts = None,
    delays: options.Delays = False,
    seed: options.Seed = 0,
    rules: options.Rules = None,
    output: options.SavedRules = None,
    report: options.Report = None,
    as_json: options.Json = False,
    *,
    reader: Reader,
) -> None:
    """Measure a model on labelled rows, beside the best constant action."""
    from evaluators import Outcome
    from policies import PolicyClassifier
    from policies.model.inputs import labelled
    from rulelearn_cli.arguments import inputs
    from rulelearn_cli.arguments.shares import share
    from rulelearn_cli.output import note, say, say_json
    from rulelearn_cli.report import writing as reports
    from rulelearn_cli.views import models as views
    from rulelearn_cli.views.advice import buying_lines
    from rulelearn_cli.views.revision import Revision, check_output

    check_output(rules, output, model, data, costs, test_costs)
    reports.check(report, output, model, data, costs, test_costs, rules)
    classifier = PolicyClassifier.load(model)
    fitted = classifier.fitted_
    X, y = inputs.split_target(reader.table(data, fitted.reading), target or fitted.target, data)
    in_force = inputs.merged_costs(fitted.costs, costs, test_costs, delays)
    in_force = inputs.respelled(in_force, list(X.columns))
    buys = hide is not None or budget is not None or batch or test_costs or delays
    if not (buys or rules):
        needed = inputs.tested(fitted)
        inputs.warn_of_empty(inputs.empty_columns(X, needed), len(X), data)
        X = inputs.completed(X, fitted, [*needed, *fitted.matrix(in_force).columns])

    def measured(subject: PolicyClassifier) -> tuple[Outcome, dict[str, Any], list[str]]:
        """The outcome, its figures, and what to say first about the buying."""
        if not buys:
            outcome = subject.evaluate(X, y, costs=in_force)
            return outcome, outcome.as_dict(), []
        rate = 1.0 if hide is None else share(hide, "--hide")
        buying = subject.evaluate_buying(
            X, y, hide=rate, budget=budget, batch=batch, costs=in_force, random_state=seed
        )
        figures = {"hide": rate, "budget": budget, "batch": batch, "seed": seed, **buying.as_dict()}
        return buying.model, figures, [*buying_lines(buying, rate, budget, batch), ""]

    subject = classifier.with_rules(rules, X, y) if rules else classifier
    outcome, figures, bought = measured(subject)
    sheet = "" if reader.sheet is None else f" (sheet {reader.sheet})"
    lines = [*bought, *views.outcome_lines(outcome, data + sheet)]
    edit, problem = None, functools.cache(lambda: labelled(fitted, X, y, costs=in_force))
    if rules:
        edit = Revision.of(classifier, subject, problem(), measured(classifier)[0], outcome)
        figures, lines = figures | edit.as_dict(), edit.around(lines)
    if output:
        subject.save(output)
    if as_json:
        say_json(figures)
    else:
        say(*lines)
    if output:
        note(f"saved {output}")
    if report:
        source = reports.named(data, reader)
        reports.evaluation(report, subject.fitted_, problem(), source, outcome, bought, edit)
