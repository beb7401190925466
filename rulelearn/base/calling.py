"""Calling a user's function with the extra arguments that it asks for by name."""

import inspect
from collections.abc import Callable
from typing import Any


def asked_for(function: Callable[..., Any], given: int) -> set[str]:
    """The parameters after the first `given` that have no default, or None for one.

    A parameter with any other default is the function's own business, and is left alone.
    """
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):  # some functions written in C have no signature
        return set()
    return {
        one.name
        for place, one in enumerate(parameters)
        if one.kind is one.KEYWORD_ONLY
        or (one.kind is one.POSITIONAL_OR_KEYWORD and place >= given)
        if one.default is one.empty or one.default is None
    }


def call(function: Callable[..., Any], *arguments: Any, **offered: Any) -> Any:
    """Call with the `arguments`, and with those of the `offered` that the function names."""
    names = asked_for(function, len(arguments))
    return function(*arguments, **{name: offered[name] for name in offered if name in names})
