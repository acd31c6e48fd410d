import asyncio
from dataclasses import replace

import numpy as np
import onnx
import pytest

from foldwise.desktop.weights.choice import KINDS, choose_models, compact_checkpoint
from foldwise.network.known_answer import known_outputs, network_error
from foldwise.network.precision import TOLERANCES
from tests.support.half import rounding
from tests.support.networks import load_network


@pytest.mark.parametrize("kind", KINDS)
def test_rounded_as_on_a_gpu_it_needs_its_own_tolerance_and_keeps_it(kind):
    exact = load_network(compact_checkpoint(kind), threads=1)
    rounded = replace(exact, backend=rounding(compact_checkpoint(kind)))
    error = asyncio.run(network_error(rounded, asyncio.run(known_outputs(exact, "fp16")), "fp16"))
    assert TOLERANCES["fp32"] < error < TOLERANCES["fp16"]
    assert 0 < rounded.backend.largest < np.finfo(np.float16).max / 10


def test_wide_products_take_16_bits_and_attention_and_the_graphs_ends_keep_32():
    (model,) = choose_models("compact", ["classifier"], print)
    graph = onnx.load_from_string((model.folder / "context_0.fp16.onnx").read_bytes()).graph
    in_half = {node.op_type for node in graph.node if any(name.endswith(".fp16") for name in node.input)}
    assert {"MatMul", "Gemm"} <= in_half
    assert "MultiHeadAttention" in {node.op_type for node in graph.node} - in_half
    assert {each.type.tensor_type.elem_type for each in (*graph.input, *graph.output)} == {
        onnx.TensorProto.FLOAT
    }
