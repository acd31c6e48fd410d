"""Where errands run: on this machine's cores, or with `cluster.py` on a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any, ClassVar, Protocol

from foldwise.desktop.tournament.crew import Crew, Errand
from foldwise.jobs.tournament.contest import Lack
from foldwise.learners.learner import Prediction

# Windows lets Ctrl-C through only between waits, and a cluster may have grown meanwhile.
_SECONDS_TO_WAIT = 1.0


class WorkerPool(Protocol):
    shares_disk: ClassVar[bool]

    def room(self) -> int:
        """How many errands it should hold at once."""

    def submit(self, errand: Errand) -> Any:
        """A future."""

    def answer(self, future: Any) -> Prediction | Lack: ...


@dataclass(frozen=True)
class LocalPool:
    shares_disk: ClassVar[bool] = True
    workers: int
    crew: Crew
    executor: ThreadPoolExecutor

    def room(self) -> int:
        return 2 * self.workers

    def submit(self, errand: Errand) -> Any:
        return self.executor.submit(self.crew.attend, errand)

    def answer(self, future: Any) -> Prediction | Lack:
        answer: Prediction | Lack = future.result()
        return answer


@contextmanager
def local_pool(workers: int, threads: int) -> Iterator[WorkerPool]:
    crew = Crew(threads)
    with ThreadPoolExecutor(workers) as executor:
        try:
            yield LocalPool(workers, crew, executor)
        finally:
            crew.dismiss()


def run_errands(
    pool: WorkerPool, errands: Iterable[Errand], finished: Callable[[str, Prediction | Lack], None]
) -> None:
    """Errands are drawn only as there is room, so few tables are held as parcels at once."""
    waiting = iter(errands)
    running: dict[str, Any] = {}
    done: SimpleQueue[str] = SimpleQueue()
    while True:
        for errand in islice(waiting, max(pool.room() - len(running), 0)):
            running[errand.key] = future = pool.submit(errand)
            future.add_done_callback(lambda _, key=errand.key: done.put(key))
        if not running:
            return
        try:
            key = done.get(timeout=_SECONDS_TO_WAIT)
        except Empty:
            continue
        finished(key, pool.answer(running.pop(key)))
