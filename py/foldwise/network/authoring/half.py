"""Rewrite a graph to multiply by its weights in 16 bits. Its inputs, outputs and weights file keep 32.

Whatever is not named here keeps 32 bits. Attention above all: its scores can overflow, and on WebGPU its
running average has the inputs' type, in which it would stall once there are thousands of keys.
"""

from collections.abc import Mapping

import onnx
from onnx import GraphProto, NodeProto, TensorProto, helper

from foldwise.network.backend import GraphName
from foldwise.network.precision import graph_stem

_PRODUCTS = {"MatMul", "Gemm"}
# These go on in 16 bits if an input arrives in them. The norms sum in 32 bits whatever they are given.
_FOLLOWERS = {
    *("Add", "Mul", "BiasGelu", "Sigmoid"),
    *("SimplifiedLayerNormalization", "SkipSimplifiedLayerNormalization"),
    *("Concat", "Expand", "Gather", "Reshape", "Slice", "Split", "Squeeze", "Transpose", "Unsqueeze"),
}
_MEASURES = {"Shape", "Size"}
# Narrower matrices, such as the embeddings and the classes' decoder, cost no time and matter most.
_NARROWEST = 32


def graph_files(graphs: Mapping[GraphName, bytes]) -> dict[str, bytes]:
    """Each graph in both precisions, by file name."""
    return {
        f"{stem}.onnx": content
        for name, graph in graphs.items()
        for stem, content in ((name, graph), (graph_stem(name, "fp16"), in_half_precision(graph)))
    }


def in_half_precision(serialized: bytes) -> bytes:
    model = onnx.load_from_string(serialized)
    nodes = _Rewriter(model.graph).rewrite()
    model.graph.ClearField("node")
    model.graph.node.extend(nodes)
    rewritten: bytes = model.SerializeToString()
    return rewritten


class _Rewriter:
    """Rewrites a graph for 16 bits, in which a value is `_half(name)`. Casts are made on demand, once."""

    def __init__(self, graph: GraphProto) -> None:
        self._graph = graph
        self._nodes: list[NodeProto] = []
        given = {each.name: each.type.tensor_type.elem_type for each in graph.input}
        types = given | {each.name: each.data_type for each in graph.initializer}
        self._floats = {name for name, kind in types.items() if kind == TensorProto.FLOAT}
        self._matrices = {each.name for each in graph.initializer if min(each.dims, default=0) >= _NARROWEST}
        # What follows from weights and shapes alone is small, and is mostly folded as the graph loads.
        self._from_cells = set(given)
        self._born_half: set[str] = set()
        self._cast: set[str] = set()

    def rewrite(self) -> list[NodeProto]:
        for node in self._graph.node:
            self._add(node)
        for output in self._graph.output:
            self._in_full(output.name)
        return self._nodes

    def _add(self, original: NodeProto) -> None:
        node, outputs = NodeProto(), [name for name in original.output if name]
        node.CopyFrom(original)
        if node.op_type in _MEASURES:
            node.input[:] = [_half(name) if name in self._born_half else name for name in node.input]
        elif self._runs_in_half(node):
            node.input[:] = [self._in_half(name) if name in self._floats else name for name in node.input]
            node.output[:] = [name and _half(name) for name in node.output]
            self._born_half.update(outputs)
        else:
            node.input[:] = [self._in_full(name) for name in node.input]
        self._nodes.append(node)
        if self._gives_floats(original):
            self._floats.update(outputs)
        if node.op_type not in _MEASURES and self._from_cells.intersection(original.input):
            self._from_cells.update(outputs)

    def _runs_in_half(self, node: NodeProto) -> bool:
        if node.op_type in _PRODUCTS:
            return node.input[0] in self._from_cells and node.input[1] in self._matrices
        return node.op_type in _FOLLOWERS and not self._born_half.isdisjoint(node.input)

    def _gives_floats(self, node: NodeProto) -> bool:
        if node.op_type == "Cast":
            return bool(helper.get_node_attr_value(node, "to") == TensorProto.FLOAT)
        return node.op_type not in _MEASURES and not self._floats.isdisjoint(node.input)

    def _in_half(self, name: str) -> str:
        if name not in self._born_half:
            self._cast_once(name, _half(name), TensorProto.FLOAT16)
        return _half(name)

    def _in_full(self, name: str) -> str:
        if name in self._born_half:
            self._cast_once(_half(name), name, TensorProto.FLOAT)
        return name

    def _cast_once(self, source: str, result: str, to: int) -> None:
        if result not in self._cast:
            self._cast.add(result)
            self._nodes.append(helper.make_node("Cast", [source], [result], name=f"Cast to {result}", to=to))


def _half(name: str) -> str:
    return f"{name}.fp16"
