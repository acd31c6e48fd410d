"""The layers that all three stages share, on weights that `folding` has prepared.

Tensors are flat, (tokens, width), with all their sequences end to end: a GPU multiplies one tall matrix
faster than many short ones. Only attention sees where a sequence ends.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

from foldwise.network.authoring.builder import CONTRIB, AxisRange, Graph, Value

_EPSILON = 1e-5


class Memory(NamedTuple):
    """What a block's queries attend to."""

    keys: Value
    values: Value


def project(x: Value, name: str) -> Value:
    return x @ x.graph.weight(f"{name}.weight")


def linear(x: Value, name: str) -> Value:
    return x.graph.op("Gemm", x, x.graph.weight(f"{name}.weight"), x.graph.weight(f"{name}.bias"))


def hidden(x: Value, name: str) -> Value:
    return x.graph.op("BiasGelu", project(x, name), x.graph.weight(f"{name}.bias"), domain=CONTRIB)


def mlp(x: Value, name: str) -> Value:
    return linear(hidden(x, f"{name}.up"), f"{name}.down")


def attention(queries: Value, memory: Memory, heads: int) -> Value:
    """Attend on (sequences, tokens, width), which needs only linear memory on the desktop and on WebGPU."""
    return queries.graph.op("MultiHeadAttention", queries, *memory, domain=CONTRIB, num_heads=heads)


@dataclass(frozen=True)
class Stream:
    """A residual stream, whose tokens each have a mean of 0, beside its layer norm."""

    state: Value
    normalized: Value
    width: int

    @classmethod
    def of(cls, tokens: Value, width: int) -> "Stream":
        graph, state = tokens.graph, tokens.reshape(-1, width)
        normalized = graph.op("SimplifiedLayerNormalization", state, graph.ones(width), epsilon=_EPSILON)
        return cls(state, normalized, width)

    def plus(self, x: Value, layer: str) -> "Stream":
        """Add a linear layer's output. One operator adds the bias and the stream, and normalises the sum."""
        graph = x.graph
        inputs = project(x, layer), self.state, graph.ones(self.width), graph.weight(f"{layer}.bias")
        normalized, state = graph.op_with_outputs(
            "SkipSimplifiedLayerNormalization", inputs, [0, 3], domain=CONTRIB, epsilon=_EPSILON
        )
        return Stream(state, normalized, self.width)


@dataclass(frozen=True)
class Block:
    """A pre-norm transformer block, cut in two so that its memory can be computed once and kept."""

    name: str
    width: int
    heads: int
    sequences: int | Value

    def remember(self, normalized: Value) -> Memory:
        return Memory(self._keys(normalized), project(normalized, f"{self.name}.value"))

    def update(self, stream: Stream, memory: Memory) -> Stream:
        queries = self._apart(self._queries(stream.normalized))
        mixed = attention(queries, Memory(*map(self._apart, memory)), self.heads)
        stream = stream.plus(mixed.reshape(-1, self.width), f"{self.name}.out")
        return stream.plus(hidden(stream.normalized, f"{self.name}.mlp.up"), f"{self.name}.mlp.down")

    def within(self, tokens: Value, span: AxisRange) -> Value:
        """The same span of each sequence."""
        return self._apart(tokens).slice(span, axis=1).reshape(-1, self.width)

    def _apart(self, tokens: Value) -> Value:
        return tokens.reshape(self.sequences, -1, self.width)

    def _keys(self, normalized: Value) -> Value:
        # A bias on the keys would add the same to all of a query's scores, which softmax ignores.
        return project(normalized, f"{self.name}.key")

    def _queries(self, normalized: Value) -> Value:
        return linear(normalized, f"{self.name}.query")


class ScaledBlock(Block):
    """Query-aware scalable softmax, which keeps attention sharp however long the context is."""

    def _keys(self, normalized: Value) -> Value:
        # This factor belongs to the queries, but the scores are the same, and keys are computed only once.
        return super()._keys(normalized) * self._by_length(normalized.graph)

    def _queries(self, normalized: Value) -> Value:
        heads = super()._queries(normalized).reshape(-1, self.width // self.heads)
        return heads * heads.graph.op("Sigmoid", mlp(heads, f"{self.name}.by_query"))

    def _by_length(self, graph: Graph) -> Value:
        return mlp(graph.input("log_length", 1, 1), f"{self.name}.by_length")


class InducingBlock(ScaledBlock):
    """A block whose queries are learned points. onnxruntime computes their own part as it loads."""

    def summarize(self, normalized: Value) -> Stream:
        points = Stream.of(normalized.graph.weight(f"{self.name}.points"), self.width)
        states = points.state.repeat(self.sequences).reshape(-1, self.width)
        return self.update(replace(points, state=states), self.remember(normalized))

    def _keys(self, normalized: Value) -> Value:
        return Block._keys(self, normalized)

    def _queries(self, normalized: Value) -> Value:
        queries = super()._queries(normalized).reshape(-1, self.width)
        return (queries * self._by_length(queries.graph)).repeat(self.sequences)


@dataclass(frozen=True)
class RotaryBlock(Block):
    interleaved: bool

    def _keys(self, normalized: Value) -> Value:
        return self._rotate(linear(normalized, f"{self.name}.key"))

    def _queries(self, normalized: Value) -> Value:
        return self._rotate(super()._queries(normalized))

    def _rotate(self, x: Value) -> Value:
        graph = x.graph
        inputs = self._apart(x), graph.integers(0), graph.weight("rows.cos"), graph.weight("rows.sin")
        return graph.op("RotaryEmbedding", *inputs, domain=CONTRIB, interleaved=int(self.interleaved))
