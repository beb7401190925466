"""From command-line arguments to a labelled table and its costs."""

import shlex
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

import attrs
import pandas as pd

from domains import Domain, load
from evaluators import Costs, Per
from policies.model.fitted import Fitted
from rulelearn import InputError
from rulelearn.base import find_label, listing, suggest, warn
from rulelearn.data.inspection import numbers_rows
from rulelearn.io.cells.labels import match_names, name_key
from rulelearn_cli.arguments.reading import Reader

# Under such a name, text would be a file that its own program refuses to open.
_NOT_WRITTEN = (".xlsx", ".xls", ".xlsb", ".ods", ".parquet", ".docx", ".pptx", ".gz", ".zip")


def column(frame: pd.DataFrame, name: str, source: str) -> str:
    """The column that a user means, whatever its case."""
    place = find_label(name, list(frame.columns))
    if place is None:
        raise InputError(f"{source} has no column {name!r}; {suggest(name, frame.columns)}")
    return frame.columns[place]


def split_target(
    frame: pd.DataFrame, target: str | None, source: str
) -> tuple[pd.DataFrame, pd.Series]:
    if target is None:
        hint = suggest("", frame.columns)
        raise InputError(f"say which column of {source} holds the class with --target; {hint}")
    target = column(frame, target, source)
    if len(frame) == 0:
        raise InputError(f"{source} has a header but no rows")
    gaps = frame[target].isna().to_numpy()
    if gaps.any():
        raise InputError(
            f"{source}: the target {target!r} is empty in {gaps.sum()} of {len(gaps)} rows, first "
            f"in data row {gaps.argmax() + 1}; fill it in or remove those rows"
        )
    return frame.drop(columns=target), frame[target]


def tested(fitted: Fitted) -> list[str]:
    """The columns that the model's decisions depend on."""
    if fitted.rule_set is None:
        return list(fitted.schema.names)
    names = {test.attribute for rule in fitted.rules().rules for test in rule.conditions}
    return [name for name in fitted.schema.names if name in names]


def completed(frame: pd.DataFrame, fitted: Fitted, needed: Collection[str]) -> pd.DataFrame:
    """With gaps for the absent columns that are not `needed`, since they change no decision."""
    spare = [name for name in fitted.schema.names if name not in frame and name not in needed]
    return frame.reindex(columns=[*frame.columns, *spare]) if spare else frame


def empty_columns(frame: pd.DataFrame, names: Iterable[str]) -> list[str]:
    return [name for name in names if name in frame and frame[name].isna().all()]


def warn_of_empty(names: Sequence[str], rows: int, source: str) -> None:
    """A failed export or lookup leaves a whole column blank, and its rules then never fit."""
    if names and rows >= 20:
        warn(f"{source} has nothing but gaps in {listing(names)}, which the model tests")


def warn_of_row_numbers(fitted: Fitted, X: pd.DataFrame) -> None:
    for name in tested(fitted):
        if name in X and numbers_rows(X[name]):
            warn(
                f"the model tests {name!r}, which looks like a row number or an identifier; "
                f"if it is one, fit again with --ignore {shlex.quote(name)}"
            )


def merged_costs(base: Costs, errors: Path | None, tests: Path | None, delays: bool) -> Costs:
    """`base`, with whichever parts the user gave files for replaced."""
    given = Costs.read(errors, tests=tests)
    return Costs(
        (given if errors else base).errors,
        tests=(given if tests else base).tests,
        delays=delays or (base.delays and not tests),
    )


def respelled(costs: Costs, columns: Sequence[str]) -> Costs:
    """With `unit_price` as `Unit price` if the table has it so, as in any later file."""

    def spell(name: str) -> str:
        return match_names([name], columns).get(name, name)

    errors = [
        (true, action, attrs.evolve(cost, column=spell(cost.column)))
        if isinstance(cost, Per)
        else (true, action, cost)
        for true, action, cost in costs.errors
    ]
    tests = [attrs.evolve(price, attribute=spell(price.attribute)) for price in costs.tests]
    return Costs(errors, tests=tests, delays=costs.delays)


def training_set(
    data: str | None,
    target: str | None,
    domain: str | None,
    reader: Reader,
    costs: Path | None = None,
    tests: Path | None = None,
    delays: bool = False,
    unused: list[str] | None = None,
) -> Domain:
    """A bundled domain or the user's own table, with the costs in force."""
    if target is not None and find_label(target, unused or ()) is not None:
        raise InputError(f"{target!r} is the target, so it cannot be ignored; leave out --ignore")
    if data is not None and domain is None:
        in_force = merged_costs(Costs(), costs, tests, delays)
        # A column that costs are per is read as numbers, even if no rule may test it.
        amounts = {name_key(cost.column) for *_, cost in in_force.errors if isinstance(cost, Per)}
        frame = reader.table(data, unused=[n for n in unused or () if name_key(n) not in amounts])
        found = Domain(data, *split_target(frame, target, data), in_force, "")
    elif domain is not None and data is None and target is None:
        found = load(domain)
        in_force = merged_costs(found.costs, costs, tests, delays)
    else:
        raise InputError("give either DATA with --target COL, or --domain NAME")
    return attrs.evolve(found, costs=respelled(in_force, list(found.X.columns)))


def keep_inputs(output: Path | None, *inputs: str | Path | None) -> None:
    """Refuse, before any work, an output that has no folder or would replace an input."""
    if output is None:
        return
    if not output.absolute().parent.is_dir():
        raise InputError(f"cannot write {output}: there is no folder {output.parent}")
    if output.suffix.lower() in _NOT_WRITTEN:
        raise InputError(
            f"cannot write {output}: rulelearn writes no {output.suffix} files; end a table's name "
            f"with .csv, which a spreadsheet opens, and a report's with .html"
        )
    for source in inputs:
        if source and output.is_file() and Path(source).is_file() and output.samefile(source):
            raise InputError(f"{output} is one of the inputs; choose another name for the output")
