"""rulelearn study"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from rulelearn_cli.arguments import options, resampling
from rulelearn_cli.arguments.reading import Reader, with_reader

if TYPE_CHECKING:
    from domains.studies import Study

_WIDTH = 100  # of wrapped prose


@with_reader
def study(
    name: Annotated[
        str | None, Argument(metavar="NAME", help="The study to run; leave out to list them.")
    ] = None,
    data: Annotated[
        str | None, Argument(metavar="DATA", help="Your own table, for dispatch or insurance.")
    ] = None,
    target: options.Target = None,
    costs: options.ErrorCosts = None,
    test_costs: options.TestCosts = None,
    ignore: resampling.Ignore = None,
    repeats: Annotated[
        int | None, Option(metavar="N", min=1, help="How many times to draw new splits.")
    ] = None,
    seed: options.Seed = 0,
    data_dir: Annotated[
        Path | None, Option(metavar="DIR", help="Read NAME.csv here in place of a built-in set.")
    ] = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    plots: Annotated[
        Path | None, Option(metavar="DIR", help="Save the figures in this folder, as PNG.")
    ] = None,
    script: Annotated[
        bool, Option("--script", help="Print the study's Python source instead of running it.")
    ] = False,
    report: options.Report = None,
    as_json: options.Json = False,
    *,
    reader: Reader,
) -> None:
    """Rerun an experiment of Provost or Yang, with the paper's figures beside ours."""
    from domains.studies import catalogue, run_study
    from evaluators.runs.parallel import running_on
    from rulelearn import InputError
    from rulelearn_cli.output import say, say_json, showing_progress
    from rulelearn_cli.report import writing as reports

    own = any([data, target, costs, test_costs, ignore, reader != Reader()])
    if name is None or script:
        if any([own, repeats, seed, data_dir, jobs, scheduler, plots, report, script and as_json]):
            raise InputError("those options are for a run: give a study's NAME, without --script")
        return _show_source(name) if script else _list(as_json)
    given: dict[str, Any] = {"seed": seed, "data_dir": data_dir}
    if repeats:
        given["repeats"] = repeats
    if not catalogue.takes_table(name) and own:
        raise InputError(f"{name} runs on its paper's data; only dispatch and insurance take yours")
    if own and data_dir:
        raise InputError("give --data-dir, or your own table and costs, not both")
    if test_costs and name == "dispatch":
        raise InputError("dispatch buys no tests; leave out --test-costs, or run insurance")
    if own:
        given["table"] = _table(name, data, target, costs, test_costs, ignore, reader)
    _make_folder(plots)
    reports.check(report, None, data, costs, test_costs)
    with running_on(jobs, scheduler), showing_progress(name):
        result = run_study(name, **given)
    if as_json:
        say_json({"study": name, "seed": seed, **result.as_dict()})
    else:
        say(*_lines(result))
    if plots:
        _save(result, name, plots)
    if report:
        reports.study(report, result)


def _list(as_json: bool) -> None:
    from domains.studies import catalogue
    from rulelearn_cli.output import say, say_json, table

    studies = {name: catalogue.summary(name) for name in catalogue.NAMES}
    if as_json:
        say_json({"studies": studies})
    else:
        say(*table(["study", "what it reruns"], studies.items(), "<<"))


def _show_source(name: str | None) -> None:
    import inspect

    from domains.studies import catalogue
    from rulelearn import InputError

    if name is None:
        raise InputError("say which study to print: rulelearn study NAME --script")
    print(inspect.getsource(catalogue.script(name)), end="")


def _table(
    name: str,
    data: str | None,
    target: str | None,
    costs: Path | None,
    test_costs: Path | None,
    ignore: list[str] | None,
    reader: Reader,
) -> Any:
    """The user's table; or, without one, the study's simulated table at the user's costs."""
    import attrs

    from rulelearn import InputError
    from rulelearn_cli.arguments import inputs

    if data is None and (target or reader != Reader()):
        raise InputError(f"name the table too: rulelearn study {name} DATA --target COL")
    found = inputs.training_set(data, target, None if data else name, reader, costs, test_costs)
    unwanted = [inputs.column(found.X, column, found.name) for column in ignore or ()]
    tests = [price for price in found.costs.tests if price.attribute not in unwanted]
    return attrs.evolve(
        found,
        name="standard input" if data == "-" else Path(found.name).name,
        X=found.X.drop(columns=unwanted),
        costs=attrs.evolve(found.costs, tests=tests),
    )


def _lines(result: "Study") -> list[str]:
    import textwrap

    from rulelearn_cli.output import table

    shown = result.table()
    align = "".join(">" if result.rows[name].dtype.kind in "fiu" else "<" for name in shown)
    lines = [result.title, "", *table(list(shown), shown.to_numpy().tolist(), align), ""]
    for claim in result.notes:
        lines += textwrap.wrap(claim, _WIDTH, subsequent_indent="  ", break_on_hyphens=False)
    return [*lines, "", *textwrap.wrap(result.method, _WIDTH, break_on_hyphens=False)]


def _make_folder(folder: Path | None) -> None:
    """Before the run, so that no work is lost to a folder that cannot be made."""
    from rulelearn import InputError

    try:
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"--plots takes a folder; cannot make {folder}: {error.strerror}"
        ) from error


def _save(result: "Study", name: str, folder: Path) -> None:
    from evaluators.comparison.plots import save
    from rulelearn_cli.output import note

    for key, figure in result.figures.items():
        save(figure, path := folder / f"{name}-{key}.png")
        note(f"saved {path}")
