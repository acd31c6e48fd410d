"""How much work one call may give a GPU, found by timing ever larger calls.

Windows resets a GPU that spends about 2 seconds on one dispatch. Of the network's dispatches, attention to
the context is the longest, so that is what is timed. Other calls spread their work over dozens.
"""

from collections.abc import Awaitable, Callable
from functools import partial
from math import inf, log2
from time import perf_counter

import numpy as np

from foldwise.network.backend import Backend
from foldwise.network.chunks import Chunks
from foldwise.network.config import Config
from foldwise.network.costs import context_flops
from foldwise.network.program import Executor, FutureTensor, Program

SECONDS_A_CALL = 0.25
FIRST_FLOPS = 2**29
"""What any GPU may be given untimed. The slowest need a few hundredths of a second for it."""
# No call is more than this many times as large as one that was timed.
_MOST_GROWTH = 4
# Enough for attention to outweigh the products around it, which a GPU does several times as fast.
_KEYS = 4_096
# A laptop slows down as it heats up, and when it is unplugged.
_SECONDS_VALID = 120


class GpuGauge:
    def __init__(self) -> None:
        self._start_small()

    def _start_small(self) -> None:
        self._allowed = self._next = FIRST_FLOPS
        self._is_at_its_limit, self._started = False, perf_counter()

    async def flops_a_call(self, backend: Backend, chunks: Chunks, rows: int) -> int:
        """Find the most work for one call, timing the GPU only as far as so many rows would take it."""
        if perf_counter() - self._started > _SECONDS_VALID:
            self._start_small()
        wanted = chunks.largest_call(rows)
        if self._allowed < wanted and not self._is_at_its_limit:
            with Executor(backend, chunks.flops_a_step) as executor:
                memory = await _upload_memory(executor, chunks.config)
                await self._climb(chunks, wanted, partial(_time_call, executor, chunks.config, memory))
        return self._allowed

    async def _climb(self, chunks: Chunks, wanted: int, time_call: Callable[[int], Awaitable[float]]) -> None:
        each, most = context_flops(chunks.config, 1, _KEYS, 0), chunks.most_queries(_KEYS)
        while self._allowed < wanted and not self._is_at_its_limit:
            queries = max(min(self._next // each, most), 1)
            seconds = await time_call(queries)
            if seconds > SECONDS_A_CALL:
                # It may have waited for a shader to compile, or for another program.
                seconds = min(seconds, await time_call(queries))
            growth = min(SECONDS_A_CALL / seconds if seconds else inf, _MOST_GROWTH)
            # A power of two, so that the next timing mostly leads to the same shapes, whose buffers are kept.
            self._allowed = 2 ** round(log2(queries * each * growth))
            self._is_at_its_limit = seconds > SECONDS_A_CALL or queries == most
            self._next *= _MOST_GROWTH if growth == _MOST_GROWTH else 2


async def _upload_memory(executor: Executor, config: Config) -> FutureTensor:
    """Upload the keys once, so that a slow bus does not pass for a slow GPU."""
    program, half = Program(), np.zeros((_KEYS // 2, config.row_dim), np.float32)
    memory = program.call("join", 0, first=half, second=half)["joined"]
    async for _ in executor.run(program, {memory}):
        pass
    return memory


async def _time_call(executor: Executor, config: Config, memory: FutureTensor, queries: int) -> float:
    """Time a call of the last block, which every network has. Reading its outputs waits for any GPU."""
    program, last = Program(), config.icl_num_blocks - 1
    outputs = program.call(
        f"context_{last}",
        0,
        rows=np.zeros((queries, config.row_dim), np.float32),
        span=np.empty((0, queries, 0), np.float32),
        **{f"keys_{last}": memory, f"values_{last}": memory},
    )["outputs"]
    started = perf_counter()
    async for _ in executor.run(program, {memory, outputs}):
        pass
    await executor.take(outputs)
    return perf_counter() - started
