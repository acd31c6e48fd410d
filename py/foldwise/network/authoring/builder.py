"""Just enough notation to write an ONNX graph as arithmetic."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

from foldwise.network.layout import WEIGHTS_FILE, Slot

CONTRIB = "com.microsoft"
_OPSETS = {"": 21, CONTRIB: 1}
_IR_VERSION = 10


@dataclass(frozen=True)
class Value:
    graph: "Graph"
    name: str

    def __add__(self, other: "Value") -> "Value":
        return self.graph.op("Add", self, other)

    def __mul__(self, other: "Value") -> "Value":
        return self.graph.op("Mul", self, other)

    def __matmul__(self, other: "Value") -> "Value":
        return self.graph.op("MatMul", self, other)

    def reshape(self, *shape: int) -> "Value":
        """As in ONNX, 0 keeps an axis as it is and -1 takes what remains."""
        return self.graph.op("Reshape", self, self.graph.integers(*shape))

    def size(self, axis: int) -> "Value":
        return self.graph.op("Shape", self, start=axis, end=axis + 1)

    def first_tokens(self, count: int) -> "Value":
        return self.graph.op("Slice", self, *(self.graph.integers(bound) for bound in (0, count, 1)))

    def repeat_like(self, batch: "Value") -> "Value":
        """(1, tokens, width) -> (batch, tokens, width)."""
        shape = self.graph.op("Concat", batch.size(0), self.graph.integers(1, 1), axis=0)
        return self.graph.op("Expand", self, shape)


class Graph:
    def __init__(self, slots: Mapping[str, Slot]) -> None:
        self._slots = slots
        self._nodes: list[NodeProto] = []
        self._inputs: list[ValueInfoProto] = []
        self._outputs: list[ValueInfoProto] = []
        self._initializers: dict[str, TensorProto] = {}

    def input(self, name: str, *shape: int | str) -> Value:
        """An axis given by name may have any length."""
        self._inputs.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, shape))
        return Value(self, name)

    def output(self, name: str, value: Value) -> None:
        self._nodes.append(helper.make_node("Identity", [value.name], [name]))
        self._outputs.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))

    def op(self, kind: str, *inputs: Value, domain: str = "", **attributes: Any) -> Value:
        name = f"{kind}_{len(self._nodes)}"
        names = [value.name for value in inputs]
        self._nodes.append(helper.make_node(kind, names, [name], name=name, domain=domain, **attributes))
        return Value(self, name)

    def weight(self, name: str) -> Value:
        slot = self._slots[name]
        tensor = TensorProto(
            name=name, data_type=TensorProto.FLOAT, dims=slot.shape, data_location=TensorProto.EXTERNAL
        )
        place = {"location": WEIGHTS_FILE, "offset": slot.offset, "length": 4 * prod(slot.shape)}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        return self._initializer(tensor)

    def integers(self, *values: int) -> Value:
        return self._initializer(numpy_helper.from_array(np.array(values, np.int64), f"integers{values}"))

    def number(self, value: float) -> Value:
        return self._initializer(numpy_helper.from_array(np.array(value, np.float32), f"number({value})"))

    def serialize(self, name: str) -> bytes:
        graph = helper.make_graph(
            self._nodes, name, self._inputs, self._outputs, [*self._initializers.values()]
        )
        opsets = [helper.make_opsetid(domain, version) for domain, version in _OPSETS.items()]
        model = helper.make_model(
            graph, opset_imports=opsets, ir_version=_IR_VERSION, producer_name="foldwise"
        )
        serialized: bytes = model.SerializeToString()
        return serialized

    def _initializer(self, tensor: TensorProto) -> Value:
        self._initializers[tensor.name] = tensor
        return Value(self, tensor.name)
