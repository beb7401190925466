"""rulelearn compare"""

from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from rulelearn_cli.arguments import options, resampling
from rulelearn_cli.arguments.reading import Reader, with_reader


@with_reader
def compare(
    data: options.OptionalData = None,
    target: options.Target = None,
    domain: options.Domain = None,
    policy: Annotated[
        list[str] | None,
        Option(metavar="NAME|FILE.py:NAME", help="A policy or a scikit-learn classifier; repeat."),
    ] = None,
    settings: options.Settings = None,
    costs: options.ErrorCosts = None,
    test_costs: options.TestCosts = None,
    delays: options.Delays = False,
    ignore: resampling.Ignore = None,
    folds: resampling.Folds = None,
    repeats: resampling.Repeats = None,
    train_size: resampling.TrainSize = None,
    test_size: resampling.TestSize = None,
    hide: resampling.Hide = None,
    budget: options.Budget = None,
    batch: options.Batch = False,
    seed: options.Seed = 0,
    checkpoint: resampling.Checkpoint = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    plot: resampling.Plot = None,
    output: Annotated[
        Path | None, Option("-o", "--output", metavar="FILE", help="Write every run as CSV.")
    ] = None,
    report: options.Report = None,
    as_json: options.Json = False,
    *,
    reader: Reader,
) -> None:
    """Measure policies on identical splits, with intervals and paired tests."""
    import evaluators
    from rulelearn.base import replacing
    from rulelearn.io import write_csv
    from rulelearn_cli.arguments import bench, inputs
    from rulelearn_cli.arguments.shares import share
    from rulelearn_cli.output import note, say, say_json, showing_progress
    from rulelearn_cli.report import writing as reports
    from rulelearn_cli.views import comparisons as bench_views

    bench.check_outputs(plot, [output, checkpoint, report], [data, costs, test_costs], policy or ())
    entrants = bench.entrants(policy or (), settings or ())
    hidden = None if hide is None else share(hide, "--hide")
    table = inputs.training_set(data, target, domain, reader, costs, test_costs, delays, ignore)
    with showing_progress("comparing"):
        result = evaluators.compare(
            entrants,
            table.X,
            table.y,
            table.costs,
            **bench.columns(table, reader, ignore),
            folds=folds,
            repeats=repeats,
            train_size=train_size,
            test_size=test_size,
            hide=hidden,
            budget=budget,
            batch=batch,
            random_state=seed,
            checkpoint=checkpoint,
            n_jobs=jobs,
            scheduler=scheduler,
        )
    if as_json:
        say_json(bench_views.comparison_data(result))
    else:
        say(*bench_views.comparison_lines(result))
    if output:
        with replacing(output) as file:
            write_csv(result.runs, file)
        note(f"saved {output}")
    bench.draw(result, plot)
    if report:
        reports.comparison(report, result, reports.named(table.name, reader))
    if not result.outcomes:
        raise Exit(1)
