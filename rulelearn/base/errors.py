"""The project's error and warnings, and the wording that their messages share."""

import difflib
import warnings
from collections.abc import Iterable

from rulelearn.base.escaping import printable_lines


class InputError(ValueError):
    """Bad data, costs, options or files. The message names the cause and the remedy.

    Examples
    --------
    >>> from rulelearn import Bias
    >>> try:
    ...     Bias(beam_width=0)
    ... except InputError as error:
    ...     print(error)
    beam_width must be a whole number of at least 1, not 0
    """

    def __str__(self) -> str:
        return printable_lines(super().__str__())


class InputWarning(UserWarning):
    """The work went on, but the input is probably not what its author meant.

    Examples
    --------
    >>> import warnings
    >>> from rulelearn import encode
    >>> with warnings.catch_warnings(record=True, action="always") as caught:
    ...     cases = encode([[f"id-{n}", n % 2] for n in range(30)])
    >>> caught[0].category.__name__, cases.schema.ignored
    ('InputWarning', ('x0',))
    """

    def __str__(self) -> str:
        return printable_lines(super().__str__())


class UnseenValueWarning(InputWarning):
    """A `column` has values that the training rows did not have."""

    def __init__(self, message: str, column: str = "") -> None:
        super().__init__(message)
        self.column = column


class AbsentClassWarning(InputWarning):
    """The costs name a class that no row has."""


def warn(message: str | InputWarning) -> None:
    """Issue an `InputWarning`. Commands print it as one line, and `compare` passes it on.

    Parameters
    ----------
    message
        What looks wrong, and what to do about it; or the warning itself.

    Examples
    --------
    >>> import warnings
    >>> with warnings.catch_warnings(record=True, action="always") as caught:
    ...     warn("few cases of 'bad'")
    >>> print(caught[0].message)
    few cases of 'bad'
    """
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
