"""How each column of a file was read, kept so that later files are read alike."""

import json
from collections.abc import Iterable

import attrs
import cattrs
import pandas as pd
from attrs.validators import in_

from rulelearn import released
from rulelearn.base import listing
from rulelearn.io.cells.numbers import is_number
from rulelearn.io.cells.units import SECONDS

KINDS = ("categorical", "numeric", "boolean", "date")
REVISION = 2  # of the way that columns are read now
_READING = "rulelearn.reading"
_NOTES = "rulelearn.notes"


@attrs.frozen
class ColumnReading:
    """How one column was read. `decimal` and `first` are None where the file did not show them."""

    name: str
    kind: str = attrs.field(validator=in_(KINDS))
    decimal: str | None = attrs.field(default=None, validator=in_((None, ".", ",")))
    unit: str = ""  # "%", a currency or a unit of measure that stood beside the numbers
    formatted: bool = False  # numbers had thousands marks, brackets or the like
    first: str | None = attrs.field(default=None, validator=in_((None, "day", "month")))
    spellings: tuple[str, ...] = ()
    keep_case: bool = False
    gaps: tuple[str, ...] = ()  # markers besides the empty cell, as declared or found

    @property
    def markers(self) -> tuple[str, ...]:
        """The texts that an export takes for gaps, besides empty text."""
        return ("?", *self.gaps)

    def cleaning(self) -> tuple[str, ...]:
        steps = [f"read as gaps: {listing(self.gaps, most=20)}"] if self.gaps else []
        if self.kind == "categorical":
            case = "" if self.keep_case else "case, "
            steps.append(
                f"spaces around text are removed, and a value that differs from a known one only "
                f"in {case}spacing, a final full stop or a number's padding takes its spelling"
            )
        if self.kind == "boolean":
            steps.append("true and false are read in any case")
        if self.kind == "date":
            order = f", with the {self.first} first in 01/02/2024" if self.first else ""
            steps.append(f"text is read as a date{order}; a time with a zone becomes UTC")
        if self.decimal == ",":
            steps.append("the comma is the decimal mark")
        if self.formatted:
            steps.append("thousands marks are removed; (5) and 5- are negative")
        if self.unit == "%":
            steps.append("percentages are divided by 100, so 12% is 0.12")
        elif self.unit == SECONDS:
            steps.append("durations are read as seconds, so 1:30:00 is 5400")
        elif self.unit:
            steps.append(f"{self.unit!r} is removed from numbers")
            if self.formatted and is_number(nil := f"{self.unit} -"):
                steps.append(f"{nil!r} is 0")
        return tuple(steps)


@released.with_later_fields
@attrs.frozen
class Reading:
    """How the columns of a table were read. A model stores it, to read later files alike.

    Get one from `reading_of`, and pass it to `read_table` as `reading`.

    Parameters
    ----------
    columns : tuple of ColumnReading
        Each column's `name` and `kind`, with its decimal mark, unit, date order, spellings and
        markers of a gap.
    encoding : str, optional
        The encoding to assume for a later file that is not Unicode.
    revision : int
        Which release's way of reading it follows, so that a stored model keeps its answers. In
        revision 1, text in a frame stands as it is, and a float32 0.3 is 0.30000001192.

    Examples
    --------
    >>> import io
    >>> from rulelearn.io import read_table
    >>> reading = reading_of(read_table(io.StringIO("id;paid\\na;2,5\\n")))
    >>> list(read_table(io.StringIO("id;paid\\nb;1.234\\n"), reading=reading)["paid"])
    [1234]
    """

    columns: tuple[ColumnReading, ...] = ()
    encoding: str | None = None
    revision: int = attrs.field(default=1, validator=in_((1, REVISION)), metadata=released.OPTIONAL)

    @property
    def current(self) -> bool:
        """Whether it follows this release's way of reading."""
        return self.revision == REVISION

    def restrict(self, names: Iterable[object]) -> "Reading":
        """The reading of the named columns alone.

        Parameters
        ----------
        names : iterable of str
            The columns to keep. A name that the reading lacks is passed over.

        Returns
        -------
        Reading
            A copy with only those columns, in their old order.

        Examples
        --------
        >>> reading = Reading((ColumnReading("age", "numeric"), ColumnReading("born", "date")))
        >>> [column.name for column in reading.restrict(["born"]).columns]
        ['born']
        """
        kept = set(names)
        return attrs.evolve(self, columns=tuple(c for c in self.columns if c.name in kept))

    def cleaning(self) -> dict[str, tuple[str, ...]]:
        """The changes that are made to cells as they are read, in words.

        Returns
        -------
        dict of str to tuple of str
            The changes for each column that has any.

        Examples
        --------
        >>> Reading((ColumnReading("paid", "numeric", decimal=","),)).cleaning()
        {'paid': ('the comma is the decimal mark',)}
        """
        return {column.name: steps for column in self.columns if (steps := column.cleaning())}


def attach(frame: pd.DataFrame, reading: Reading, notes: Iterable[str] = ()) -> pd.DataFrame:
    """Record the reading in the frame, as JSON, since pandas copies `attrs` in every operation."""
    frame.attrs[_READING] = json.dumps(attrs.asdict(reading))
    frame.attrs[_NOTES] = json.dumps(list(notes))
    return frame


def reading_of(frame: object) -> Reading | None:
    """How `read_table` read a frame.

    Parameters
    ----------
    frame : pandas.DataFrame
        A frame from `read_table` or `read_chunks`, or some of its rows or columns.

    Returns
    -------
    Reading or None
        None for a table from elsewhere. Columns that have since been dropped, renamed or given
        another kind of type are left out.

    Examples
    --------
    >>> import io
    >>> from rulelearn.io import read_table
    >>> [column] = reading_of(read_table(io.StringIO("weight\\n12 kg\\n"))).columns
    >>> column.kind, column.unit
    ('numeric', 'kg')
    """
    if not isinstance(frame, pd.DataFrame) or _READING not in frame.attrs:
        return None
    reading = cattrs.structure(json.loads(frame.attrs[_READING]), Reading)
    if not len(frame):  # without rows, types say nothing
        return reading.restrict(frame.columns)
    kinds = {name: kind_of(dtype) for name, dtype in frame.dtypes.items()}
    return reading.restrict(c.name for c in reading.columns if kinds.get(c.name) == c.kind)


def notes_of(frame: pd.DataFrame) -> tuple[str, ...]:
    """What `read_table` found out about the file as a whole, and what it passed over."""
    return tuple(json.loads(frame.attrs.get(_NOTES, "[]")))


def kind_of(dtype: object) -> str:
    if pd.api.types.is_bool_dtype(dtype) and not isinstance(dtype, pd.CategoricalDtype):
        return "boolean"
    if pd.api.types.is_datetime64_any_dtype(dtype):
        return "date"
    return "numeric" if pd.api.types.is_numeric_dtype(dtype) else "categorical"
