"""Run the fp16 graphs with the rounding of a GPU.

onnxruntime's CPU provider would widen them to 32 bits from end to end. Here each node is a session of its
own, so every result is rounded, and products add up in 16 bits, term by term, as WebGPU's kernel does.
"""

import onnx
import onnxruntime
import torch
from onnx import helper, numpy_helper

from foldwise.desktop.weights.store import convert
from foldwise.network.backend import DESKTOP


def rounding(checkpoint):
    return RoundingBackend(convert(checkpoint, checkpoint.name).folder)


class RoundingBackend:
    device = DESKTOP

    def __init__(self, folder):
        self._folder, self._models, self._sessions = folder, {}, {}
        self.largest = 0.0
        """Of all 16-bit values so far."""

    async def run(self, graph, inputs):
        if graph not in self._models:
            self._models[graph] = onnx.load(self._folder / f"{graph}.fp16.onnx")
        model = self._models[graph]
        values = {each.name: numpy_helper.to_array(each) for each in model.graph.initializer} | dict(inputs)
        for node in model.graph.node:
            given = {name: values[name] for name in node.input if name}
            if node.op_type in ("MatMul", "Gemm") and given[node.input[0]].dtype == "float16":
                results = [_product(node, *(given[name] for name in node.input))]
            else:
                results = self._session(graph, node, given).run(None, given)
            values |= dict(zip(filter(None, node.output), results, strict=True))
            peaks = (float(abs(each).max(initial=0)) for each in results if each.dtype == "float16")
            self.largest = max([self.largest, *peaks])
        return {output.name: values[output.name] for output in model.graph.output}

    async def read(self, tensor):
        return tensor

    async def wait(self):
        pass

    def release(self, tensors):
        pass

    def _session(self, graph, node, given):
        if (key := (graph, node.output[0])) not in self._sessions:
            inputs = [
                helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(value.dtype), None)
                for name, value in given.items()
            ]
            outputs = [helper.make_empty_tensor_value_info(name) for name in node.output if name]
            whole, options = self._models[graph], onnxruntime.SessionOptions()
            alone = helper.make_model(
                helper.make_graph([node], "node", inputs, outputs),
                opset_imports=whole.opset_import,
                ir_version=whole.ir_version,
            )
            options.intra_op_num_threads, options.enable_cpu_mem_arena = 1, False
            self._sessions[key] = onnxruntime.InferenceSession(alone.SerializeToString(), options)
        return self._sessions[key]


def _product(node, left, right, bias=None):
    attributes = {each.name: helper.get_attribute_value(each) for each in node.attribute}
    assert not attributes.keys() - {"alpha", "beta"}, "transposes are not modelled"
    rows, right = torch.tensor(left).reshape(-1, left.shape[-1]), torch.tensor(right)
    total = torch.zeros(len(rows), right.shape[1], dtype=torch.float16)
    for column, weights in zip(rows.T[..., None], right, strict=True):
        total.addcmul_(column, weights)
    total *= attributes.get("alpha", 1)
    if bias is not None:
        total += attributes.get("beta", 1) * torch.tensor(bias)
    return total.reshape(*left.shape[:-1], right.shape[1]).numpy()
