"""The one seam for inference. Each host implements it over its own onnxruntime."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, NewType, Protocol

from foldwise.aliases import Floats32
from foldwise.errors import UnavailableError
from foldwise.network.config import Config

GraphName = str
Processor = Literal["cpu", "wasm", "webgpu", "cuda", "migraphx", "directml", "coreml"]
Precision = Literal["fp32", "fp16"]


def graph_names(config: Config) -> list[GraphName]:
    """The graphs that a prediction runs. A model also has `check_attention`."""
    stages = ["encode_columns", "summarize_columns", "query_columns", "mix_rows", "enter_context"]
    return ["join", "blend", *stages, *(f"context_{index}" for index in range(config.icl_num_blocks))]


# Opaque to the core. On WebGPU it stays in GPU memory until it is read or released.
Tensor = NewType("Tensor", object)


@dataclass(frozen=True)
class Device:
    runner: Literal["desktop", "wasm", "webgpu"]
    backend: Processor
    largest_tensor_bytes: int
    runtime: str | None = None
    threads: int | None = None
    adapter: str | None = None
    why_not_webgpu: str | None = None
    provider: str | None = None
    """The desktop's execution provider, by onnxruntime's name for it."""
    why_not_gpu: str | None = None
    """The desktop's counterpart of `why_not_webgpu`."""
    cpu_operators: tuple[str, ...] | None = None
    """Those that the desktop's GPU provider left to the CPU."""
    precision: Precision = "fp32"
    why_not_fp16: str | None = None
    workers: int | None = None
    """The most passes of the network that ran side by side. `threads` counts those of them all."""
    has_watchdog: bool = False
    """Whether the system may reset it for a long dispatch, as it may any GPU but a software one."""
    stands_in_for: "Device | None" = None
    """The GPU that was lost, and whose saved work this device goes on with."""


# A few tensors of the largest size are alive at once, which suits a laptop with 8 GB.
DESKTOP = Device("desktop", "cpu", largest_tensor_bytes=2**30)
# onnxruntime's 4 GB heap holds the weights and a few tensors of the largest size.
WASM = Device("wasm", "wasm", largest_tensor_bytes=2**29)


@dataclass(frozen=True)
class Usage:
    """Running totals for the current run."""

    load_seconds: float
    compile_seconds: float = 0.0
    dispatches: int = 0


class DeviceLostError(UnavailableError):
    """The backend has moved to another device. Its tensors are gone, so their work must start again."""


class Backend(Protocol):
    """The graphs of one converted checkpoint, on one device."""

    @property
    def device(self) -> Device: ...

    def usage(self) -> Usage: ...

    async def run(self, graph: GraphName, inputs: Mapping[str, Floats32 | Tensor]) -> dict[str, Tensor]: ...

    async def read(self, tensor: Tensor) -> Floats32: ...

    async def wait(self) -> None:
        """Wait for all that was queued by the last wait, since `run` may only queue its work."""

    def release(self, tensors: Iterable[Tensor]) -> None: ...
