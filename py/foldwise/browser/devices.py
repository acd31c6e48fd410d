"""Choose between WebGPU and WASM. A GPU is used only once it has given a known answer."""

import json
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from foldwise.browser.backend import WebBackend, failures_of
from foldwise.browser.bridge import bridge
from foldwise.browser.failover import Failover
from foldwise.browser.models import CatalogModel, Loadable
from foldwise.browser.pool import Pool
from foldwise.errors import UnavailableError
from foldwise.network.backend import WASM, Device, GraphName, Precision, graph_names
from foldwise.network.inference import Network
from foldwise.network.known_answer import attention_error, known_outputs, network_error, require_within
from foldwise.network.precision import ONLY_ON_A_GPU

if TYPE_CHECKING:
    from foldwise.jobs.benchmark.report import Adapter

Runner = Literal["auto", "wasm", "webgpu"]

_GPU = Device("webgpu", "webgpu", largest_tensor_bytes=2**29)
_SOFTWARE_ADAPTER = re.compile("swiftshader|llvmpipe|lavapipe|warp|basic render|software", re.IGNORECASE)
_CHECK: GraphName = "check_attention"


async def open_backend(
    model: CatalogModel, runner: Runner, precision: Precision = "fp32", lost: Device | None = None
) -> WebBackend | Pool | Failover:
    """With "auto", whatever cannot be had gives way, and the device records why. Otherwise it is an error.

    `lost` is the GPU of an earlier run with these choices, for which WASM may have to stand in again.
    """
    if runner == "wasm":
        if precision == "fp16":
            raise UnavailableError(f"{ONLY_ON_A_GPU} Choose WebGPU, or fp32.")
        return await _open_wasm(model, WASM)
    if runner == "webgpu":
        # Whoever asks for WebGPU by name, as parity does, must not get WASM's answers.
        open_gpu, instead = (_open_half, "fp32") if precision == "fp16" else (_open_webgpu, "the WASM runner")
        try:
            return await open_gpu(model, await usable_gpu(runner))
        except UnavailableError as error:
            raise UnavailableError(f"{error} Use {instead} instead.") from error

    async def open_wasm(device: Device) -> Pool:
        why_not_fp16 = ONLY_ON_A_GPU if precision == "fp16" else None
        return await _open_wasm(model, replace(device, why_not_fp16=why_not_fp16))

    try:
        return Failover(await _open_nearest(model, await usable_gpu(runner), precision), open_wasm)
    except UnavailableError as error:
        return await open_wasm(replace(WASM, why_not_webgpu=str(error), stands_in_for=lost))


async def describe_adapter() -> "Adapter":
    with failures_of(_GPU):
        adapter: Adapter | None = json.loads(await bridge.describeAdapter())
    if adapter is None:
        raise UnavailableError("This browser offers no WebGPU adapter.")
    is_named_so = _SOFTWARE_ADAPTER.search(f"{adapter['name']} {adapter['architecture']}") is not None
    return adapter | {"is_software": adapter["is_fallback"] or is_named_so}


async def usable_gpu(runner: Runner) -> Device:
    """The adapter that is worth putting to the known-answer check."""
    adapter = await describe_adapter()
    name, is_software = adapter["name"], adapter["is_software"]
    if is_software and runner != "webgpu":
        raise UnavailableError(f"The only WebGPU adapter ({name}) is software, which is slower than WASM.")

    largest = min(adapter["largest_buffer"], _GPU.largest_tensor_bytes)
    label = f"{name} (software)" if is_software else name
    return replace(_GPU, largest_tensor_bytes=largest, adapter=label, has_watchdog=not is_software)


async def _open_wasm(model: CatalogModel, device: Device) -> Pool:
    return await Pool.open(model, graph_names(model.weights.config), device)


async def _open_nearest(model: CatalogModel, device: Device, precision: Precision) -> WebBackend:
    if precision == "fp16":
        try:
            return await _open_half(model, device)
        except UnavailableError as error:
            device = replace(device, why_not_fp16=str(error))
    return await _open_webgpu(model, device)


async def _open_webgpu(model: CatalogModel, device: Device) -> WebBackend:
    async with on_trial(model, device) as backend:
        await backend.load([_CHECK])
        require_within(await attention_error(backend, model.weights.config), adapter_title(device))
        await backend.load(graph_names(model.weights.config), model)
    return backend


async def _open_half(model: CatalogModel, device: Device) -> WebBackend:
    """What overflows depends on the weights, so the check is of the whole network, against 32 bits."""
    if "shader-f16" not in (await describe_adapter())["features"]:
        raise UnavailableError(f"{adapter_title(device)} has no fp16: it lacks the feature shader-f16.")
    full = await _open_webgpu(model, device)
    try:
        expected = await known_outputs(Network(model.weights, full), "fp16")
    finally:
        await full.close()
    async with on_trial(model, replace(device, precision="fp16")) as backend:
        await backend.load(graph_names(model.weights.config), model)
        error = await network_error(Network(model.weights, backend), expected, "fp16")
        require_within(error, adapter_title(device), "fp16")
    return backend


@asynccontextmanager
async def on_trial(model: Loadable, device: Device) -> AsyncIterator[WebBackend]:
    """The backend stays open only if the block succeeds."""
    backend = await WebBackend.open(model.folder, device)
    try:
        yield backend
    except BaseException:
        await backend.close()
        raise
    backend.restart_dispatch_count()


def adapter_title(device: Device) -> str:
    return f"The WebGPU adapter ({device.adapter})"
