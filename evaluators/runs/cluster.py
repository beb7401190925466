"""joblib's Dask backend, set up so that a worker may be lost. Imported only for a cluster."""

import warnings
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from distributed import Client
from joblib._dask import DaskDistributedBackend

from rulelearn import InputError

_WAIT_SECONDS = 30
_GAVE_UP = (
    "the cluster gave up on a task: check that its workers have this release and enough memory, "
    "and that the policy runs with one job"
)


class _Backend(DaskDistributedBackend):
    def submit(self, func: Any, callback: Callable[[Any], None]) -> Future[Any]:
        """joblib would wait for ever on a task that the scheduler has given up, so report it."""

        def report(done: Future[Any]) -> None:
            if done.exception() is not None:
                callback(InputError(f"{_GAVE_UP} ({type(done.exception()).__name__})"))

        future = super().submit(func, callback)
        future.add_done_callback(report)
        return future


def holding(client: Client, parcel: Any) -> Any:
    """A backend that passes `parcel` by reference: each worker fetches it once, when first needed.

    It is the result of a task, which the scheduler can make again. Scattered data would be lost
    with the workers that hold it.
    """
    try:
        client.wait_for_workers(1, timeout=_WAIT_SECONDS)
    except TimeoutError as error:
        raise InputError(
            f"the Dask cluster has had no worker for {_WAIT_SECONDS} seconds; start one"
        ) from error
    except (OSError, RuntimeError) as error:
        raise InputError(f"the Dask scheduler has gone away ({error}); start it again") from error
    backend = _Backend(client=client)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        backend.data_futures[id(parcel)] = client.submit(_same, parcel, pure=False)
    return backend


def _same(parcel: Any) -> Any:
    return parcel
