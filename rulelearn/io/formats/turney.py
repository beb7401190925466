"""Turney's test prices: .cost, .expense, .group and .delay files, joined into one price table."""

from collections.abc import Collection

from rulelearn.base import InputError, suggest
from rulelearn.io.cells.numbers import plain_numbers
from rulelearn.io.formats.c45 import sibling_text
from rulelearn.io.formats.c45_names import content_lines
from rulelearn.io.layout.raw import Cells, RawTable
from rulelearn.io.options import Options
from rulelearn.io.sources import Source

_FORMS = {
    ".cost": "name: 7.27",
    ".expense": "name: 7.27, 5.17",
    ".group": "name: A.",
    ".delay": "name: immediate.` or `name: delayed.",
}
_HEADER = ["attribute", "cost", "discounted_cost", "group", "delayed"]
_KINDS = ["categorical", "numeric", "numeric", "categorical", "boolean"]

Entries = dict[str, tuple[str, int, list[str]]]  # by test: the file, the line and the values


def is_turney(source: Source) -> bool:
    return source.suffix in _FORMS


def read_turney(source: Source, options: Options, known: Collection[str]) -> RawTable:
    files = {suffix: _entries(source, suffix, options) for suffix in _FORMS}
    prices = files[".expense"] or files[".cost"]
    if not prices:
        raise InputError(f"{source.name} needs prices: a .cost or .expense file of the same name")
    for suffix, entries in files.items():
        for test, (name, line, values) in entries.items():
            if test not in prices:
                hint = suggest(test, prices)
                raise InputError(f"{name}, line {line}: {test!r} has no price; {hint}")
            if suffix == ".cost" and float(values[0]) != float(prices[test][2][0]):
                raise InputError(
                    f"{name}, line {line}: {test!r} costs {values[0]} here, but "
                    f"{prices[test][2][0]} in {prices[test][0]}; make them agree"
                )
    groups = {test: values[0] for test, (_, _, values) in files[".group"].items()}
    delayed = {test for test, entry in files[".delay"].items() if entry[2][0].lower() == "delayed"}
    rows = [
        [test, values[0], values[-1], groups.get(test, ""), str(test in delayed)]
        for test, (_, _, values) in prices.items()
    ]
    cells = Cells.of_rows([line for _, line, _ in prices.values()], rows, len(_HEADER))
    name, kinds = next(iter(prices.values()))[0], dict(enumerate(_KINDS))
    return RawTable(name, list(_HEADER), [cells], kinds=kinds, decimal_point={1, 2})


def _entries(source: Source, suffix: str, options: Options) -> Entries:
    name, text = sibling_text(source, suffix, options) or ("", "")
    entries: Entries = {}
    for at, (number, line) in enumerate(content_lines(text)):
        test, colon, rest = (part.strip() for part in line.rpartition(":"))
        if suffix == ".group" and at == 0 and not colon:
            continue  # the list of groups
        values = [value.strip() for value in rest.removesuffix(".").split(",")]
        if not test or not _is_sound(suffix, values):
            raise InputError(
                f"{name}, line {number}: expected `{_FORMS[suffix]}`, but found {line[:60]!r}"
            )
        if test in entries:
            raise InputError(f"{name}, line {number}: {test!r} is listed twice; keep one line")
        entries[test] = name, number, values
    return entries


def _is_sound(suffix: str, values: list[str]) -> bool:
    if len(values) != (2 if suffix == ".expense" else 1):
        return False
    if suffix == ".delay":
        return values[0].lower() in ("immediate", "delayed")
    return suffix == ".group" or plain_numbers(values) is not None
