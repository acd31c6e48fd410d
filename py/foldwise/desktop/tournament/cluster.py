"""Errands on a Dask cluster. Everything reaches its workers through the scheduler, and nothing by disk.

A Dask worker hands each errand to a process of its own, as a local run does. So the numbers are the same, an
entrant that crashes takes no worker of the cluster with it, and a run that is stopped stops at once.
"""

import secrets
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, ClassVar

from foldwise.desktop.terminal import warn
from foldwise.desktop.tournament.crew import Crew, Errand, Parcel
from foldwise.desktop.tournament.imports import foldwise_digest
from foldwise.desktop.tournament.pools import WorkerPool
from foldwise.desktop.tournament.worker import reason_of
from foldwise.errors import InputError, UnavailableError
from foldwise.jobs.tournament.contest import Lack
from foldwise.learners.learner import Prediction
from foldwise.wording import mention

_SECONDS_TO_CONNECT = 10
_SAME_INSTALL = "Install this version of Foldwise, with its dask extra, on the scheduler and on every worker."

_crews: dict[str, Crew] = {}
"""In a Dask worker, the processes of each run."""


@dataclass
class DaskPool:
    shares_disk: ClassVar[bool] = False
    client: Any
    threads: int
    run: str = field(default_factory=lambda: secrets.token_hex(8))
    _parcels: dict[str, tuple[str, Any]] = field(default_factory=dict)
    _is_waiting: bool = False

    def room(self) -> int:
        with _as_unavailable():
            threads = sum(self.client.nthreads().values())
        if not threads and not self._is_waiting:
            warn("The cluster has no workers. Waiting for one to join.")
        self._is_waiting = not threads
        return max(2 * int(threads), 1)

    def submit(self, errand: Errand) -> Any:
        with _as_unavailable():
            parts = errand.key, self._shared(errand.table), self._shared(errand.recipe), errand.rows
            return self._submit(_attend, self.run, foldwise_digest(), self.threads, *parts)

    def answer(self, future: Any) -> Prediction | Lack:
        with _as_unavailable():
            try:
                answer: Prediction | Lack = future.result()
            except require_dask().KilledWorker:
                return Lack("Every Dask worker that took it died.")
        return answer

    def _shared(self, parcel: Parcel) -> Any:
        """As a task, which the scheduler can run again. Scattered data dies with its workers."""
        digest, future = self._parcels.get(parcel.slot, (None, None))
        if digest != parcel.digest:
            future = self._submit(Parcel, parcel.slot, parcel.digest, parcel.data)
            self._parcels[parcel.slot] = parcel.digest, future
        return future

    def _submit(self, *call: Any) -> Any:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self.client.submit(*call, pure=False)


def require_dask() -> Any:
    try:
        return import_module("distributed")
    except ImportError:
        raise UnavailableError(
            f'{mention("scheduler")} needs Dask. Install it with pip install "dask[distributed]", '
            f"or leave out {mention('scheduler')} to use this machine's cores."
        ) from None


@contextmanager
def dask_pool(scheduler: Any, threads: int) -> Iterator[WorkerPool]:
    """`scheduler` is an address, or a `distributed.Client`, which is left open."""
    with ExitStack() as stack:
        is_client = isinstance(scheduler, require_dask().Client)
        pool = DaskPool(scheduler if is_client else stack.enter_context(_connect(scheduler)), threads)
        with _as_unavailable():
            pool.client.run(_require_same_code, foldwise_digest())
        try:
            yield pool
        finally:
            with suppress(Exception):
                pool.client.run(_dismiss, pool.run, on_error="ignore")


def _connect(address: object) -> Any:
    try:
        if not isinstance(address, str) or not address.strip():
            raise ValueError(address)
        return require_dask().Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except ValueError:
        raise InputError(
            f"{mention('scheduler')} takes an address such as tcp://127.0.0.1:8786, not {address!r}."
        ) from None
    except (OSError, TypeError, RuntimeError) as error:
        raise UnavailableError(
            f"No Dask scheduler answers at {address} ({reason_of(error)}). Check the address, or start one "
            "with `dask scheduler`."
        ) from None


@contextmanager
def _as_unavailable() -> Iterator[None]:
    """An entrant's failures are answers, so whatever is raised is the cluster's."""
    try:
        yield
    except UnavailableError:
        raise
    except ImportError as error:
        raise UnavailableError(f"The cluster cannot run the tournament: {error}. {_SAME_INSTALL}") from error
    except Exception as error:
        raise UnavailableError(
            f"The cluster failed ({reason_of(error)}). Check that its scheduler runs and has Foldwise "
            "installed. Finished results are kept."
        ) from error


def _require_same_code(digest: str) -> None:
    if digest != foldwise_digest():
        raise UnavailableError(f"A worker of the cluster has another version of Foldwise. {_SAME_INSTALL}")


def _attend(run: str, digest: str, threads: int, *parts: Any) -> Prediction | Lack:
    _require_same_code(digest)
    return _crews.setdefault(run, Crew(threads)).attend(Errand(*parts))


def _dismiss(run: str) -> None:
    """The crew stays listed, to turn away the errands that are still queued."""
    _crews.setdefault(run, Crew(1)).dismiss()
