"""Where jobs run: on this machine's cores, or with `cluster.py` on a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any, ClassVar, Protocol

from foldwise.desktop.tournament.crew import Crew, Job
from foldwise.jobs.tournament.contest import Lack
from foldwise.learners.learner import Prediction

# Windows lets Ctrl-C through only between waits, and a cluster may have grown meanwhile.
_SECONDS_TO_WAIT = 1.0


class JobPool(Protocol):
    shares_disk: ClassVar[bool]

    def room(self) -> int:
        """How many jobs it should hold at once."""

    def submit(self, job: Job) -> Any:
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

    def submit(self, job: Job) -> Any:
        return self.executor.submit(self.crew.attend, job)

    def answer(self, future: Any) -> Prediction | Lack:
        answer: Prediction | Lack = future.result()
        return answer


@contextmanager
def local_pool(workers: int, threads: int) -> Iterator[JobPool]:
    crew = Crew(threads)
    with ThreadPoolExecutor(workers) as executor:
        try:
            yield LocalPool(workers, crew, executor)
        finally:
            crew.dismiss()


def run_jobs(pool: JobPool, jobs: Iterable[Job], finished: Callable[[str, Prediction | Lack], None]) -> None:
    """Jobs are drawn only as there is room, so few tables are held as parcels at once."""
    waiting = iter(jobs)
    running: dict[str, Any] = {}
    done: SimpleQueue[str] = SimpleQueue()
    while True:
        for job in islice(waiting, max(pool.room() - len(running), 0)):
            running[job.key] = future = pool.submit(job)
            future.add_done_callback(lambda _, key=job.key: done.put(key))
        if not running:
            return
        try:
            key = done.get(timeout=_SECONDS_TO_WAIT)
        except Empty:
            continue
        finished(key, pool.answer(running.pop(key)))
