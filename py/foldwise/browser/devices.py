"""Choose between WebGPU and WASM. A GPU is used only once it has given a known answer."""

import json
from dataclasses import replace
from typing import Literal, get_args

from foldwise.browser.backend import WebBackend
from foldwise.browser.bridge import bridge
from foldwise.errors import UnavailableError
from foldwise.network.backend import WASM, Device, GraphName
from foldwise.network.config import Config
from foldwise.network.known_answer import TOLERANCE, attention_error
from foldwise.network.layout import WEIGHTS_FILE

Runner = Literal["auto", "wasm", "webgpu"]

_LARGEST_GPU_TENSOR = 2**29
_SOFTWARE_ADAPTERS = ("swiftshader", "llvmpipe", "lavapipe", "warp", "basic render")
_CHECK: GraphName = "check_attention"
_NETWORK = [graph for graph in get_args(GraphName) if graph != _CHECK]


async def open_backend(folder: str, config: Config, runner: Runner) -> WebBackend:
    device = WASM
    if runner != "wasm":
        try:
            return await _open_webgpu(folder, config, allow_software=runner == "webgpu")
        except UnavailableError as error:
            if runner == "webgpu":
                raise UnavailableError(f"{error} Use the WASM runner instead.") from error
            device = replace(WASM, why_not_webgpu=str(error))
    backend = await WebBackend.open(folder, device)
    await backend.load(_NETWORK, WEIGHTS_FILE)
    return backend


async def _open_webgpu(folder: str, config: Config, *, allow_software: bool) -> WebBackend:
    adapter = json.loads(await bridge.describeAdapter())
    if adapter is None:
        raise UnavailableError("This browser offers no WebGPU adapter.")
    name = adapter["name"]
    is_software = adapter["is_fallback"] or any(word in name.lower() for word in _SOFTWARE_ADAPTERS)
    if is_software and not allow_software:
        raise UnavailableError(f"The only WebGPU adapter ({name}) is software, which is slower than WASM.")

    largest = min(adapter["largest_buffer"], _LARGEST_GPU_TENSOR)
    label = f"{name} (software)" if is_software else name
    backend = await WebBackend.open(folder, Device("webgpu", "webgpu", largest, adapter=label))
    try:
        await backend.load([_CHECK])
        if (error := await attention_error(backend, config)) > TOLERANCE:
            raise UnavailableError(
                f"The WebGPU adapter ({name}) failed the known-answer check: it is off by {error:.2g}."
            )
        await backend.load(_NETWORK, WEIGHTS_FILE)
    except UnavailableError:
        await backend.close()
        raise
    backend.restart_dispatch_count()
    return backend
