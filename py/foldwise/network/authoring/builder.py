"""Just enough notation to write an ONNX graph as arithmetic."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any, NamedTuple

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

    def __sub__(self, other: "Value") -> "Value":
        return self.graph.op("Sub", self, other)

    def __mul__(self, other: "Value") -> "Value":
        return self.graph.op("Mul", self, other)

    def __matmul__(self, other: "Value") -> "Value":
        return self.graph.op("MatMul", self, other)

    def reshape(self, *shape: "int | Value") -> "Value":
        """Change the shape. An axis of -1 takes what remains."""
        return self.graph.op("Reshape", self, self.graph.integers(*shape))

    def size(self, axis: int) -> "Value":
        return self.graph.op("Shape", self, start=axis, end=axis + 1)

    def slice(self, span: "AxisRange", axis: int) -> "Value":
        return self.graph.op("Slice", self, *map(self.graph.integers, (*span, axis)))

    def repeat(self, times: "int | Value") -> "Value":
        """Stack copies: (tokens, width) -> (times, tokens, width)."""
        return self.graph.op("Expand", self, self.graph.integers(times, 1, 1))


class AxisRange(NamedTuple):
    start: int | Value
    stop: int | Value


class Graph:
    def __init__(self, slots: Mapping[str, Slot]) -> None:
        self._slots = slots
        self._nodes: list[NodeProto] = []
        self._inputs: dict[str, ValueInfoProto] = {}
        self._outputs: list[ValueInfoProto] = []
        self._initializers: dict[str, TensorProto] = {}

    def input(self, name: str, *shape: int | str) -> Value:
        """Declare an input. An axis given by name may have any length. Without a shape, any will do."""
        self._inputs[name] = helper.make_tensor_value_info(name, TensorProto.FLOAT, shape or None)
        return Value(self, name)

    def span(self, name: str) -> AxisRange:
        """A range of rows, given as the shape of an empty input: shapes stay on the host, and exact."""
        empty = self.input(name, f"{name}_start", f"{name}_stop", 0)
        return AxisRange(empty.size(0), empty.size(1))

    def output(self, name: str, value: Value) -> None:
        self._nodes.append(helper.make_node("Identity", [value.name], [name]))
        self._outputs.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))

    def op(self, kind: str, *inputs: Value, **attributes: Any) -> Value:
        return self.op_with_outputs(kind, inputs, [0], **attributes)[0]

    def op_with_outputs(
        self, kind: str, inputs: Sequence[Value], wanted: Sequence[int], **attributes: Any
    ) -> list[Value]:
        name = f"{kind}_{len(self._nodes)}"
        outputs = [f"{name}.{place}" if place in wanted else "" for place in range(max(wanted) + 1)]
        names = [value.name for value in inputs]
        self._nodes.append(helper.make_node(kind, names, outputs, name=name, **attributes))
        return [Value(self, outputs[place]) for place in wanted]

    def weight(self, name: str) -> Value:
        slot = self._slots[name]
        tensor = TensorProto(
            name=name, data_type=TensorProto.FLOAT, dims=slot.shape, data_location=TensorProto.EXTERNAL
        )
        place = {"location": WEIGHTS_FILE, "offset": slot.offset, "length": 4 * prod(slot.shape)}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        return self._initializer(tensor)

    def integers(self, *values: int | Value) -> Value:
        if all(isinstance(value, int) for value in values):
            return self._initializer(numpy_helper.from_array(np.array(values, np.int64), f"integers{values}"))
        parts = [self.integers(value) if isinstance(value, int) else value for value in values]
        return parts[0] if len(parts) == 1 else self.op("Concat", *parts, axis=0)

    def ones(self, count: int) -> Value:
        return self._initializer(numpy_helper.from_array(np.ones(count, np.float32), f"ones({count})"))

    def serialize(self, name: str) -> bytes:
        graph = helper.make_graph(
            self._nodes, name, [*self._inputs.values()], self._outputs, [*self._initializers.values()]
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
