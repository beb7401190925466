"""joblib's Dask backend, set up so that a worker may be lost. Imported only for a cluster."""

from typing import Any

import joblib
from distributed import Client

from rulelearn.errors import InputError

_WAIT_SECONDS = 30


def holding(client: Client, parcel: Any) -> Any:
    """A backend whose workers all hold `parcel`, so that any of them can redo another's tasks."""
    try:
        client.wait_for_workers(1, timeout=_WAIT_SECONDS)
    except TimeoutError as error:
        raise InputError(
            f"the Dask cluster has had no worker for {_WAIT_SECONDS} seconds; start one"
        ) from error
    with joblib.parallel_config("dask", client=client, scatter=[parcel]):
        return joblib.parallel.get_active_backend()[0]
