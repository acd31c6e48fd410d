"""Choose between the GPUs and the CPU. A GPU is used only once it has given the CPU's answer."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from foldwise.desktop.blocking import run_blocking
from foldwise.desktop.devices.fallback import Fallback
from foldwise.desktop.devices.gpu_backend import GpuBackend
from foldwise.desktop.devices.providers import (
    NONE_INSTALLED,
    Provider,
    adapter_of,
    plugin_trouble,
    providers_for,
)
from foldwise.desktop.lanes import Cores
from foldwise.desktop.terminal import warn
from foldwise.desktop.weights.store import StoredModel
from foldwise.errors import InputError, UnavailableError
from foldwise.network.backend import Backend, GraphName, Precision, graph_names
from foldwise.network.inference import Network
from foldwise.network.known_answer import attention_error, known_outputs, network_error, require_within
from foldwise.network.precision import ONLY_ON_A_GPU
from foldwise.wording import mention

_CHECK: GraphName = "check_attention"


def check_device(device: str, precision: Precision = "fp32", runner: str = "desktop") -> None:
    """Refuse what is sure to fail, before any work is done."""
    if runner != "desktop" and device != "auto":
        raise InputError(
            f"{mention('device')} is for the desktop runner, "
            f"and {mention('runner', runner)} has its own. Drop one."
        )
    if device != "auto":
        providers_for(device)
    if precision == "fp16" and (device == "cpu" or runner == "wasm"):
        raise UnavailableError(f"{ONLY_ON_A_GPU} Choose one, or leave out {mention('precision')}.")


def open_network(
    model: StoredModel, threads: int | None = None, device: str = "auto", precision: Precision = "fp32"
) -> Network:
    """With "auto", whatever cannot be had gives way, and the device records why. Otherwise it is an error."""
    check_device(device, precision)
    open_cpu, is_named, reasons = partial(_open_cpu, model, threads, precision), device != "auto", []
    for provider in providers_for(device):
        try:
            gpu = _open_gpu(model, provider, precision, open_cpu, is_named=is_named)
        except UnavailableError as error:
            reasons.append(error.message)
        else:
            return Network(model.weights, Fallback(gpu, None if is_named else open_cpu))
    if device == "cpu":
        return Network(model.weights, open_cpu(None))
    if is_named:
        raise UnavailableError(
            " ".join([*reasons, f"Update the GPU's driver, or use {mention('device', 'cpu')}."])
        )
    if reasons:
        warn(" ".join([*reasons, "This run is on the CPU."]))
    if precision == "fp16":
        warn(f"{ONLY_ON_A_GPU} This run is in fp32.")
    return Network(model.weights, open_cpu(" ".join(reasons) or plugin_trouble() or NONE_INSTALLED))


def _open_cpu(model: StoredModel, threads: int | None, asked: Precision, why: str | None) -> Backend:
    backend = Cores(model.folder, threads)
    why_not_fp16 = ONLY_ON_A_GPU if asked == "fp16" else None
    backend.device = replace(backend.device, why_not_gpu=why, why_not_fp16=why_not_fp16)
    return backend


def _open_gpu(
    model: StoredModel,
    provider: Provider,
    precision: Precision,
    open_cpu: Callable[[None], Backend],
    *,
    is_named: bool,
) -> GpuBackend:
    if adapter_of(provider)[1] and not is_named:
        raise UnavailableError(
            f"The only {provider.title} adapter is software, which is slower than the CPU."
        )
    # The checks that need no weights come first.
    probe = GpuBackend(model.folder, provider)
    probe.load([_CHECK])
    if probe.device.cpu_operators:
        shortfall = f"{provider.title} leaves attention to the CPU, which is slower than the CPU alone."
        if not is_named:
            raise UnavailableError(shortfall)
        warn(shortfall)
    require_within(run_blocking(attention_error(probe, model.weights.config)), provider.title)

    def checked(precision: Precision, trusted: Backend) -> GpuBackend:
        gpu = GpuBackend(model.folder, provider, precision)
        gpu.load(graph_names(model.weights.config))
        if not gpu.own_operators:
            raise UnavailableError(f"{provider.title} leaves the whole model to the CPU.")
        expected = run_blocking(known_outputs(Network(model.weights, trusted), precision))
        error = run_blocking(network_error(Network(model.weights, gpu), expected, precision))
        require_within(error, provider.title, precision)
        return gpu

    gpu = checked("fp32", open_cpu(None))
    if precision == "fp32":
        return gpu
    try:
        # The CPU would be slow over the long context of this check.
        return checked("fp16", gpu)
    except UnavailableError as error:
        if is_named:
            raise UnavailableError(f"{error} Try without {mention('precision')}.") from error
        gpu.device = replace(gpu.device, why_not_fp16=str(error))
        warn(f"{error} This run is in fp32.")
        return gpu
