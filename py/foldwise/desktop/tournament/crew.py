"""Worker processes on this machine, each with one errand at a time, so that a crash costs only that errand.

multiprocessing would run the user's script again in every worker, and its pools, like loky's, fail all work
when one process dies.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from typing import BinaryIO, cast

from foldwise.jobs.tournament.contest import Lack
from foldwise.learners.learner import Prediction

SECONDS_TO_LEAVE = 2.0
"""For an idle worker to end by itself, which lets its libraries remove their processes and files."""
_TRIES = 2
_THREAD_LIMITS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "LOKY_MAX_CPU_COUNT",
)


@dataclass(frozen=True)
class Parcel:
    """A pickle that many errands need. A worker keeps the last one for each slot."""

    slot: str
    digest: str
    data: bytes = field(repr=False)


@dataclass(frozen=True)
class Errand:
    key: str
    table: Parcel
    recipe: Parcel
    rows: bytes = field(repr=False)
    """The pickled fields of the fold that differ between splits."""


class Crew:
    """It starts a process whenever a thread brings an errand and none is idle."""

    def __init__(self, threads: int) -> None:
        self._threads = threads
        self._lock = threading.Lock()
        self._everyone: set[_Worker] = set()
        self._idle: list[_Worker] = []
        self._is_dismissed = False

    def attend(self, errand: Errand) -> Prediction | Lack:
        """An errand whose process dies is tried again, since it may have been killed for another's memory."""
        ending = "it was stopped"
        for _ in range(_TRIES):
            if (worker := self._hire()) is None:
                break
            try:
                answer = worker.ask(errand)
            except (OSError, EOFError, ValueError, pickle.UnpicklingError):
                ending = worker.end(patience=SECONDS_TO_LEAVE)
                continue
            self._idle.append(worker)
            return answer
        return Lack(f"Its process crashed twice: {ending}.")

    def dismiss(self) -> None:
        with self._lock:
            self._is_dismissed = True
            idle, everyone = self._idle, self._everyone
            self._idle, self._everyone = [], set()
        for worker in everyone.difference(idle):
            worker.end()
        for worker in idle:
            worker.release()
        for worker in idle:
            worker.end(patience=SECONDS_TO_LEAVE)

    def _hire(self) -> "_Worker | None":
        with self._lock:
            if self._is_dismissed:
                return None
            while self._idle:
                if (worker := self._idle.pop()).is_alive:
                    return worker
                worker.end()
            self._everyone.add(worker := _Worker(self._threads))
            return worker


def kill_group(leader: int) -> None:
    """A worker, and where the system has groups, the processes that its entrant started."""
    with suppress(OSError):
        if sys.platform == "win32":
            os.kill(leader, signal.SIGTERM)
        else:
            os.killpg(leader, signal.SIGKILL)


class _Worker:
    def __init__(self, threads: int) -> None:
        environment = {
            **os.environ,
            **dict.fromkeys(_THREAD_LIMITS, str(threads)),
            # So that it finds the modules beside the user's script.
            "PYTHONPATH": os.pathsep.join(folder or os.curdir for folder in map(str, sys.path)),
        }
        # In a group of its own it does not hear Ctrl-C, to which only the parent should answer.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "foldwise.desktop.tournament.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._requests, self._replies = cast(
            tuple[BinaryIO, BinaryIO], (self._process.stdin, self._process.stdout)
        )
        self._held: dict[str, str] = {}

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, errand: Errand) -> Prediction | Lack:
        parcels = errand.table, errand.recipe
        sent = {
            each.slot: None if self._held.get(each.slot) == each.digest else each.data for each in parcels
        }
        self._held |= {each.slot: each.digest for each in parcels}
        pickle.dump((sent, errand.rows), self._requests)
        self._requests.flush()
        answer: Prediction | Lack = pickle.load(self._replies)
        return answer

    def release(self) -> None:
        with suppress(OSError):
            self._requests.close()

    def end(self, patience: float = 0.0) -> str:
        """Kill it unless it ends within `patience` seconds, and say how it ended."""
        try:
            self._process.wait(patience)
        except subprocess.TimeoutExpired:
            kill_group(self._process.pid)
        status = self._process.wait()
        self.release()
        self._replies.close()
        if status >= 0:
            return f"it ended with status {status}"
        is_killed = -status == getattr(signal, "SIGKILL", None)
        return (
            "it was killed, perhaps for lack of memory"
            if is_killed
            else str(signal.strsignal(-status)).lower()
        )
