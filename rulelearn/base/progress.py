"""Progress of long work, reported without knowing who listens."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str], None]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(status: str) -> None:
    listener = _listener.get()
    if listener is not None:
        listener(status)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    """Send the status lines of the work in this block to `listener`; None silences them."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
