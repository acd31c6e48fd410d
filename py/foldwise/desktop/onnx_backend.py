"""The desktop's backend: onnxruntime on the CPU."""

import os
import time
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import cast, get_args

import onnxruntime

from foldwise.aliases import Floats32
from foldwise.network.backend import DESKTOP, GraphName, Tensor, Usage


class OnnxBackend:
    def __init__(self, folder: Path, threads: int | None = None) -> None:
        started = time.perf_counter()
        threads = threads or available_cores()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        # Each graph has a thread pool of its own, which must not spin while the next graph runs.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._sessions = {
            graph: onnxruntime.InferenceSession(folder / f"{graph}.onnx", options, ["CPUExecutionProvider"])
            for graph in get_args(GraphName)
        }
        runtime = f"onnxruntime {onnxruntime.__version__}"
        self.device = replace(DESKTOP, runtime=runtime, threads=threads, provider="CPUExecutionProvider")
        self._usage = Usage(load_seconds=time.perf_counter() - started)

    def usage(self) -> Usage:
        return self._usage

    async def run(self, graph: GraphName, inputs: Mapping[str, Floats32 | Tensor]) -> dict[str, Tensor]:
        session = self._sessions[graph]
        names = [output.name for output in session.get_outputs()]
        return dict(zip(names, session.run(names, dict(inputs)), strict=True))

    async def read(self, tensor: Tensor) -> Floats32:
        return cast(Floats32, tensor)

    def release(self, tensors: Iterable[Tensor]) -> None:
        """Tensors here are numpy arrays, which are freed with their last reference."""


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
