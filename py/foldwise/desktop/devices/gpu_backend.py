"""onnxruntime on a GPU. Tensors stay in its memory from graph to graph, until they are read."""

import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import numpy as np
import onnxruntime

from foldwise.aliases import Floats32
from foldwise.desktop.devices.providers import Provider, adapter_of, prepare
from foldwise.errors import UnavailableError
from foldwise.network.backend import DESKTOP, GraphName, Precision, Tensor, Usage
from foldwise.network.precision import graph_stem

_FATAL_ONLY = 4


class GpuBackend:
    def __init__(self, folder: Path, provider: Provider, precision: Precision = "fp32") -> None:
        self._folder, self._provider = folder, provider
        self._sessions: dict[GraphName, onnxruntime.InferenceSession] = {}
        self._load_seconds = 0.0
        self.own_operators: set[str] = set()
        """Those that the provider took."""
        adapter, is_software = adapter_of(provider)
        self.device = replace(
            DESKTOP,
            backend=provider.backend,
            provider=provider.name,
            adapter=adapter,
            has_watchdog=not is_software,
            runtime=f"onnxruntime {onnxruntime.__version__}",
            precision=precision,
            cpu_operators=(),
        )

    def load(self, graphs: Iterable[GraphName]) -> None:
        started = time.perf_counter()
        with self._failures():
            prepare(self._provider)
            sessions = {graph: self._open(graph) for graph in graphs}
            parts = [part for each in sessions.values() for part in each.get_provider_graph_assignment_info()]
        self._sessions |= sessions
        left = set(self.device.cpu_operators or ())
        for part in parts:
            operators = self.own_operators if part.ep_name == self._provider.name else left
            operators.update(node.op_type for node in part.get_nodes())
        self.device = replace(self.device, cpu_operators=tuple(sorted(left)))
        self._load_seconds += time.perf_counter() - started

    def usage(self) -> Usage:
        return Usage(self._load_seconds)

    async def run(self, graph: GraphName, inputs: Mapping[str, Floats32 | Tensor]) -> dict[str, Tensor]:
        session = self._sessions[graph]
        names = [output.name for output in session.get_outputs()]
        with self._failures():
            binding = session.io_binding()
            for name, value in inputs.items():
                if isinstance(value, np.ndarray):
                    binding.bind_cpu_input(name, np.ascontiguousarray(value))
                else:
                    binding.bind_ortvalue_input(name, value)
            for name in names:
                binding.bind_output(name, self._provider.memory, self._provider.index)
            binding.synchronize_inputs()
            session.run_with_iobinding(binding)
            return dict(zip(names, binding.get_outputs(), strict=True))

    async def read(self, tensor: Tensor) -> Floats32:
        with self._failures():
            return np.array(cast(Any, tensor).numpy(), np.float32)

    async def wait(self) -> None:
        """onnxruntime's providers finish a run before they return from it."""

    def release(self, tensors: Iterable[Tensor]) -> None:
        """onnxruntime frees a tensor with its last reference."""

    def _open(self, graph: GraphName) -> onnxruntime.InferenceSession:
        provider, options = self._provider, onnxruntime.SessionOptions()
        # Failures reach the user as one message, and the CPU is left only arithmetic on shapes.
        options.log_severity_level, options.intra_op_num_threads = _FATAL_ONLY, 1
        # Shapes change from call to call, and DirectML refuses the patterns in any case.
        options.enable_mem_pattern = False
        options.add_session_config_entry("session.record_ep_graph_assignment_info", "1")
        path = self._folder / f"{graph_stem(graph, self.device.precision)}.onnx"
        session = onnxruntime.InferenceSession(
            path, options, [(provider.name, dict(provider.options))], enable_fallback=False
        )
        # Even without its fallback, onnxruntime drops a provider whose libraries are missing, and goes on.
        if provider.name not in session.get_providers():
            raise RuntimeError("it did not start, so its driver or its libraries may be missing")
        return session

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        # onnxruntime's errors have no base class but this.
        except Exception as error:
            cause = " ".join(str(error).split()).rstrip(".")[-300:]
            raise UnavailableError(f"{self._provider.title} could not run the model: {cause}.") from error
