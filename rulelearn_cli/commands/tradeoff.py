"""rulelearn tradeoff"""

from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from rulelearn_cli.arguments import options, resampling
from rulelearn_cli.arguments.reading import Reader, with_reader


@with_reader
def tradeoff(
    data: options.OptionalData = None,
    target: options.Target = None,
    domain: options.Domain = None,
    costs: options.ErrorCosts = None,
    test_costs: options.TestCosts = None,
    delays: options.Delays = False,
    policy: Annotated[
        list[str] | None, Option(metavar="NAME|FILE.py:NAME", help="How to learn.  [default: auto]")
    ] = None,
    settings: options.Settings = None,
    weight: Annotated[
        list[float] | None,
        Option(metavar="A", help="A weight on accuracy, with cost at 1; repeat.  [default: seven]"),
    ] = None,
    point: Annotated[int | None, Option(metavar="N", min=1, help="Fit this point's model.")] = None,
    min_accuracy: options.MinAccuracy = None,
    max_cost: options.MaxCost = None,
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
        Path | None, Option("-o", "--output", metavar="FILE", help="Save the chosen model.")
    ] = None,
    report: options.Report = None,
    as_json: options.Json = False,
    *,
    reader: Reader,
) -> None:
    """Show what accuracy costs, and fit the model at a chosen point."""
    import evaluators
    from rulelearn import InputError
    from rulelearn_cli.arguments import bench, inputs
    from rulelearn_cli.arguments.aims import least_accuracy
    from rulelearn_cli.arguments.plugins import load_policy
    from rulelearn_cli.arguments.shares import share
    from rulelearn_cli.output import note, say, say_json, showing_progress
    from rulelearn_cli.report import writing as reports
    from rulelearn_cli.views import comparisons as bench_views

    spec, *others = policy or ["auto"]
    if others:
        raise InputError("tradeoff sweeps one policy; give one --policy, or use compare")
    bench.check_outputs(plot, [output, checkpoint, report], [data, costs, test_costs], [spec])
    choose = bench.chooser(
        point, least_accuracy(min_accuracy), max_cost, weight, needed=output is not None
    )
    chosen = load_policy(spec, settings)
    hidden = None if hide is None else share(hide, "--hide")
    table = inputs.training_set(data, target, domain, reader, costs, test_costs, delays, ignore)
    with showing_progress("sweeping"):
        result = evaluators.tradeoff(
            chosen,
            table.X,
            table.y,
            table.costs,
            weights=weight or None,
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
    if not as_json:
        say(*bench_views.frontier_lines(result))
    bench.draw(result, plot)
    try:
        point = choose(result)
    except InputError:  # the sweep is still worth having
        if as_json:
            say_json(bench_views.frontier_data(result))
        if report:
            reports.frontier(report, result, reports.named(table.name, reader))
        raise
    with showing_progress("fitting"):
        model = None if point is None else result.model(point)
    if as_json:
        say_json(bench_views.frontier_data(result, point, model))
    elif model is not None:
        say(*bench_views.point_lines(point, model))
    if output and model is not None:
        model.save(output)
        note(f"saved {output}")
    if report:
        reports.frontier(report, result, reports.named(table.name, reader), point, model)
    if not result.comparison.outcomes:
        raise Exit(1)
