"""rulelearn study"""

import inspect
import textwrap
from functools import partial
from pathlib import Path
from typing import Any

import attrs

from domains import Domain
from domains.studies import Study, catalogue, run_study
from evaluators.runs.parallel import running_on
from rulelearn import InputError
from rulelearn_cli.arguments import tables
from rulelearn_cli.arguments.outputs import check_outputs, save_plot
from rulelearn_cli.flags import READING, Flags, StudyFlags
from rulelearn_cli.output import TextTable, answer, showing_progress
from rulelearn_cli.report.study import study_page, study_table


def run(flags: StudyFlags) -> None:
    name = flags.name
    reads = any(getattr(flags, option) is not None for option in READING.split())
    own = any([flags.data, flags.target, flags.costs, flags.test_costs, flags.ignore, reads])
    if name is None or flags.script:
        running = [flags.repeats, flags.seed, flags.data_dir, flags.jobs, flags.scheduler]
        if any([own, *running, flags.plots, flags.report, flags.script and flags.as_json]):
            raise InputError("those options are for a run: give a study's NAME, without --script")
        return _show_source(name) if flags.script else _list(flags)
    given: dict[str, Any] = {"seed": flags.seed, "data_dir": flags.data_dir}
    if flags.repeats:
        given["repeats"] = flags.repeats
    catalogue.script(name)  # refuses an unknown name
    if own:
        catalogue.check_takes_table(name)
    if own and flags.data_dir:
        raise InputError("give --data-dir, or your own table and costs, not both")
    if flags.test_costs and name == "dispatch":
        raise InputError("dispatch buys no tests; leave out --test-costs, or run insurance")
    if flags.data is None and (flags.target or reads):
        raise InputError(f"name the table too: rulelearn study {name} DATA --target COL")
    if own:
        given["table"] = _table(flags)
    if flags.plots:
        _make_folder(flags.plots)
    check_outputs(flags)
    with running_on(flags.jobs, flags.scheduler), showing_progress(name):
        result = run_study(name, **given)
    answer(flags, {"study": name, "seed": flags.seed, **result.as_dict()}, _lines(result))
    if flags.plots:
        for key, figure in result.figures.items():
            save_plot(figure, flags.plots / f"{name}-{key}.png")
    if flags.report:
        study_page(result).write(flags.report)


def _list(flags: StudyFlags) -> None:
    studies = {name: catalogue.summary(name) for name in catalogue.NAMES}
    table = TextTable(["study", "what it reruns"], list(studies.items()), "<<")
    answer(flags, {"studies": studies}, table.lines())


def _show_source(name: str | None) -> None:
    if name is None:
        raise InputError("say which study to print: rulelearn study NAME --script")
    print(inspect.getsource(catalogue.script(name)), end="")


def _table(flags: StudyFlags) -> Domain:
    """The user's table; or, without one, the study's simulated table at the user's costs."""
    whole = vars(flags) | {"domain": None if flags.data else flags.name, "ignore": None}
    found = tables.training_set(Flags(**whole))
    unwanted = [tables.column(found.X, column, found.name) for column in flags.ignore or ()]
    tests = [price for price in found.costs.tests if price.attribute not in unwanted]
    X, costs = found.X.drop(columns=unwanted), attrs.evolve(found.costs, tests=tests)
    return attrs.evolve(found, name=tables.file_name(found.name), X=X, costs=costs)


def _lines(result: Study) -> list[str]:
    wrap = partial(textwrap.wrap, width=100, break_on_hyphens=False)
    notes = [line for claim in result.notes for line in wrap(claim, subsequent_indent="  ")]
    return [result.title, "", *study_table(result).lines(), "", *notes, "", *wrap(result.method)]


def _make_folder(folder: Path) -> None:
    """Make the folder for plots before the run, so that no work is lost if that fails."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"--plots takes a folder; cannot make {folder}: {error.strerror}"
        ) from error
