"""attrs converters, and validators whose messages name the option and what it takes."""

import math
from collections.abc import Callable, Iterable
from numbers import Integral, Real
from types import SimpleNamespace
from typing import Any

from rulelearn.base.errors import InputError, listing

Validator = Callable[[Any, Any, Any], None]


def is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def is_whole(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def require(test: Callable[[Any], bool], wanted: str, *, optional: bool = False) -> Validator:
    def check(_: Any, field: Any, value: Any) -> None:
        if not (optional and value is None) and not test(value):
            raise InputError(f"{field.name} must be {wanted}, not {value!r}")

    return check


def whole(least: int, *, optional: bool = False) -> Validator:
    wanted = f"a whole number of at least {least}"
    return require(lambda value: is_whole(value) and value >= least, wanted, optional=optional)


def number(least: float, most: float = math.inf, *, optional: bool = False) -> Validator:
    span = f"of at least {least}" if most == math.inf else f"from {least} to {most}"
    return such_that(lambda value: least <= value <= most, f"a number {span}", optional=optional)


def such_that(test: Callable[[Any], bool], wanted: str, *, optional: bool = False) -> Validator:
    """A finite number that passes `test`."""
    return require(lambda value: is_number(value) and test(value), wanted, optional=optional)


def instance(kind: type) -> Validator:
    return require(lambda value: isinstance(value, kind), f"a {kind.__name__}")


def check_whole(name: str, value: Any, least: int) -> None:
    """`whole`, for a function's argument."""
    whole(least)(None, SimpleNamespace(name=name), value)


def one_of(*names: str, function: bool = False, optional: bool = False) -> Validator:
    return require(
        lambda value: value in names or (function and callable(value)),
        f"one of {listing(names)}" + (", or a function" if function else ""),
        optional=optional,
    )


def function(*, optional: bool = False) -> Validator:
    return require(callable, "a function", optional=optional)


flag = require(lambda value: isinstance(value, bool), "true or false")


def as_tuple(items: Iterable[Any]) -> tuple[Any, ...]:
    """`tuple` as a converter that type checkers can follow."""
    return tuple(items)
