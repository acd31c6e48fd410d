"""Choose between WebGPU and WASM. A GPU is used only once it has given a known answer."""

import json
from dataclasses import replace
from functools import partial
from typing import Literal, get_args

from foldwise.browser.backend import WebBackend
from foldwise.browser.bridge import bridge
from foldwise.browser.failover import Failover
from foldwise.browser.models import Model
from foldwise.browser.pool import Pool
from foldwise.errors import UnavailableError
from foldwise.network.backend import WASM, Device, GraphName
from foldwise.network.known_answer import TOLERANCE, attention_error

Runner = Literal["auto", "wasm", "webgpu"]

_LARGEST_GPU_TENSOR = 2**29
_SOFTWARE_ADAPTERS = ("swiftshader", "llvmpipe", "lavapipe", "warp", "basic render")
_CHECK: GraphName = "check_attention"
_NETWORK = [graph for graph in get_args(GraphName) if graph != _CHECK]


async def open_backend(model: Model, runner: Runner) -> WebBackend | Pool | Failover:
    if runner == "wasm":
        return await _open_wasm(model, WASM)
    try:
        gpu = await _open_webgpu(model, await usable_gpu(runner))
    except UnavailableError as error:
        if runner == "webgpu":
            raise UnavailableError(f"{error} Use the WASM runner instead.") from error
        return await _open_wasm(model, replace(WASM, why_not_webgpu=str(error)))
    # Whoever asks for WebGPU by name, as parity does, must not get WASM's answers.
    return gpu if runner == "webgpu" else Failover(gpu, partial(_open_wasm, model))


async def usable_gpu(runner: Runner) -> Device:
    """The adapter that is worth putting to the known-answer check."""
    adapter = json.loads(await bridge.describeAdapter())
    if adapter is None:
        raise UnavailableError("This browser offers no WebGPU adapter.")
    name = adapter["name"]
    is_software = adapter["is_fallback"] or any(word in name.lower() for word in _SOFTWARE_ADAPTERS)
    if is_software and runner != "webgpu":
        raise UnavailableError(f"The only WebGPU adapter ({name}) is software, which is slower than WASM.")

    largest = min(adapter["largest_buffer"], _LARGEST_GPU_TENSOR)
    label = f"{name} (software)" if is_software else name
    return Device("webgpu", "webgpu", largest, adapter=label)


async def _open_wasm(model: Model, device: Device) -> Pool:
    return await Pool.open(model, _NETWORK, device)


async def _open_webgpu(model: Model, device: Device) -> WebBackend:
    backend = await WebBackend.open(model.folder, device)
    try:
        await backend.load([_CHECK])
        if (error := await attention_error(backend, model.weights.config)) > TOLERANCE:
            raise UnavailableError(
                f"The WebGPU adapter ({device.adapter}) failed the known-answer check: "
                f"it is off by {error:.2g}."
            )
        await backend.load(_NETWORK, model)
    except UnavailableError:
        await backend.close()
        raise
    backend.restart_dispatch_count()
    return backend
