"""From the flags of `compare`, which may name several tables, to the flags of each table."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rulelearn.base import InputError, listing, warn
from rulelearn.io.cells.labels import match_names
from rulelearn.io.cells.markers import named_column
from rulelearn.io.options import Options
from rulelearn.io.table import load
from rulelearn_cli.arguments import tables
from rulelearn_cli.flags import CompareFlags


def each_table(flags: CompareFlags) -> list[CompareFlags]:
    """The flags as if each table had been named alone: the DATA files, and then the domains."""
    files, domains = flags.sources or [], flags.domains or []
    if not files and (flags.targets or not domains):
        raise InputError("give DATA with --target COL, or --domain NAME; several of each will do")
    if files.count("-") > 1:
        raise InputError("standard input holds one table; name files for the others")
    count = len(files) + len(domains)
    columns: dict[str, Sequence[str | None]] = {
        "data": [*files, *[None] * len(domains)],
        "domain": [*[None] * len(files), *domains],
        "target": _dealt(flags.targets, "--target", len(files), len(files)) + [None] * len(domains),
    }
    owners = len(files) or count
    costs = {
        "costs": map(_file, _dealt(flags.cost_files, "--costs", owners, count)),
        "test_costs": map(_file, _dealt(flags.price_files, "--test-costs", owners, count)),
    }
    rows = zip(*columns.values(), *costs.values(), strict=True)
    found = [_changed(flags, **dict(zip([*columns, *costs], row, strict=True))) for row in rows]
    has_names = flags.ignore or flags.types or any(map(named_column, flags.missing or ()))
    return _with_own_columns(found, flags) if count > 1 and has_names else found


def _changed(flags: CompareFlags, **changes: Any) -> CompareFlags:
    return CompareFlags(**vars(flags) | changes)


def _dealt(given: Sequence[str] | None, flag: str, owners: int, count: int) -> list[str | None]:
    """A value for each of `count` tables. A single value goes to each of the first `owners`."""
    values: list[str | None] = list(given or ())
    if count == 1 and len(values) > 1:
        warn(f"there is one table but {len(values)} of {flag}; only the last is used")
        return values[-1:]
    if len(values) not in (0, 1, owners, count):
        none = "; none stands for no file" if flag != "--target" else ""
        raise InputError(
            f"there are {owners} tables but {len(values)} of {flag}; give one for all of them, or "
            f"one for each in the same order{none}"
        )
    values *= owners if len(values) == 1 else 1
    return values + [None] * (count - len(values))


def _file(name: str | None) -> Path | None:
    absent = name is None or (name.casefold() == "none" and not Path(name).exists())
    return None if absent else Path(str(name))


def _with_own_columns(found: list[CompareFlags], flags: CompareFlags) -> list[CompareFlags]:
    """A flag that names a column holds for the tables that have it. One at least must."""
    ignore, types = flags.ignore or [], tables.column_types(flags)
    markers = {marker: named_column(marker) for marker in flags.missing or ()}
    wanted = [*ignore, *types, *filter(None, markers.values())]
    held = [
        _columns_among(wanted, _changed(one, ignore=None, types=None, missing=None))
        for one in found
    ]
    if nowhere := [name for name in wanted if not any(name in names for names in held)]:
        raise InputError(f"no table has a column {listing(nowhere)}")
    return [
        _changed(
            one,
            missing=[marker for marker, name in markers.items() if name in (None, *names)],
            ignore=[name for name in ignore if name in names],
            types=[f"{name}={kind}" for name, kind in types.items() if name in names],
        )
        for one, names in zip(found, held, strict=True)
    ]


def _columns_among(wanted: list[str], flags: CompareFlags) -> list[str]:
    if flags.data is None:
        names = list(tables.training_set(flags).X.columns)
    elif Path(flags.data).is_file() or Path(flags.data).is_dir():
        names = load(flags.data, Options(**tables.reading_options(flags))).names
    else:
        return wanted  # a pipe cannot be read twice
    return [name for name in wanted if match_names([name], names)]
