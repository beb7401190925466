"""Running tasks on a Dask cluster. Dask is optional, so this is imported only for a cluster."""

import traceback
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, nullcontext, suppress
from typing import Any

from distributed import Client, Future, as_completed, get_worker, worker_client

from rulelearn import InputError

_CONNECT_SECONDS, _WAIT_SECONDS = 10, 30


def connected(scheduler: Any) -> Any:
    """A context manager that gives a client. A client that the caller gave stays open."""
    if isinstance(scheduler, Client):
        return nullcontext(scheduler)
    try:
        return Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(
            f"cannot reach a Dask scheduler at {scheduler!r} ({error}); "
            "give the address that it printed, such as tcp://127.0.0.1:8786"
        ) from error


def stored(client: Client, value: Any) -> Future:
    """A reference to `value` on the cluster. Each worker fetches it once, when first needed.

    It is the result of a task, which the scheduler can make again. Data sent with
    `Client.scatter` would be lost with the workers that hold it.
    """
    try:
        client.wait_for_workers(1, timeout=_WAIT_SECONDS)
    except TimeoutError as error:
        raise InputError(
            f"the Dask cluster has had no worker for {_WAIT_SECONDS} seconds; start one"
        ) from error
    except (OSError, RuntimeError) as error:
        raise InputError(f"the Dask scheduler has gone away ({error}); start it again") from error
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        return client.submit(lambda same: same, value, pure=False)


def results(client: Client, function: Callable[..., Any], calls: Iterable[Any]) -> Iterator[Any]:
    """`function(*call)` for each call, as they finish. Stopping early drops the rest."""
    with ExitStack() as stack:
        with suppress(ValueError):  # raised unless this is itself a Dask task
            get_worker()
            stack.enter_context(worker_client())  # frees this worker's thread while it waits
        futures = [client.submit(_caught, function, *call, pure=False) for call in calls]
        for future in futures:
            stack.callback(future.release)
        for future in as_completed(futures, loop=client.loop):
            if future.status == "error":
                raise InputError(
                    "the cluster gave up on a task: check that its workers have this release and "
                    "enough memory, and that the policy runs with one job "
                    f"({type(future.exception()).__name__})"
                )
            try:
                result = future.result()
            except OSError as error:  # a broken connection counts as a lost worker
                raise BrokenExecutor from error
            if isinstance(result, Exception):
                raise result
            yield result


def _caught(function: Callable[..., Any], *arguments: Any) -> Any:
    """The function's result or its exception, so that only the cluster's own faults fail a task."""
    try:
        return function(*arguments)
    except Exception as error:
        error.add_note(traceback.format_exc())
        return error
