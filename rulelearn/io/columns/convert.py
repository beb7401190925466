"""From cells to a typed frame, with a record of how each column was read."""

from collections.abc import Collection, Iterable, Sequence

import attrs
import pandas as pd

from rulelearn.base import InputError
from rulelearn.io.cells.arrays import as_strings
from rulelearn.io.cells.labels import locate_name, match_names, tidy
from rulelearn.io.cells.markers import column_marker, markers_by_column, named_column
from rulelearn.io.cells.ordinal import in_order, stated_levels
from rulelearn.io.columns.conventions import ParsedColumn, file_convention
from rulelearn.io.columns.reader import ColumnReader
from rulelearn.io.layout.raw import Cells, RawTable
from rulelearn.io.options import Options
from rulelearn.io.reading import KINDS, REVISION, ColumnReading, Reading, attach
from rulelearn.io.roles import Roles


class Converter:
    """Types the columns of one table. What a batch of rows settles holds for the later ones."""

    def __init__(self, table: RawTable, names: Sequence[str], options: Options) -> None:
        self.table, self.names = table, names
        self.revision = options.reading.revision if options.reading else REVISION
        before = {column.name: column for column in (options.reading or Reading()).columns}
        renamed = {now: old for old, now in match_names(before, list(filter(None, names))).items()}
        positions = {renamed.get(name, name): at for at, name in enumerate(names) if name}
        types = {n: options.types[key] for key, n in self._find(options.types, positions).items()}
        stated = {name: stated_levels(name, kind) for name, kind in types.items()}
        self.levels = {name: levels for name, levels in stated.items() if levels is not None}
        self.earlier = set(before)
        for name, levels in self.levels.items():
            types[name] = "categorical"
            if levels and name not in before:
                before[name] = ColumnReading(name, "categorical", spellings=levels)
        ignored = set(self._find(options.ignore, positions).values())
        markers = markers_by_column(options.missing, names)
        self.unplaced = [one for one in options.missing if not column_marker(one, names)]
        self.readers = [
            ColumnReader(name, at, table, options, before.get(name), types.get(name), markers[at])
            for name, at in positions.items()
            if name not in ignored
        ]
        if not self.readers:
            raise InputError(f"{table.name} has no column left to read; keep at least one")

    def _find(self, wanted: Iterable[str], names: Collection[str]) -> dict[str, str]:
        known, source = list(names), self.table.name
        return {n: known[locate_name(n, known, f"{source} has no column {n!r}")] for n in wanted}

    def _check_markers(self, cells: Cells) -> None:
        """`agee=-9` is a slip in a column's name, unless some cell holds just that."""
        for marker in self.unplaced:
            if (name := named_column(marker)) and not (
                isinstance(marker, str) and any(marker in as_strings(c) for c in cells.columns)
            ):
                self._find([name], list(filter(None, self.names)))
        self.unplaced = []

    def _roles(self) -> Roles:
        """The table's roles, for the columns as they are now named."""
        roles, now = self.table.roles, {self.table.header[r.position]: r.name for r in self.readers}
        target, weights = (
            now.get(name) if name else None for name in (roles.target, roles.weights)
        )
        unused = tuple(now[name] for name in roles.unused if name in now)
        return attrs.evolve(roles, target=target, weights=weights, unused=unused)

    def _ordered(self, reader: ColumnReader, values: object) -> object:
        """Categories in the order that `types` states, or else that a first file declares."""
        name, declared = reader.name, self.table.levels.get(reader.position, ())
        if name in self.levels:
            return in_order(values, self.levels[name] or declared, name)
        if not declared or reader.given_kind or name in self.earlier:
            return values
        return in_order(values, tuple(dict.fromkeys(filter(None, map(tidy, declared)))), name)

    def report(self) -> None:
        """Give the warnings that count over all the rows."""
        for reader in self.readers:
            reader.report()

    def convert(self, cells: Cells, start: int = 0, *, last: bool = True) -> pd.DataFrame:
        """The frame of these rows, indexed from `start`. If more may follow, `report` after them.

        Every column is parsed first, since one may show how to read `1.234` in another.
        """
        self._check_markers(cells)
        parsed = [reader.parse(cells) for reader in self.readers]
        shown = [reader.shown for reader in self.readers if reader.shown]
        agreed = {kind: file_convention([s for s in shown if s.kind == kind]) for kind in KINDS}
        arrays = {
            reader.name: reader.finish(column, *agreed[column.parsed.kind])
            if isinstance(column, ParsedColumn)
            else column
            for reader, column in zip(self.readers, parsed, strict=True)
        }
        arrays = {r.name: self._ordered(r, arrays[r.name]) for r in self.readers}
        if last:
            self.report()
        frame = pd.DataFrame(arrays, index=pd.RangeIndex(start, start + len(cells)), copy=False)
        self._roles().attach(frame)
        readings = tuple(reader.reading for reader in self.readers if reader.reading)
        return attach(
            frame, Reading(readings, self.table.encoding, self.revision), self.table.notes
        )
