"""The flags that say how to read a table, shared by every command that reads one."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

if TYPE_CHECKING:
    import pandas as pd

    from rulelearn.io import Reading


@dataclass(frozen=True)
class Reader:
    """Each field is a flag."""

    types: Annotated[
        list[str] | None,
        Option("--type", metavar="COL=TYPE", help="categorical, numeric, boolean or date."),
    ] = None

    def kinds(self) -> dict[str, str]:
        return dict(pair.rpartition("=")[::2] for pair in self.types or ())

    def options(self) -> dict[str, Any]:
        """The keyword arguments for `read_table` and `read_chunks`."""
        return {"types": self.kinds()}

    def table(self, source: str, reading: "Reading | None" = None) -> "pd.DataFrame":
        from rulelearn.io import read_table

        return read_table(source, reading=reading, **self.options())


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
