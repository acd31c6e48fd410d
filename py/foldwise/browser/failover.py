"""A backend that starts on the GPU, and moves to WASM if the GPU fails."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager, nullcontext
from dataclasses import replace

from foldwise.aliases import Floats32
from foldwise.browser.backend import WebBackend
from foldwise.browser.pool import Pool
from foldwise.errors import UnavailableError
from foldwise.network.arrangement import Arrangement, Demand
from foldwise.network.backend import WASM, Device, DeviceLostError, GraphName, Tensor, Usage
from foldwise.network.lanes import Lane, arrangement_of, lanes_of


class Failover:
    def __init__(self, gpu: WebBackend, open_wasm: Callable[[Device], Awaitable[Pool]]) -> None:
        self._gpu = gpu
        self._current: WebBackend | Pool = gpu
        self._open_wasm = open_wasm

    @property
    def has_moved(self) -> bool:
        return self._current is not self._gpu

    @property
    def device(self) -> Device:
        return self._current.device

    @property
    def backends(self) -> list[WebBackend]:
        return self._current.backends

    def usage(self) -> Usage:
        usage = self._gpu.usage()
        reloading = self._current.usage().load_seconds if self.has_moved else 0.0
        return replace(usage, load_seconds=usage.load_seconds + reloading)

    def restart_usage(self) -> None:
        self._current.restart_usage()

    def arrange(self, demand: Demand) -> Arrangement:
        return arrangement_of(self._current, demand)

    def lanes(self, demand: Demand) -> Sequence[Lane]:
        return lanes_of(self._current, demand) if self.has_moved else [nullcontext(self)]

    async def run(self, graph: GraphName, inputs: Mapping[str, Floats32 | Tensor]) -> dict[str, Tensor]:
        async with self._moving_on_failure():
            return await self._current.run(graph, inputs)

    async def read(self, tensor: Tensor) -> Floats32:
        async with self._moving_on_failure():
            return await self._current.read(tensor)

    async def wait(self) -> None:
        async with self._moving_on_failure():
            await self._current.wait()

    def release(self, tensors: Iterable[Tensor]) -> None:
        # Those made before a move went with the GPU, and WASM does not know their numbers.
        self._current.release(tensors)

    async def close(self) -> None:
        await self._current.close()

    @asynccontextmanager
    async def _moving_on_failure(self) -> AsyncIterator[None]:
        try:
            yield
        except UnavailableError as error:
            if self.has_moved:
                raise
            await self._gpu.close()
            lost, why = self._gpu.device, f"{error} The rest of the run was on WASM."
            self._current = await self._open_wasm(
                replace(WASM, adapter=lost.adapter, why_not_webgpu=why, stands_in_for=lost)
            )
            raise DeviceLostError(str(error)) from error
