"""The project's error and warnings, and the wording that their messages share."""

import difflib
import warnings
from collections.abc import Iterable


class InputError(ValueError):
    """Bad data, costs, options or files. The message names the cause and the remedy."""


class InputWarning(UserWarning):
    """The work went on, but the input is probably not what its author meant."""


class UnseenValueWarning(InputWarning):
    """A `column` has values that the training rows did not have."""

    def __init__(self, message: str, column: str = "") -> None:
        super().__init__(message)
        self.column = column


class AbsentClassWarning(InputWarning):
    """The costs name a class that no row has."""


def warn(message: str | InputWarning) -> None:
    warnings.warn(message, InputWarning, stacklevel=3)


def listing(items: Iterable[object], most: int = 8) -> str:
    """Quote the first few items, and count the rest.

    >>> listing("abc", most=2)
    "'a', 'b' and 1 more"
    """
    quoted = [repr(item) for item in items]
    rest = f" and {len(quoted) - most} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def suggest(name: object, choices: Iterable[object]) -> str:
    """The end of a message about an unknown name: its nearest match, or else the choices.

    >>> suggest("oder", ["odor", "habitat"])
    'did you mean odor?'
    """
    options = list(choices)
    folded = {str(choice).casefold(): str(choice) for choice in options}
    close = difflib.get_close_matches(str(name).casefold(), folded, n=1)
    if close:
        return f"did you mean {folded[close[0]]}?"
    return f"choose from {listing(options, most=16)}" if options else "there is none to choose"
