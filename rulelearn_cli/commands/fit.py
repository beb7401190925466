"""rulelearn fit"""

from typing import Annotated

from typer import Option

from rulelearn_cli.arguments import options
from rulelearn_cli.arguments.reading import Reader, with_reader


@with_reader
def fit(
    data: options.OptionalData = None,
    target: options.Target = None,
    domain: options.Domain = None,
    costs: options.ErrorCosts = None,
    test_costs: options.TestCosts = None,
    delays: options.Delays = False,
    policy: Annotated[str, Option(metavar="NAME|FILE.py:NAME", help="How to learn.")] = "auto",
    settings: options.Settings = None,
    ignore: Annotated[list[str] | None, Option(metavar="COL", help="Leave a column out.")] = None,
    start: options.Start = None,
    hierarchies: options.Hierarchies = None,
    min_accuracy: options.MinAccuracy = None,
    max_cost: options.MaxCost = None,
    max_rate: Annotated[
        list[str] | None,
        Option(metavar="TRUE:PREDICTED=RATE", help="Certify a cap on an error, as fraud:pay=1%."),
    ] = None,
    confidence: Annotated[
        str | None, Option(metavar="LEVEL", help="Of the caps; 0.95 unless given.")
    ] = None,
    rate_of: Annotated[
        str | None,
        Option(
            metavar="class|all", help="Cap a share of the true class (default) or of all cases."
        ),
    ] = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    output: options.Output = None,
    report: options.Report = None,
    as_json: options.Json = False,
    *,
    reader: Reader,
) -> None:
    """Learn a model from a table, print it, and save it with -o."""
    from policies import PolicyClassifier
    from rulelearn_cli.arguments import inputs
    from rulelearn_cli.arguments.aims import aimed, spreading
    from rulelearn_cli.arguments.caps import cap_parameters
    from rulelearn_cli.arguments.plugins import load_policy
    from rulelearn_cli.arguments.starting import fit_from
    from rulelearn_cli.output import note, say, say_json, showing_progress
    from rulelearn_cli.report import writing as reports
    from rulelearn_cli.views import models as views

    inputs.keep_inputs(output, data, costs, test_costs, start, hierarchies)
    reports.check(report, output, data, costs, test_costs, start, hierarchies)
    chosen = aimed(load_policy(policy, settings), min_accuracy, max_cost)
    table = inputs.training_set(data, target, domain, reader, costs, test_costs, delays, ignore)
    model = PolicyClassifier(
        chosen,
        table.costs,
        types={name: kind for name, kind in reader.kinds().items() if name in table.X.columns},
        ignore=[inputs.column(table.X, name, table.name) for name in ignore or ()],
        random_state=seed,
        **cap_parameters(table, max_rate, confidence, rate_of),
    )
    with spreading(chosen, jobs, scheduler), showing_progress("fitting"):
        fit_from(model, table, start, hierarchies)
    inputs.warn_of_row_numbers(model.fitted_, table.X)
    if output:
        model.save(output)
    if as_json:
        say_json(views.model_data(model.fitted_))
    else:
        say(*views.model_lines(model.fitted_))
    if output:
        note(f"saved {output}")
    if report:
        reports.fit(report, model.fitted_, table, reports.named(table.name, reader))
