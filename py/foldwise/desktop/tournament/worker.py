"""A worker process. It reads pickled errands from standard input, and answers each on standard output."""

import os
import pickle
import sys
import threading
import time
from contextlib import suppress
from dataclasses import replace
from queue import Empty, SimpleQueue
from typing import Any, BinaryIO

from foldwise.desktop.tournament.crew import SECONDS_TO_LEAVE, kill_group
from foldwise.errors import FoldwiseError
from foldwise.flags import in_flags
from foldwise.jobs.tournament.contest import Lack
from foldwise.learners.learner import Prediction

# On a cluster, nobody dismisses the workers of a run that was killed.
_MOST_IDLE_SECONDS = 300
_LONGEST_REASON = 500


def reason_of(error: BaseException) -> str:
    text = in_flags(error.message) if isinstance(error, FoldwiseError) else f"{type(error).__name__}: {error}"
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_REASON else f"{text[:_LONGEST_REASON]}…"


def serve() -> None:
    requests, replies = _private_streams()
    errands: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, errands), daemon=True).start()
    held: dict[str, Any] = {}
    with suppress(Empty, BrokenPipeError), replies:
        while errand := errands.get(timeout=_MOST_IDLE_SECONDS):
            pickle.dump(_answer(held, *errand), replies)
            replies.flush()


def _answer(held: dict[str, Any], parcels: dict[str, bytes | None], rows: bytes) -> Prediction | Lack:
    """A parcel without data is the one that came last for its slot."""
    held |= {slot: data for slot, data in parcels.items() if data is not None}
    try:
        held |= {slot: pickle.loads(held[slot]) for slot in parcels if isinstance(held[slot], bytes)}
        (fold, reach), recipe = (held[slot] for slot in parcels)
        prediction: Prediction = recipe.predict(replace(fold, **pickle.loads(rows)), reach)
    except (Exception, SystemExit) as error:
        return Lack(reason_of(error))
    return prediction


def _private_streams() -> tuple[BinaryIO, BinaryIO]:
    """What an entrant prints goes to standard error, and what it reads is empty."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return requests, replies


def _listen(requests: BinaryIO, errands: SimpleQueue[Any]) -> None:
    """The pipe closes when the parent ends, however it does, and this process ends with it even if busy."""
    try:
        while True:
            errands.put(pickle.load(requests))
    finally:
        errands.put(None)
        time.sleep(SECONDS_TO_LEAVE)
        kill_group(os.getpid())


if __name__ == "__main__":
    serve()
