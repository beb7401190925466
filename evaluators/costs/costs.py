"""What each mistake and each test costs, as the user states it."""

from typing import Any

import attrs

from evaluators.costs.errors import Entry, error_list
from evaluators.costs.prices import Price, price_list
from rulelearn.base import InputError, checks


@attrs.frozen
class Costs:
    """What each mistake and each test costs.

    Parameters
    ----------
    errors
        `{(true, predicted): cost}`, where a cost is a number or a `Per`. `"*"` stands for any
        label, and an entry that names the label wins. A right prediction costs 0 unless its pair is
        named. A prediction may be an action that is no class, and a negative cost is a benefit.
        Without `errors`, every error costs 1.
    tests
        `{attribute: price}`, or a list of `Price`. An attribute with no price cannot be bought.
        One whose price depends on the case has several, in order.
    delays
        Whether ordering a delayed test commits to all the tests that may follow it.

    Examples
    --------
    >>> from evaluators import Costs
    >>> errors = {("bad", "ok"): 10, ("ok", "bad"): 1, ("*", "refer"): 0.5}
    >>> Costs(errors, tests={"x-ray": 40}).tests[0].cost
    40.0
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
        """Read a cost file, a price file, or both.

        Parameters
        ----------
        errors
            A path or an open file with the columns `true`, `predicted` and `cost`, or a grid.
        tests
            A path or an open file with the columns `attribute` and `cost`.
        delays
            As for `Costs`.
        **options
            `truth="rows"` or `"columns"` for a grid whose corner cell does not say; and `format`,
            `separator`, `encoding`, `header_row`, `sheet` and `decimal` as for `read_table`, which
            apply to both files.

        Examples
        --------
        >>> import io
        >>> Costs.read(io.StringIO("true,predicted,cost\\nbad,ok,$10\\n")).errors
        (('bad', 'ok', 10.0),)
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
