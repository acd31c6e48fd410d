"""The sentence encoder, with its real weights."""

import asyncio
from dataclasses import replace

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import helper, numpy_helper

from foldwise.desktop.devices.sentences import open_encoder
from foldwise.errors import UnavailableError
from foldwise.network.backend import DeviceLostError
from foldwise.network.sentences.checkpoint import MODEL_FILE
from foldwise.network.sentences.known_answer import require_known_vectors
from foldwise.network.sentences.protobuf import read_tensors
from tests.network.odd_texts import ODD_TEXTS
from tests.support.encoder import published

TEXTS = ["The tap drips", "The rent rose", "Water is leaking from the faucet", *ODD_TEXTS]


@pytest.fixture
def encoder(encoder_folder):
    return asyncio.run(open_encoder(encoder_folder, threads=2, device="cpu"))


def published_graph_without_rounding():
    """The file's own graph, with each product of 8-bit integers replaced by one of floats."""
    model = onnx.load(published(MODEL_FILE))
    arrays = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
    nodes = []
    for node in model.graph.node:
        if node.op_type == "DynamicQuantizeLinear":
            nodes.append(helper.make_node("Identity", node.input, node.output[:1]))
            nodes.append(helper.make_node("Constant", [], node.output[1:2], value_float=1.0))
        elif node.op_type == "MatMulInteger":
            steps = arrays[node.input[1]].astype(np.float32) - arrays[node.input[3]]
            model.graph.initializer.append(numpy_helper.from_array(steps, f"{node.name}.steps"))
            nodes.append(helper.make_node("MatMul", [node.input[0], f"{node.name}.steps"], node.output))
        else:
            nodes.append(node)
    model.graph.ClearField("node")
    model.graph.ClearField("value_info")
    model.graph.node.extend(nodes)
    model.opset_import[0].version = 12
    options = onnxruntime.SessionOptions()
    options.log_severity_level, options.intra_op_num_threads = 3, 1
    return onnxruntime.InferenceSession(model.SerializeToString(), options)


def test_the_files_tensors_are_read_as_onnx_reads_them(encoder_cache):
    ours, theirs = read_tensors(published(MODEL_FILE).read_bytes()), onnx.load(published(MODEL_FILE)).graph
    assert list(ours) == [tensor.name for tensor in theirs.initializer]
    for tensor in theirs.initializer:
        np.testing.assert_array_equal(ours[tensor.name], numpy_helper.to_array(tensor), strict=True)


def test_texts_encoded_together_get_what_the_published_graph_gives_each_alone(encoder):
    vectors, session = asyncio.run(encoder.vectors(TEXTS)), published_graph_without_rounding()
    for text, vector in zip(TEXTS, vectors, strict=True):
        ids = np.array([encoder.tokenizer.tokens(text)], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = session.run(None, inputs)[0][0].mean(axis=0)
        np.testing.assert_allclose(vector, mean / np.linalg.norm(mean), rtol=0, atol=1e-5)
    assert vectors[0] @ vectors[2] > vectors[0] @ vectors[1] + 0.2
    assert asyncio.run(encoder.vectors([])).shape == (0, 384)


class Faulty:
    """Passes calls on to a backend, and its answers through `change`."""

    def __init__(self, backend, change):
        self.device, self.run, self.release, self.change = (
            backend.device,
            backend.run,
            backend.release,
            change,
        )

    async def read(self, tensor):
        return self.change(tensor)


def test_only_the_unfinished_batches_run_again_after_a_device_is_lost(encoder):
    texts, reads = TEXTS[:4], []

    def lose_the_second(means):
        reads.append(means)
        if len(reads) == 2:
            raise DeviceLostError("lost")
        return means

    vectors = asyncio.run(replace(encoder, backend=Faulty(encoder.backend, lose_the_second)).vectors(texts))
    np.testing.assert_allclose(vectors, asyncio.run(encoder.vectors(texts)), rtol=0, atol=1e-6)
    assert len(reads) == len({len(encoder.tokenizer.tokens(text)) for text in texts}) + 1


@pytest.mark.parametrize(("shift", "outcome"), [(0.01, "it is off by"), (np.nan, "not numbers")])
def test_a_device_must_give_the_known_vectors(encoder, shift, outcome):
    asyncio.run(require_known_vectors(encoder, "The CPU"))
    wrong = replace(encoder, backend=Faulty(encoder.backend, lambda means: means + shift))
    with pytest.raises(UnavailableError, match=outcome):
        asyncio.run(require_known_vectors(wrong, "The GPU"))
