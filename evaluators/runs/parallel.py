"""Independent tasks on one shared table: in this process, on local cores, or on a Dask cluster."""

import pickle
import uuid
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import ExitStack, contextmanager
from numbers import Integral
from typing import Any

import attrs
import cloudpickle
import joblib
import numpy as np

from rulelearn import InputError
from rulelearn.base import progress

Work = Callable[[Any, Any], Any]
_CONNECT_SECONDS = 10
_MOST_LOSSES = 3
_opened: dict[str, Any] = {}  # in a worker: the latest parcel's contents, by its token


@attrs.define(eq=False)
class Workers:
    """Runs `work(shared, task)` for each task. Get one from `workers`."""

    shared: Any
    backend: Any = None
    n_jobs: int = 1
    _sent: "tuple[_Parcel, Any] | None" = None  # and the backend whose workers hold it

    @property
    def serial(self) -> bool:
        return self.backend is None

    def finished(self, work: Work, tasks: Iterable[Any]) -> Iterator[tuple[int, Any]]:
        """Each task's position and result, as soon as it is ready. Lost tasks are run again."""
        if self.serial:
            for place, task in enumerate(tasks):
                yield place, work(self.shared, task)
            return
        # Tasks travel as bytes: Dask would store a large object on one worker, to be lost with it.
        waiting = {place: _packed((work, task)) for place, task in enumerate(tasks)}
        losses = 0
        while waiting:
            try:
                for place, result in self._dispatched(waiting):
                    del waiting[place]
                    yield place, pickle.loads(result)
            except (BrokenExecutor, CancelledError) as error:
                self._sent, losses = None, losses + 1
                if losses == _MOST_LOSSES:
                    raise InputError(
                        f"the workers were lost {losses} times, from a crash in a policy or too "
                        f"little memory; try fewer jobs, or one ({type(error).__name__})"
                    ) from error

    def _dispatched(self, tasks: dict[int, bytes]) -> Iterator[tuple[int, bytes]]:
        parcel, backend = self._sent = self._sent or self._send()
        run = joblib.Parallel(
            self.n_jobs, backend=backend, batch_size=1, return_as="generator_unordered"
        )
        return run([joblib.delayed(_call)(parcel, *task) for task in tasks.items()])

    def _send(self) -> "tuple[_Parcel, Any]":
        parcel = _Parcel(uuid.uuid4().hex, np.frombuffer(_packed(self.shared), dtype=np.uint8))
        if not hasattr(self.backend, "client"):
            return parcel, self.backend
        from evaluators.runs.cluster import holding

        return parcel, holding(self.backend.client, parcel)

    def map(self, work: Work, tasks: Iterable[Any]) -> list[Any]:
        """The results in the order of the tasks."""
        results = dict(self.finished(work, tasks))
        return [results[place] for place in range(len(results))]


@contextmanager
def workers(shared: Any, *, n_jobs: int | None = None, scheduler: Any = None) -> Iterator[Workers]:
    """Workers that each receive `shared` once, however many tasks they run in the block.

    `n_jobs` counts local processes, and -1 is one per core. `scheduler` is a Dask address or
    client. With neither, `joblib.parallel_config` decides, and by default the work is serial.

    >>> with workers(10) as pool:
    ...     pool.map(pow, [1, 2, 3])
    [10, 100, 1000]
    """
    with running_on(n_jobs, scheduler):
        backend, configured = joblib.parallel.get_active_backend()
        clustered = hasattr(backend, "client")
        count = configured or (-1 if clustered else 1)
        serial = count == 1 or (not clustered and joblib.effective_n_jobs(count) == 1)
        yield Workers(shared) if serial else Workers(shared, backend, count)


@contextmanager
def running_on(n_jobs: int | None = None, scheduler: Any = None) -> Iterator[None]:
    """Make these the default for all the work in the block that names none of its own."""
    check_jobs(n_jobs)
    if n_jobs is not None and scheduler is not None:
        raise InputError("a cluster uses all its workers; give jobs or a scheduler, not both")
    with ExitStack() as stack:
        if scheduler is not None:
            client = stack.enter_context(_connected(scheduler))
            stack.enter_context(joblib.parallel_config("dask", n_jobs=-1, client=client))
        elif n_jobs is not None:
            stack.enter_context(joblib.parallel_config(n_jobs=n_jobs))
        yield


def check_jobs(n_jobs: Any) -> None:
    whole = isinstance(n_jobs, Integral) and not isinstance(n_jobs, bool)
    if n_jobs is not None and not (whole and n_jobs != 0):
        raise InputError(f"jobs must be a whole number from 1, or -1 for all cores, not {n_jobs!r}")


@contextmanager
def _connected(scheduler: Any) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError(
            "a scheduler needs Dask: install rulelearn-policies with its extra [dask]"
        ) from error
    if isinstance(scheduler, Client):
        yield scheduler
        return
    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(
            f"cannot reach a Dask scheduler at {scheduler!r} ({error}); "
            "give the address that it printed, such as tcp://127.0.0.1:8786"
        ) from error
    with client:
        yield client


@attrs.frozen(eq=False)
class _Parcel:
    """The shared object, pickled. As an array, joblib maps it from one file when it is large."""

    token: str
    data: np.ndarray = attrs.field(repr=False)

    def contents(self) -> Any:
        try:
            return _opened[self.token]
        except KeyError:
            _opened.clear()
            contents = _opened[self.token] = pickle.loads(self.data.data)
            return contents


def _packed(value: Any) -> bytes:
    try:
        return cloudpickle.dumps(value)
    except (TypeError, pickle.PicklingError) as error:
        raise InputError(f"this work cannot be sent to workers ({error}); use one job") from error


def _call(parcel: _Parcel, place: int, task: bytes) -> tuple[int, bytes]:
    work, argument = pickle.loads(task)
    with joblib.parallel_config("sequential", n_jobs=1), progress.listening(None):
        return place, _packed(work(parcel.contents(), argument))
