"""What each mistake costs, as the user states it."""

from collections.abc import Iterable, Mapping
from typing import Any

import attrs

from evaluators.costs.prices import money
from rulelearn.base import InputError, Label, as_text, checks, plain

ANY = "*"


_finite = checks.require(checks.is_number, "a number")


@attrs.frozen
class Per:
    """A cost that differs by row, such as the amount of a claim.

    Parameters
    ----------
    column
        The numeric column that the cost depends on.
    rate
        What each unit of that column costs.
    plus
        A fixed amount to add.

    Examples
    --------
    >>> import pandas as pd
    >>> from evaluators import Costs, Per, measure
    >>> costs = Costs({("fraud", "ok"): Per("amount", 0.5, plus=20), ("ok", "fraud"): 30})
    >>> claims = pd.DataFrame({"amount": [1000, 50]})
    >>> measure(["fraud", "ok"], ["ok", "ok"], costs, X=claims).total
    520.0
    """

    column: str
    rate: float = attrs.field(default=1.0, converter=money, validator=_finite)
    plus: float = attrs.field(default=0.0, converter=money, validator=_finite)


Entry = tuple[Label, Label, float | Per]


def error_list(given: Mapping[Any, Any] | Iterable[Entry] | None) -> tuple[Entry, ...]:
    if given is None:
        return ((ANY, ANY, 1.0),)
    shape = "errors takes {(true, predicted): cost}; to read a file, use Costs.read"
    rows: Any = given
    if isinstance(given, Mapping):
        rows = [(*pair, cost) if isinstance(pair, tuple) else () for pair, cost in given.items()]
    entries: dict[tuple[str, str], Entry] = {}
    for row in rows if isinstance(rows, list | tuple) else [()]:
        if not isinstance(row, list | tuple) or len(row) != 3:
            raise InputError(shape)
        true, predicted, cost = entry = plain(row[0]), plain(row[1]), money(row[2])
        if not (checks.is_number(cost) or isinstance(cost, Per)):
            raise InputError(
                f"the cost of calling {true!r} {predicted!r} is not a number: {cost!r}"
            )
        if entries.setdefault((as_text(true), as_text(predicted)), entry) is not entry:
            raise InputError(repeated(true, predicted))
    return tuple(entries[pair] for pair in sorted(entries))


def repeated(true: Label, predicted: Label) -> str:
    return f"the cost of calling {true!r} {predicted!r} is repeated; keep one"
