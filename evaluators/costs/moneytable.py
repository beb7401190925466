"""A small table of labels and amounts, in which every fault is named by its line."""

import difflib
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import attrs
import numpy as np

from rulelearn.base import InputError, listing, warn
from rulelearn.io.cells.arrays import as_strings
from rulelearn.io.cells.labels import name_key, tidy
from rulelearn.io.cells.numbers import UNIT, is_number, parse_number
from rulelearn.io.layout.raw import Cells
from rulelearn.io.options import OptionNeededError, Options
from rulelearn.io.sources import Origin
from rulelearn.io.table import UntypedTable, load

_AMOUNTS = ("cost", "discounted_cost", "plus")
_PROSE = re.compile(r"\b(note|comment|remark|description|reason|explanation|why)s?$")
_OPTIONS = ("format", "separator", "encoding", "header_row", "sheet", "decimal")


def _bare(name: str) -> str:
    """A column's name without a unit or a remark: `Cost ($)` and `cost_usd` are `cost`."""
    words = name_key(re.sub(r"[(\[].*[)\]]|[?:]", "", name)).split()
    if len(words) > 1 and UNIT.fullmatch(words[-1].upper()):
        words = words[: -2 if words[-2] == "in" else -1]
    return " ".join(words)


@contextmanager
def _remedies_in_the_file() -> Iterator[None]:
    """The reading flags are for the data, so a message about money must not point to them."""
    try:
        yield
    except OptionNeededError as error:
        raise InputError(error.in_file) from error


@attrs.frozen(eq=False)
class MoneyTable:
    """`roles` maps each recognised column's standard name to its position."""

    table: UntypedTable
    options: Options
    roles: dict[str, int]
    synonyms: Mapping[str, Sequence[str]]

    @classmethod
    def read(
        cls, source: Origin, synonyms: Mapping[str, Sequence[str]], options: Mapping[str, Any]
    ) -> "MoneyTable":
        """Of several columns that fit a role, the one with the earliest synonym takes it."""
        if unknown := sorted(options.keys() - set(_OPTIONS)):
            raise InputError(
                f"a cost file has no option {listing(unknown)}, only {listing(_OPTIONS)}"
            )
        checked = Options(**options)
        with _remedies_in_the_file():
            table = load(source, checked, [name for names in synonyms.values() for name in names])
        bare = [_bare(name) for name in table.names]
        found = {role: [bare.index(n) for n in synonyms[role] if n in bare] for role in synonyms}
        return cls(table, checked, {role: at[0] for role, at in found.items() if at}, synonyms)

    def __len__(self) -> int:
        return len(self.table.cells)

    def require(self, needed: Sequence[str], example: str) -> None:
        """Refuse a missing or doubled column or a split amount, and warn of a misspelt column."""
        name, names = self.table.raw.name, self.table.names
        if absent := [role for role in needed if role not in self.roles]:
            raise InputError(
                f"{name} has no column {listing(absent)}, only {listing(filter(None, names))}; "
                f"start it with the header {example}"
            )
        self.check_unsplit([at for role, at in self.roles.items() if role in _AMOUNTS])
        taken = {_bare(names[at]): names[at] for at in self.roles.values()}
        spare = {role.replace("_", " ") for role in self.synonyms if role not in self.roles}
        for at, text in enumerate(self.table.raw.header):
            if at in self.roles.values():
                continue
            if _bare(text) in taken:
                raise InputError(f"{name} has both {taken[_bare(text)]!r} and {text!r}; keep one")
            for close in difflib.get_close_matches(_bare(text), spare, n=1, cutoff=0.65):
                warn(
                    f"{name}: column {text!r} is not used; did you mean {close.replace(' ', '_')}?"
                )

    def check_unsplit(self, amounts: Sequence[int]) -> None:
        """An unquoted 5,000 or 12,50 is two cells, and the row fits if no note follows."""
        commas = len(self.table.names) - 1 if self.table.raw.separator == "," else 0
        for at in (at for at in amounts if at < commas):
            after = as_strings(self.table.cells.columns[at + 1])
            # Where a number may well follow, only a leading zero gives the split away.
            may_follow = at + 1 in amounts or at + 1 == self.roles.get("group")
            may_follow |= len(self) > 1 and all(map(is_number, self.column(at + 1)))
            rest = r"0[0-9]{2}" if may_follow else r"[0-9]{3}"
            if _PROSE.search(_bare(self.table.names[at + 1])):
                rest = r"[0-9]{1,3}"
            split = re.compile(rf"[^0-9.]*[1-9][0-9]{{0,2}},{rest}(\.[0-9]+)?\)?")
            for row, (left, right) in enumerate(zip(self.column(at), after, strict=True)):
                if split.fullmatch(f"{left},{right}"):
                    whole = f"{left}{'.' * (len(right) < 3)}{right}"
                    raise self.error(
                        row,
                        f"the comma in {left},{right} parts two cells; write {whole}, or if "
                        f"they are two, put a space after the comma",
                    )

    def column(self, at: int | None) -> list[str]:
        cells = [""] * len(self) if at is None else as_strings(self.table.cells.columns[at])
        return list(map(tidy, cells))

    def texts(self, role: str) -> list[str]:
        """The cells of a column, all empty if the file lacks it."""
        return self.column(self.roles.get(role))

    def error(self, row: int, message: object) -> InputError:
        return InputError(f"{self.table.place(row)}: {message}")

    def amounts(self, columns: Mapping[str, Sequence[str]]) -> list[list[float | None]]:
        """Named columns of text as numbers, read together since they share a decimal mark."""
        units: set[str] = set()
        for name, cells in columns.items():
            for row, text in enumerate(cells):
                if text and not is_number(text):
                    raise self.error(row, f"{text!r} in column {name!r} is not a number; fix it")
                units |= {parse_number(text).unit} - {"", "%"}
                if len(units) > 1:
                    raise self.error(row, f"amounts are in {listing(sorted(units))}; use one unit")
        has_comma = any("," in cell for cells in columns.values() for cell in cells)
        typed = self.table.raw.decimal_point and not has_comma
        pointed = set(range(len(columns))) if typed else set()
        raw = attrs.evolve(self.table.raw, kinds={}, decimal_point=pointed)
        arrays = [np.array(cells, dtype=object) for cells in columns.values()]
        numbers = UntypedTable(raw, list(columns), Cells(self.table.cells.lines, arrays))
        options = attrs.evolve(self.options, types=dict.fromkeys(columns, "numeric"))
        with _remedies_in_the_file():
            frame = numbers.typed(options).astype(float)
        return [[None if np.isnan(v) else v for v in frame[name].tolist()] for name in columns]
