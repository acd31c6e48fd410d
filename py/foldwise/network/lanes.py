"""Passes of the network side by side, on backends that have room for several.

Whole passes share cores better than the threads of one pass do, and on WASM they need no shared memory.
"""

import asyncio
import time
from collections import deque
from collections.abc import AsyncGenerator, Sequence
from contextlib import AbstractAsyncContextManager, aclosing, nullcontext, suppress
from typing import Protocol, runtime_checkable

from foldwise.network.backend import Backend

_LONGEST_SILENCE_SECONDS = 0.1

Lane = AbstractAsyncContextManager[Backend]
"""Gives its backend once that is ready. Leaving it by an exception gives up the work that is under way."""


@runtime_checkable
class Divisible(Protocol):
    """A backend that can run several passes at once. `pass_bytes` is the memory that each needs."""

    def most_lanes(self, pass_bytes: int) -> int: ...

    def lanes(self, count: int, pass_bytes: int) -> Sequence[Lane]: ...


class Work(Protocol):
    def prepare(self) -> None:
        """Do ahead of `run` what needs no backend."""

    def run(self, backend: Backend) -> AsyncGenerator[float]:
        """Yield the share that is done."""


def most_lanes(backend: Backend, pass_bytes: int) -> int:
    return backend.most_lanes(pass_bytes) if isinstance(backend, Divisible) else 1


def lanes_of(backend: Backend, count: int, pass_bytes: int) -> Sequence[Lane]:
    return backend.lanes(count, pass_bytes) if isinstance(backend, Divisible) else [nullcontext(backend)]


def fewest_lanes(passes: int, most: int) -> int:
    """The fewest that finish as soon as `most` would: 8 passes take two rounds on 4 lanes, as on 7."""
    rounds = -(-passes // most)
    return -(-passes // rounds)


async def side_by_side(backend: Backend, passes: Sequence[Work], pass_bytes: int) -> AsyncGenerator[float]:
    """Each lane takes the next pass as it comes free. Yields the share done, until closed or finished."""
    if not passes:
        return
    queue = _Queue(passes)
    count = fewest_lanes(len(passes), most_lanes(backend, pass_bytes))
    tasks = [asyncio.create_task(queue.serve(lane)) for lane in lanes_of(backend, count, pass_bytes)]
    try:
        running = set(tasks)
        # A lane that is still starting when the others have done it all is not waited for.
        while queue.unfinished:
            ended, running = await asyncio.wait(
                running, timeout=_LONGEST_SILENCE_SECONDS, return_when=asyncio.FIRST_COMPLETED
            )
            for task in ended:
                task.result()
            yield sum(queue.shares) / len(passes)
    finally:
        queue.clear()
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


class _Queue:
    def __init__(self, passes: Sequence[Work]) -> None:
        self._waiting = deque(enumerate(passes))
        self.shares = [0.0] * len(passes)
        self.unfinished = len(passes)
        self._gave_way = time.perf_counter()

    async def serve(self, lane: Lane) -> None:
        async with lane as backend:
            while self._waiting:
                number, work = self._waiting.popleft()
                # It runs when this pass first waits, so while the backend has work to do.
                asyncio.get_running_loop().call_soon(self._prepare_next)
                async with aclosing(work.run(backend)) as shares:
                    async for share in shares:
                        self.shares[number] = share
                        await self._give_way()
                self.shares[number] = 1.0
                self.unfinished -= 1

    def clear(self) -> None:
        self._waiting.clear()

    def _prepare_next(self) -> None:
        # What fails here fails again in the pass itself, which reports it.
        with suppress(Exception):
            if self._waiting:
                self._waiting[0][1].prepare()

    async def _give_way(self) -> None:
        """A backend that never waits would hold up progress and stopping."""
        if time.perf_counter() - self._gave_way > _LONGEST_SILENCE_SECONDS:
            await asyncio.sleep(0)
            self._gave_way = time.perf_counter()
