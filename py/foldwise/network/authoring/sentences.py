"""The sentence encoder's graph: BERT's post-norm blocks, from embedded tokens to their last states."""

from foldwise.network.authoring.builder import Graph, Value
from foldwise.network.authoring.layers import Memory, attention, hidden, linear, project
from foldwise.network.sentences.checkpoint import BLOCKS, HEADS, WIDTH, encoder_slots
from foldwise.network.sentences.encoder import GRAPH

_EPSILON = 1e-12


def author_encoder() -> dict[str, bytes]:
    """The graph, by its file's name."""
    graph = Graph(encoder_slots())
    tokens = graph.input("tokens", "texts", "tokens", WIDTH)
    texts = tokens.size(0)
    x = _normalized(tokens.reshape(-1, WIDTH), "norm")
    for block in range(BLOCKS):
        # A bias on the keys would add the same to all of a query's scores, which softmax ignores.
        parts = linear(x, f"{block}.query"), project(x, f"{block}.key"), linear(x, f"{block}.value")
        queries, keys, values = (part.reshape(texts, -1, WIDTH) for part in parts)
        mixed = attention(queries, Memory(keys, values), HEADS).reshape(-1, WIDTH)
        x = _normalized(x + linear(mixed, f"{block}.out"), f"{block}.out.norm")
        x = _normalized(x + linear(hidden(x, f"{block}.up"), f"{block}.down"), f"{block}.down.norm")
    graph.output("states", x.reshape(texts, -1, WIDTH))
    return {f"{GRAPH}.onnx": graph.serialize(GRAPH)}


def _normalized(x: Value, name: str) -> Value:
    gain, bias = (x.graph.weight(f"{name}.{part}") for part in ("weight", "bias"))
    return x.graph.op("LayerNormalization", x, gain, bias, epsilon=_EPSILON)
