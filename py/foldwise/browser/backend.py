"""The browser's backend: onnxruntime-web, across the bridge.

Runs are queued and not waited for, so Python prepares what comes next while they go on. Their failures show
at the next read.
"""

import json
import re
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

import numpy as np

from foldwise.aliases import Floats32
from foldwise.browser.bridge import JsException, bridge
from foldwise.browser.models import Loadable
from foldwise.errors import UnavailableError
from foldwise.network.backend import Device, GraphName, Tensor, Usage
from foldwise.network.layout import WEIGHTS_FILE
from foldwise.network.precision import graph_stem

# How onnxruntime, Emscripten and V8 each say that an allocation failed.
_OUT_OF_MEMORY = re.compile(r"bad_alloc|failed to allocate|allocation failed|out of memory|\bOOM\b", re.I)

# No two backends share a number, so each can ignore the release of another's tensor.
_numbers = count()


@dataclass(frozen=True)
class Description:
    """`Description` in web/engine/worker/requests.ts."""

    version: str = ""
    threads: int = 1
    outputs: Mapping[str, Sequence[str]] = field(default_factory=dict)
    tensors: int = 0
    heap_bytes: int = 0


class WebBackend:
    def __init__(self, runtime: Any, folder: str, device: Device) -> None:
        self._runtime, self._folder, self._device = runtime, folder, device
        self.described = Description()
        """As it was when it last settled."""
        self.restart_usage()

    @classmethod
    async def open(cls, folder: str, device: Device) -> "WebBackend":
        """On WebGPU. Those on WASM belong to a `Pool`."""
        with failures_of(device):
            return cls(await bridge.openGpuRuntime(), folder, device)

    @property
    def device(self) -> Device:
        described = self.described
        return replace(
            self._device, runtime=f"onnxruntime-web {described.version}", threads=described.threads
        )

    @property
    def backends(self) -> list["WebBackend"]:
        return [self]

    def usage(self) -> Usage:
        compiling = self._runtime.compileSeconds - self._before.compile_seconds
        return Usage(self._load_seconds, compiling, self._runtime.dispatches - self._before.dispatches)

    async def load(self, graphs: Sequence[GraphName], model: Loadable | None = None) -> None:
        """With the model's weights, if the graphs need them."""
        started = time.perf_counter()
        weights = await share_weights(model, self._device) if model else None
        try:
            self.start_loading(graphs, weights)
            await self.settle()
        finally:
            bridge.unshareBytes(weights or "")
        self._load_seconds += time.perf_counter() - started

    def start_loading(self, graphs: Sequence[GraphName], weights_url: str | None) -> None:
        urls = {graph: f"{self._folder}{graph_stem(graph, self._device.precision)}.onnx" for graph in graphs}
        self._order("load", graphs=urls, weights={WEIGHTS_FILE: weights_url} if weights_url else {})

    async def settle(self) -> None:
        """Wait for all that is queued."""
        with failures_of(self._device):
            self.described = Description(**json.loads(await self._runtime.describe()))

    def restart_usage(self) -> None:
        # The GPU's counters run on across models and runs.
        self._before = Usage(0.0, self._runtime.compileSeconds, self._runtime.dispatches)
        self._load_seconds = 0.0

    def restart_dispatch_count(self) -> None:
        self._before = replace(self._before, dispatches=self._runtime.dispatches)

    async def run(self, graph: GraphName, inputs: Mapping[str, Floats32 | Tensor]) -> dict[str, Tensor]:
        copies = {name: self._put(each) for name, each in inputs.items() if isinstance(each, np.ndarray)}
        outputs = {name: Tensor(next(_numbers)) for name in self.described.outputs[graph]}
        self._order("run", graph=graph, inputs={**inputs, **copies}, outputs=outputs)
        self.release(copies.values())
        return outputs

    async def wait(self) -> None:
        """For what was queued before the last wait, so that the device is never out of work."""
        with failures_of(self._device):
            await self._runtime.wait()

    async def read(self, tensor: Tensor) -> Floats32:
        with failures_of(self._device):
            floats = await self._runtime.read(tensor)
        values = np.empty(tuple(floats.shape), np.float32)
        bridge.copyInto(values, floats.data)
        return values

    def release(self, tensors: Iterable[Tensor]) -> None:
        if numbers := list(tensors):
            self._order("release", tensors=numbers)

    async def close(self) -> None:
        await self._runtime.close()

    def terminate(self) -> None:
        """Close one on WASM, which needs no waiting for."""
        self._runtime.terminate()

    def _put(self, array: Floats32) -> Tensor:
        tensor = Tensor(next(_numbers))
        with failures_of(self._device):
            self._runtime.put(tensor, np.ascontiguousarray(array))
        return tensor

    def _order(self, kind: str, **fields: object) -> None:
        self._runtime.order(json.dumps({"kind": kind, **fields}))


async def share_weights(model: Loadable, device: Device) -> str:
    """Their URL, which is to be unshared once no worker will load them."""
    with failures_of(device):
        packed = await model.packed()
        return model.folder + WEIGHTS_FILE if packed is None else str(bridge.shareBytes(packed))


@contextmanager
def failures_of(device: Device) -> Iterator[None]:
    try:
        yield
    except JsException as error:
        if device.backend == "wasm" and _OUT_OF_MEMORY.search(error.message):
            raise MemoryError(error.message) from error
        name = "WebGPU" if device.backend == "webgpu" else "WASM"
        raise UnavailableError(
            f"{name} could not run the model: {error.message.strip().rstrip('.')}."
        ) from error
