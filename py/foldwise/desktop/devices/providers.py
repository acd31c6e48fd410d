"""The GPUs that onnxruntime can reach: each one's provider, its options, and what to install for it."""

import ctypes
import re
import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from io import StringIO

import onnxruntime

from foldwise.errors import InputError, UnavailableError
from foldwise.network.backend import Processor
from foldwise.wording import mention

NONE_INSTALLED = "No GPU provider of onnxruntime that can run the model is installed."
_REPLACE = f"Replace the onnxruntime package with %s, or use {mention('device', 'cpu')}."
_WEBGPU_PLUGIN = "onnxruntime_ep_webgpu"
# NVIDIA's first driver for each major version of CUDA.
_FIRST_DRIVERS = {12: 525, 13: 580}


@dataclass(frozen=True)
class Provider:
    backend: Processor
    title: str
    name: str
    """onnxruntime's."""
    memory: str
    """Where outputs are bound, so that the next graph finds them there."""
    fix: str
    options: Mapping[str, str] = field(default_factory=dict)
    index: int = 0
    """Which of the machine's GPUs."""
    only_by_name: bool = False


# In the order of preference.
PROVIDERS = (
    Provider(
        "cuda",
        "CUDA",
        "CUDAExecutionProvider",
        "cuda",
        _REPLACE % "onnxruntime-gpu[cuda,cudnn]",
        # TF32 is on by default, and keeps 10 bits of each factor. Arenas that double would fill the GPU.
        {"use_tf32": "0", "arena_extend_strategy": "kSameAsRequested"},
    ),
    Provider(
        "webgpu",
        "WebGPU",
        "WebGpuExecutionProvider",
        "webgpu",
        f"Run `pip install onnxruntime-ep-webgpu`, or use {mention('device', 'cpu')}.",
        {"powerPreference": "high-performance"},
    ),
    Provider("directml", "DirectML", "DmlExecutionProvider", "dml", _REPLACE % "onnxruntime-directml"),
    Provider("migraphx", "MIGraphX", "MIGraphXExecutionProvider", "gpu", _REPLACE % "onnxruntime-migraphx"),
    Provider(
        "coreml",
        "Core ML",
        "CoreMLExecutionProvider",
        "cpu",
        f"It comes with onnxruntime on macOS only. Use {mention('device', 'auto')}.",
        # The Neural Engine, and the older model format, compute in 16 bits unasked.
        {"ModelFormat": "MLProgram", "MLComputeUnits": "CPUAndGPU"},
        # Every Mac has it unasked, and it has no fused attention, so trying it would only delay each start.
        only_by_name=True,
    ),
)
_OTHER_NAMES = {"rocm": "migraphx", "dml": "directml"}
_NUMBERED = ("cuda", "directml", "migraphx")


def providers_for(device: str) -> list[Provider]:
    """The installed providers that `--device` allows, best first. To name one that is missing is an error."""
    if device == "cpu":
        return []
    unnamed = [provider for provider in PROVIDERS if not provider.only_by_name]
    allowed = unnamed if device in ("auto", "gpu") else [_named(device)]
    trouble, available = plugin_trouble(), onnxruntime.get_available_providers()
    installed = [provider for provider in allowed if provider.name in available]
    if installed or device == "auto":
        return installed
    if trouble and device in ("gpu", "webgpu"):
        raise UnavailableError(f"{trouble} Install the GPU's driver, or use {mention('device', 'cpu')}.")
    if device == "gpu":
        raise UnavailableError(
            f"{NONE_INSTALLED} Run `pip install onnxruntime-ep-webgpu`, which suits any GPU, "
            f"or use {mention('device', 'cpu')}."
        )
    raise UnavailableError(f"onnxruntime has no {allowed[0].title} provider here. {allowed[0].fix}")


@cache
def plugin_trouble() -> str | None:
    """Register the WebGPU plugin if it is installed, and say what is wrong with it, if anything."""
    if find_spec(_WEBGPU_PLUGIN) is None:
        return None
    try:
        plugin = import_module(_WEBGPU_PLUGIN)
        if plugin.get_ep_name() not in onnxruntime.get_available_providers():
            onnxruntime.register_execution_provider_library(_WEBGPU_PLUGIN, plugin.get_library_path())
    # onnxruntime's errors have no base class but this.
    except Exception as error:
        return f"The WebGPU provider did not load: {str(error).strip().rstrip('.')}."
    has_gpu = plugin.get_ep_name() in onnxruntime.get_available_providers()
    return None if has_gpu else "The WebGPU provider finds no GPU."


def adapter_of(provider: Provider) -> tuple[str | None, bool]:
    """The hardware's name where onnxruntime tells it, and whether it is the CPU in a GPU's place."""
    found = [each.device for each in onnxruntime.get_ep_devices() if each.ep_name == provider.name]
    if found and all(each.type == onnxruntime.OrtHardwareDeviceType.CPU for each in found):
        return "software", True
    # Providers number their GPUs in ways of their own, so only a lone one can be named.
    names = {each.metadata.get("Description") or each.vendor for each in found}
    return (names.pop() if len(names) == 1 else None), False


def prepare(provider: Provider) -> None:
    if provider.backend == "cuda":
        _require_cuda_driver()
        # It finds the libraries that pip installed, and prints its failures where the JSON goes.
        with redirect_stdout(StringIO()):
            onnxruntime.preload_dlls()


def _require_cuda_driver() -> None:
    """onnxruntime would only say that the driver is "insufficient", amid a page of C++."""
    needed = int(onnxruntime.cuda_version.partition(".")[0] or 0)
    offered = _cuda_of_driver()
    if offered is not None and offered < needed:
        driver = f"{_FIRST_DRIVERS[needed]} or later" if needed in _FIRST_DRIVERS else "one that has it"
        raise UnavailableError(
            f"This onnxruntime-gpu needs CUDA {needed}, and NVIDIA's driver here has CUDA {offered}. Update "
            f"the driver to {driver}, or run `pip install onnxruntime-ep-webgpu`, which needs no CUDA."
        )


def _cuda_of_driver() -> int | None:
    """The latest major version that it runs, if it can be asked."""
    version = ctypes.c_int()
    try:
        driver = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return None
    has_failed = driver.cuDriverGetVersion(ctypes.pointer(version))
    return None if has_failed else version.value // 1000


def _named(device: str) -> Provider:
    parts = re.fullmatch(r"([a-z]+)(?::([0-9]{1,3}))?", str(device))
    for provider in PROVIDERS:
        if parts and provider.backend == _OTHER_NAMES.get(parts[1], parts[1]):
            if parts[2] is None:
                return provider
            if provider.backend in _NUMBERED:
                index = int(parts[2])
                return replace(provider, index=index, options={**provider.options, "device_id": str(index)})
    names = ", ".join(provider.backend for provider in PROVIDERS)
    raise InputError(
        f'There is no device "{device}". Choose among auto, cpu, gpu, {names}; a second GPU is cuda:1.'
    )
