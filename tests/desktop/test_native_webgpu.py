"""onnxruntime's own WebGPU provider, where it is installed. docs/contributing.md sets it up without a GPU."""

from dataclasses import replace

import numpy as np
import onnx
import pytest

from foldwise.desktop.blocking import run_blocking
from foldwise.desktop.devices import open_network, providers
from foldwise.desktop.devices.gpu_backend import GpuBackend
from foldwise.desktop.weights.choice import choose_models
from foldwise.errors import UnavailableError
from foldwise.network.known_answer import known_outputs
from foldwise.network.precision import TOLERANCES

pytest.importorskip("onnxruntime_ep_webgpu")


@pytest.fixture
def model():
    return choose_models("compact", ["classifier"], print)[0]


@pytest.fixture
def webgpu():
    if trouble := providers.plugin_trouble():
        pytest.skip(trouble)
    return providers.providers_for("webgpu")[0]


def test_swiftshader_is_passed_over_and_its_wrong_attention_is_caught(model, webgpu):
    if not providers.adapter_of(webgpu)[1]:
        pytest.skip("this adapter is hardware")
    assert "software" in open_network(model).backend.device.why_not_gpu
    with pytest.raises(UnavailableError, match=r"WebGPU failed the known-answer check: it is off by 0\."):
        open_network(model, device="webgpu")


def test_the_network_gives_the_cpus_answer_from_tensors_in_gpu_memory(model, webgpu, monkeypatch):
    """With attention left to the CPU, so that it holds on SwiftShader too."""
    nodes = (
        node
        for path in model.folder.glob("*.onnx")
        for node in onnx.load_from_string(path.read_bytes()).graph.node
    )
    attention = {node.name for node in nodes if node.op_type == "MultiHeadAttention"}
    partly = replace(webgpu, options={"forceCpuNodeNames": "\n".join(attention)})
    monkeypatch.setattr(providers, "PROVIDERS", (partly,))
    places, read = set(), GpuBackend.read
    monkeypatch.setattr(GpuBackend, "read", lambda self, x: places.add(x.device_name()) or read(self, x))

    network = open_network(model, device="webgpu")
    device, on_the_cpu = network.backend.device, open_network(model, device="cpu")
    assert (device.backend, device.provider, places) == ("webgpu", "WebGpuExecutionProvider", {"webgpu"})
    assert "MultiHeadAttention" in device.cpu_operators
    expected = run_blocking(known_outputs(on_the_cpu))
    gap = np.abs(run_blocking(known_outputs(network)) - expected).max()
    assert 0 < gap < TOLERANCES["fp32"]
    # Small tensors bring in the graphs that work in chunks.
    small = 4 * model.weights.config.embed_dim * 200
    network.backend._current.device = replace(device, largest_tensor_bytes=small)
    assert np.abs(run_blocking(known_outputs(network)) - expected).max() < TOLERANCES["fp32"]
    if providers.adapter_of(webgpu)[1]:
        with pytest.raises(UnavailableError, match=r"f16.*Try without `precision`"):
            open_network(model, device="webgpu", precision="fp16")
