"""What each mistake and each test costs, as the user states it."""

from typing import Any

import attrs

from evaluators.costs.errors import Entry, error_list
from evaluators.costs.prices import Price, price_list
from rulelearn.base import InputError, checks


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

    errors: tuple[Entry, ...] = attrs.field(default=None, converter=error_list)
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
        from evaluators.costs.files import read_errors, read_prices

        if errors is None and "truth" in options:
            raise InputError("truth says how to read a grid of error costs, but none is given")
        shared = {name: value for name, value in options.items() if name != "truth"}
        return cls(
            None if errors is None else read_errors(errors, **options),
            tests=None if tests is None else read_prices(tests, **shared),
            delays=delays,
        )
