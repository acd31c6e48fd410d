"""Passes of the network side by side, on backends that have room for several."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncGenerator, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, aclosing, nullcontext, suppress
from typing import Protocol, runtime_checkable

from foldwise.network.arrangement import Arrangement, Demand
from foldwise.network.backend import Backend

_LONGEST_SILENCE_SECONDS = 0.1

Lane = AbstractAsyncContextManager[Backend]
"""Gives its backend once that is ready. Leaving it by an exception gives up the work that is under way."""


@runtime_checkable
class Divisible(Protocol):
    """A backend that can run several passes at once."""

    def arrange(self, demand: Demand) -> Arrangement: ...

    def lanes(self, demand: Demand) -> Sequence[Lane]: ...


class Work(Protocol):
    def prepare(self) -> None:
        """Do ahead of `run` what needs no backend."""

    def run(self, backend: Backend) -> AsyncGenerator[float]:
        """Yield the share that is done."""


def arrangement_of(backend: Backend, demand: Demand) -> Arrangement:
    return backend.arrange(demand) if isinstance(backend, Divisible) else Arrangement()


def lanes_of(backend: Backend, demand: Demand) -> Sequence[Lane]:
    return backend.lanes(demand) if isinstance(backend, Divisible) else [nullcontext(backend)]


async def side_by_side(backend: Backend, passes: Sequence[Work], demand: Demand) -> AsyncGenerator[float]:
    """Run the passes, each on the next lane to come free, and yield the share that is done."""
    if not passes:
        return
    lanes = lanes_of(backend, demand)
    queue = _Queue(passes, len(lanes))
    tasks = [asyncio.create_task(queue.serve(lane)) for lane in lanes]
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
    def __init__(self, passes: Sequence[Work], lanes: int) -> None:
        self._waiting, self._lanes = deque(enumerate(passes)), lanes
        self.shares = [0.0] * len(passes)
        self.unfinished = len(passes)
        self._gave_way = time.perf_counter()

    async def serve(self, lane: Lane) -> None:
        async with AsyncExitStack() as stack:
            try:
                backend = await stack.enter_async_context(lane)
            except Exception:
                # With no memory or no connection for one more, the others do its share.
                self._lanes -= 1
                if self._lanes:
                    return
                raise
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
        """Let other tasks run, since a backend that never waits would hold up progress and stopping."""
        if time.perf_counter() - self._gave_way > _LONGEST_SILENCE_SECONDS:
            await asyncio.sleep(0)
            self._gave_way = time.perf_counter()
