"""The flags that say how to read a table, shared by every command that reads one."""

import functools
import inspect
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

if TYPE_CHECKING:
    import pandas as pd

    from rulelearn.io import Reading


@dataclass(frozen=True)
class Reader:
    """Each field is a flag. None is needed unless a message asks for it."""

    types: Annotated[
        list[str] | None,
        Option("--type", metavar="COL=TYPE", help="categorical, numeric, boolean or date."),
    ] = None
    missing: Annotated[
        list[str] | None, Option(metavar="TEXT", help="Another marker of a gap, such as -999.")
    ] = None
    format: Annotated[
        str | None, Option(metavar="NAME", help="csv, excel, parquet, arff, c45 or turney.")
    ] = None
    separator: Annotated[
        str | None, Option(metavar="CHARACTER", help="Between cells, such as ';' or tab.")
    ] = None
    encoding: Annotated[str | None, Option(metavar="NAME", help="Such as cp1250.")] = None
    header_row: Annotated[
        int | None, Option(metavar="LINE", help="Where the column names are; 0 for none.")
    ] = None
    sheet: Annotated[
        str | None, Option(metavar="NAME", help="A workbook's sheet, by name or number.")
    ] = None
    decimal: Annotated[str | None, Option(metavar="MARK", help="The decimal mark: . or ,")] = None
    day_first: Annotated[
        bool | None, Option("--day-first/--month-first", help="How to read 01/02/2024.")
    ] = None
    keep_case: Annotated[
        bool | None, Option("--keep-case/--merge-case", help="Whether a and A stay apart.")
    ] = None

    def kinds(self) -> dict[str, str]:
        from rulelearn import InputError

        for pair in self.types or ():
            if "=" not in pair:
                raise InputError(f"--type takes COL=TYPE, such as zip=categorical; got {pair!r}")
        parts = (pair.rpartition("=") for pair in self.types or ())
        return {column.strip(): kind.strip().lower() for column, _, kind in parts}

    def options(self) -> dict[str, Any]:
        """The keyword arguments for `read_table` and `read_chunks`."""
        return asdict(self) | {"types": self.kinds(), "missing": self.missing or ()}

    def table(
        self, source: str, reading: "Reading | None" = None, *, unused: Iterable[str] = ()
    ) -> "pd.DataFrame":
        """`unused` columns are kept as text, so that nothing in them can stop the reading."""
        from rulelearn import read_table

        options = self.options()
        options["types"] = dict.fromkeys(unused, "categorical") | self.kinds()
        return read_table(source, reading=reading, **options)


def with_reader(command: Callable[..., None]) -> Callable[..., None]:
    """Replace a command's keyword-only `reader` parameter with the flags of `Reader`."""
    signature = inspect.signature(command)
    own = [parameter for name, parameter in signature.parameters.items() if name != "reader"]
    flags = [
        parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for parameter in inspect.signature(Reader).parameters.values()
    ]

    @functools.wraps(command)
    def run(**options: Any) -> None:
        reader = Reader(**{flag.name: options.pop(flag.name) for flag in flags})
        command(reader=reader, **options)

    run.__signature__ = signature.replace(parameters=own + flags)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in own + flags}
    return run
