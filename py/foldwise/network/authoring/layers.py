"""The layers that all three stages share. Tensors are (batch, tokens, width)."""

from dataclasses import dataclass
from typing import NamedTuple

from onnx import TensorProto

from foldwise.network.authoring.builder import CONTRIB, Value


class Memory(NamedTuple):
    """What a block's queries attend to."""

    keys: Value
    values: Value


def project(x: Value, name: str) -> Value:
    return x @ x.graph.weight(f"{name}.weight")


def linear(x: Value, name: str) -> Value:
    return project(x, name) + x.graph.weight(f"{name}.bias")


def norm(x: Value, name: str) -> Value:
    scale, bias = x.graph.weight(f"{name}.weight"), x.graph.weight(f"{name}.bias")
    return x.graph.op("LayerNormalization", x, scale, bias, axis=-1, epsilon=1e-5)


def mlp(x: Value, name: str) -> Value:
    bias = x.graph.weight(f"{name}.up.bias")
    return linear(x.graph.op("BiasGelu", project(x, f"{name}.up"), bias, domain=CONTRIB), f"{name}.down")


def attention(queries: Value, memory: Memory, heads: int) -> Value:
    # With 3-D inputs this operator needs only linear memory on the desktop and on WebGPU.
    return queries.graph.op("MultiHeadAttention", queries, *memory, domain=CONTRIB, num_heads=heads)


@dataclass(frozen=True)
class Block:
    """A pre-norm transformer block, cut in two so that its memory can be computed once and kept."""

    name: str
    width: int
    heads: int

    def normalize(self, x: Value) -> Value:
        return norm(x, f"{self.name}.norm1")

    def remember(self, normalized: Value) -> Memory:
        return Memory(self._keys(normalized), project(normalized, f"{self.name}.value"))

    def update(self, x: Value, normalized: Value, memory: Memory) -> Value:
        x = x + linear(attention(self._queries(normalized, memory), memory, self.heads), f"{self.name}.out")
        return x + mlp(norm(x, f"{self.name}.norm2"), f"{self.name}.mlp")

    def _keys(self, normalized: Value) -> Value:
        # A bias on the keys would add the same to all of a query's scores, which softmax ignores.
        return project(normalized, f"{self.name}.key")

    def _queries(self, normalized: Value, memory: Memory) -> Value:
        return linear(normalized, f"{self.name}.query")


class ScaledBlock(Block):
    """Query-aware scalable softmax, which keeps attention sharp however long the context is."""

    def _queries(self, normalized: Value, memory: Memory) -> Value:
        graph, queries = normalized.graph, super()._queries(normalized, memory)
        log_length = graph.op("Log", graph.op("Cast", memory.keys.size(1), to=TensorProto.FLOAT))
        by_length = mlp(log_length.reshape(1, 1), f"{self.name}.by_length")
        per_head = queries.reshape(0, -1, self.width // self.heads)
        by_query = graph.op("Tanh", mlp(per_head, f"{self.name}.by_query")) + graph.number(1)
        return queries * by_length * by_query.reshape(0, -1, self.width)


class InducingBlock(ScaledBlock):
    """Its queries are learned points, the same for every column, so they are computed once."""

    def _queries(self, normalized: Value, memory: Memory) -> Value:
        return super()._queries(normalized, memory).repeat_like(memory.keys)


@dataclass(frozen=True)
class RotaryBlock(Block):
    interleaved: bool

    def _keys(self, normalized: Value) -> Value:
        return self._rotate(linear(normalized, f"{self.name}.key"))

    def _queries(self, normalized: Value, memory: Memory) -> Value:
        return self._rotate(super()._queries(normalized, memory))

    def _rotate(self, x: Value) -> Value:
        graph = x.graph
        first_position, tables = graph.integers(0), (graph.weight("rows.cos"), graph.weight("rows.sin"))
        return graph.op(
            "RotaryEmbedding", x, first_position, *tables, domain=CONTRIB, interleaved=int(self.interleaved)
        )
