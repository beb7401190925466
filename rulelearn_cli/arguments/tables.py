"""From flags to a table and its costs, and warnings about its columns."""

import re
import shlex
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import attrs
import pandas as pd

from domains import Domain
from domains.catalogue import named
from evaluators import Costs, Per
from policies.model.fitted import Fitted
from rulelearn import InputError, read_table
from rulelearn.base import listing, suggest, warn
from rulelearn.data.frames import name_of
from rulelearn.data.inspection import numbers_rows
from rulelearn.io.cells.labels import locate_name, match_names, name_key
from rulelearn.io.roles import Roles
from rulelearn_cli.flags import READING, Flags

# A column, its kind and any levels. The first and the last may hold a = of their own.
_TYPE = re.compile(r"(?si)^(.*?)=(\s*(?:ordinal|ordered)\s*(?=:)|[^=]*$)(.*)")
_CELLS = 500_000  # read at a time, which bounds the memory whatever the table's length


def chunk_rows(fitted: Fitted) -> int:
    """How many rows a command that streams reads at a time."""
    return max(_CELLS // max(len(fitted.columns), 10), 100)


def column_types(flags: Flags) -> dict[str, str]:
    """The `--type` flags as {column: kind}."""
    for pair in flags.types or ():
        if "=" not in pair:
            raise InputError(f"--type takes COL=TYPE, such as zip=categorical; got {pair!r}")
    parts = (_TYPE.findall(pair)[0] for pair in flags.types or ())
    return {column.strip(): kind.strip().lower() + levels for column, kind, levels in parts}


def reading_options(flags: Flags, unused: Iterable[str] = ()) -> dict[str, Any]:
    """The options of `read_table`. `unused` columns stay text, so that none stops the reading."""
    given = {name: getattr(flags, name) for name in READING.split()}
    types = dict.fromkeys(unused, "categorical") | column_types(flags)
    return given | {"types": types, "missing": flags.missing or ()}


def column_options(table: Domain, flags: Flags) -> dict[str, Any]:
    """The `types` and `ignore` options for fitting on a table, and any group or time column."""
    named = {option: getattr(flags, option) for option in ("group_column", "time_column")}
    names = [*table.X.columns, *filter(None, [name_of(table.y)])]
    types = {
        names[locate_name(name, names, f"{table.name} has no column {name!r}")]: kind
        for name, kind in column_types(flags).items()
    }
    return {
        **{option: name for option, name in named.items() if name is not None},
        "types": {name: kind for name, kind in types.items() if name in table.X},
        "ignore": [column(table.X, name, table.name) for name in flags.ignore or ()],
    }


def file_name(source: str) -> str:
    return "standard input" if source == "-" else Path(source).name


def with_sheet(name: str, flags: Flags) -> str:
    return name if flags.sheet is None else f"{name} (sheet {flags.sheet})"


def report_name(source: str, flags: Flags) -> str:
    """A table's name for a report. It has no folder, since a report is sent to others."""
    return with_sheet(file_name(source), flags) if flags.data else source


def column(frame: pd.DataFrame, name: str, source: str) -> str:
    """The column that a user means, whatever its case and spacing."""
    return frame.columns[locate_name(name, frame.columns, f"{source} has no column {name!r}")]


def split_target(
    frame: pd.DataFrame, target: str | None, source: str
) -> tuple[pd.DataFrame, pd.Series]:
    declared = Roles.of(frame).target
    if (target := target or declared) is None:
        hint = suggest("", frame.columns)
        raise InputError(f"say which column of {source} holds the class with --target; {hint}")
    target = column(frame, target, source)
    if len(frame) == 0:
        raise InputError(f"{source} has a header but no rows")
    gaps = frame[target].isna().to_numpy()
    if target == declared and 0 < gaps.sum() < len(gaps):  # as C5.0 does
        warn(f"{source}: the class is unknown in {gaps.sum():,} of the rows, which are left out")
        frame = frame[~gaps].reset_index(drop=True)
    elif gaps.any():
        raise InputError(
            f"{source}: the target {target!r} is empty in {gaps.sum()} of {len(gaps)} rows, first "
            f"in data row {gaps.argmax() + 1}; fill it in or remove those rows"
        )
    return frame.drop(columns=target), frame[target]


def empty_columns(frame: pd.DataFrame, names: Iterable[str]) -> list[str]:
    return [name for name in names if name in frame and frame[name].isna().all()]


def warn_of_empty(names: Sequence[str], rows: int, source: str) -> None:
    """Warn of tested columns that are wholly blank, as a failed export or lookup leaves them."""
    if names and rows >= 20:
        warn(f"{source} has nothing but gaps in {listing(names)}, which the model tests")


def warn_of_row_numbers(fitted: Fitted, X: pd.DataFrame) -> None:
    for name in fitted.needed:
        if name in X and numbers_rows(X[name]):
            warn(
                f"the model tests {name!r}, which looks like a row number or an identifier; "
                f"if it is one, fit again with --ignore {shlex.quote(name)}"
            )


def merged_costs(base: Costs, flags: Flags) -> Costs:
    """`base`, with the error costs or test prices replaced if the user gave a file of them."""
    errors, tests = flags.costs, flags.test_costs
    given = Costs.read(errors, tests=tests)
    return Costs(
        (given if errors else base).errors,
        tests=(given if tests else base).tests,
        delays=flags.delays or (base.delays and not tests),
    )


def respelled(costs: Costs, columns: Sequence[str]) -> Costs:
    """The costs with columns named as the table names them: `unit_price` as `Unit price`."""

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


def _warn_of_no_file(flags: Flags) -> None:
    """Reading options have no effect on a domain, which is a table already."""
    names = [name for name in READING.split() if name != "types"]
    if given := [name for name in names if getattr(flags, name) not in (None, [])]:
        options = ", ".join(f"--{name.replace('_', '-')}" for name in given)
        warn(f"a domain is not read from a file, so it is not changed by {options}")


def training_set(flags: Flags) -> Domain:
    """A domain, bundled or from a file, or the user's table, with the costs in force."""
    data, target, domain, ignore = flags.data, flags.target, flags.domain, flags.ignore or ()
    if data is not None and domain is None:
        in_force = merged_costs(Costs(), flags)
        # Weights, and columns that costs are per, are read as numbers even if they are ignored.
        amounts = {name_key(cost.column) for *_, cost in in_force.errors if isinstance(cost, Per)}
        amounts |= {name_key(flags.weight_column)} if flags.weight_column else set()
        # Groups are names, so 007 is not 7. Times are read as dates or numbers in any case.
        amounts |= {name_key(flags.time_column)} if flags.time_column else set()
        texts = [*ignore, *filter(None, [flags.group_column])]
        unused = [name for name in texts if name_key(name) not in amounts]
        frame = read_table(data, **reading_options(flags, unused))
        found = Domain(data, *split_target(frame, target, data), in_force, "")
        if found.y.name in (column(frame, name, data) for name in ignore):
            raise InputError(
                f"{found.y.name!r} is the target, so it cannot be ignored; leave out --ignore"
            )
    elif domain is not None and data is None and target is None:
        found = named(domain)
        _warn_of_no_file(flags)
        in_force = merged_costs(found.costs, flags)
    else:
        raise InputError("give either DATA with --target COL, or --domain NAME")
    return attrs.evolve(found, costs=respelled(in_force, list(found.X.columns)))
