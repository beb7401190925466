"""Collecting the warnings of one task, even while other threads run theirs."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from rulelearn import InputWarning

_lock = threading.Lock()
_collectors: dict[int, list[list[InputWarning]]] = {}  # by thread, the innermost last
_hook = ExitStack()


@contextmanager
def collecting() -> Iterator[list[InputWarning]]:
    """This thread's warnings, which are not shown.

    `warnings.catch_warnings` changes the whole process, so the threads share one use of it.
    """
    messages: list[InputWarning] = []
    thread = threading.get_ident()
    with _lock:
        if not _collectors:
            _divert()
        _collectors.setdefault(thread, []).append(messages)
    try:
        yield messages
    finally:
        with _lock:
            _collectors[thread].pop()
            if not _collectors[thread]:
                del _collectors[thread]
            if not _collectors:
                _hook.close()


def _divert() -> None:
    _hook.enter_context(warnings.catch_warnings())
    warnings.simplefilter("always", InputWarning)
    show = warnings.showwarning

    def collect(message: Warning | str, *details: Any, **options: Any) -> None:
        if stack := _collectors.get(threading.get_ident()):
            ours = message if isinstance(message, InputWarning) else InputWarning(str(message))
            stack[-1].append(ours)
        else:
            show(message, *details, **options)

    warnings.showwarning = collect
