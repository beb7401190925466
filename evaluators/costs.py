"""What each mistake and each test costs, as the user states it."""

from collections.abc import Iterable, Mapping
from typing import Any

import attrs

from evaluators.prices import Price, money, price_list
from rulelearn import checks
from rulelearn.errors import InputError
from rulelearn.values import Label, as_text, plain

ANY = "*"
_finite = checks.require(checks.is_number, "a number")


@attrs.frozen
class Per:
    """A cost that differs by row: `rate` times the row's value in `column`, `plus` a fixed part."""

    column: str
    rate: float = attrs.field(default=1.0, converter=money, validator=_finite)
    plus: float = attrs.field(default=0.0, converter=money, validator=_finite)


Entry = tuple[Label, Label, float | Per]


def _entries(given: Mapping[Any, Any] | Iterable[Entry] | None) -> tuple[Entry, ...]:
    if given is None:
        return ((ANY, ANY, 1.0),)
    shape = "errors takes {(true, predicted): cost}; to read a file, use Costs.read"
    rows: Any = given
    if isinstance(given, Mapping):
        rows = [(*pair, cost) if isinstance(pair, tuple) else () for pair, cost in given.items()]
    if not isinstance(rows, list | tuple):
        raise InputError(shape)
    entries: dict[tuple[str, str], Entry] = {}
    for row in rows:
        if not isinstance(row, list | tuple) or len(row) != 3:
            raise InputError(shape)
        true, predicted, cost = entry = plain(row[0]), plain(row[1]), money(row[2])
        if not (checks.is_number(cost) or isinstance(cost, Per)):
            raise InputError(
                f"the cost of calling {true!r} {predicted!r} is not a number: {cost!r}"
            )
        if entries.setdefault((as_text(true), as_text(predicted)), entry) is not entry:
            raise InputError(f"the cost of calling {true!r} {predicted!r} is repeated; keep one")
    return tuple(entries[pair] for pair in sorted(entries))


@attrs.frozen
class Costs:
    """Error costs by (true, predicted) label, and test prices by attribute.

    "*" stands for any label, and a row that names the label wins. A right prediction costs 0
    unless a row names that pair. A prediction may be an action that is no class, and a negative
    cost is a benefit. Without `errors`, every error costs 1. `delays` turns on delay accounting.

    >>> costs = Costs({("bad", "ok"): 10, ("ok", "bad"): 1, ("*", "refer"): 0.5}, tests={"x": 2})
    >>> costs.tests[0].cost
    2.0
    """

    errors: tuple[Entry, ...] = attrs.field(default=None, converter=_entries)
    tests: tuple[Price, ...] = attrs.field(default=None, converter=price_list, kw_only=True)
    delays: bool = attrs.field(default=False, validator=checks.flag, kw_only=True)

    def __attrs_post_init__(self) -> None:
        if self.delays and not any(price.delayed for price in self.tests):
            raise InputError("delay accounting is on, but no test price is marked as delayed")

    @classmethod
    def read(
        cls, errors: Any = None, *, tests: Any = None, delays: bool = False, **options: Any
    ) -> "Costs":
        """From a cost file, a price file, or both.

        `options` are `truth` for a cost grid, and those of `read_table`, which apply to both.
        """
        from evaluators.costfiles import read_errors, read_prices

        if errors is None and "truth" in options:
            raise InputError("truth says how to read a grid of error costs, but none is given")
        shared = {name: value for name, value in options.items() if name != "truth"}
        return cls(
            None if errors is None else read_errors(errors, **options),
            tests=None if tests is None else read_prices(tests, **shared),
            delays=delays,
        )
