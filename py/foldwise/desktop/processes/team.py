"""The processes that do a job's chores beside it. They start when it has enough to do, and end with it."""

import os
import sys
import weakref
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from threadpoolctl import threadpool_limits

from foldwise.chores import Backlog, sharing_with
from foldwise.desktop.processes.process import DEATHS, Process

_BYTES_FOR_WORKERS = 1_000_000_000
_BYTES_OF_PYTHON = 50_000_000


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def on_cores(threads: int | None) -> Iterator[None]:
    """Share the chores of the block between this many cores, or all. No process outlives it."""
    with ExitStack() as stack:
        cores = available_cores()
        if threads and threads < cores:
            stack.enter_context(threadpool_limits(threads, "blas"))
        # The executable of a frozen program is that program, and not Python.
        can_start = sys.executable and not getattr(sys, "frozen", False)
        stack.enter_context(sharing_with(_Team(min(threads or cores, cores) - 1 if can_start else 0, stack)))
        yield


class _Team:
    start_seconds = 0.3

    def __init__(self, most: int, stack: ExitStack) -> None:
        self._most, self._stack = most, stack
        self._workers: list[_Worker] = []

    def room(self, bytes_each: int) -> int:
        return min(self._most, _BYTES_FOR_WORKERS // (_BYTES_OF_PYTHON + bytes_each))

    def hire(self, least: int) -> Sequence["_Worker"]:
        while len(self._workers) < min(least, self._most):
            if not self._workers:
                # Idle BLAS threads spin, on the cores that the workers need.
                self._stack.enter_context(threadpool_limits(1, "blas"))
            try:
                self._workers.append(worker := _Worker())
            except OSError:
                self._most = len(self._workers)
            else:
                self._stack.callback(worker.end)
        return self._workers


class _Worker:
    """A process, and the thread that keeps it busy."""

    def __init__(self) -> None:
        self._process = Process("foldwise.desktop.processes.serving", 1, is_quiet=True)
        self._thread = ThreadPoolExecutor(1, "foldwise-worker")
        self._loaded = weakref.WeakSet[Backlog[Any]]()

    def serve(self, backlog: Backlog[Any]) -> None:
        # The system may have no thread to give.
        with suppress(RuntimeError):
            self._thread.submit(self._work, backlog)

    def end(self) -> None:
        self._process.end()
        self._thread.shutdown(cancel_futures=True)

    def _work(self, backlog: Backlog[Any]) -> None:
        with suppress(*DEATHS):
            if backlog.has_more and backlog not in self._loaded:
                self._loaded.clear()
                if not self._process.ask(backlog.parcel):
                    return
                self._loaded.add(backlog)
            while backlog in self._loaded and (at := backlog.claim()) is not None:
                reply = b""
                try:
                    reply = self._process.ask(at)
                finally:
                    backlog.settle(at, reply)
