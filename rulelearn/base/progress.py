"""Progress of long work, reported without knowing who listens."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str], None]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(status: str) -> None:
    """Say how far some long work has got. Commands show the latest line on stderr.

    Parameters
    ----------
    status
        One short line.

    Examples
    --------
    >>> from rulelearn import progress
    >>> with progress.listening(print):
    ...     progress.report("round 3 of 10")
    round 3 of 10
    """
    listener = _listener.get()
    if listener is not None:
        listener(status)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    """Receive the status lines of the work done in a `with` block.

    Parameters
    ----------
    listener
        Called with each line. None silences the block.

    Examples
    --------
    >>> from rulelearn import progress
    >>> with progress.listening(print), progress.listening(None):
    ...     progress.report("nobody hears this")
    """
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
