"""TabICLv2's three stages as ONNX graphs.

Test rows are never keys, so the first and last stage each come as two graphs: one encodes the
training rows into memories, and the other streams any number of test rows past those memories.
"""

from collections.abc import Callable, Mapping

from foldwise.network.authoring.builder import Graph, Value
from foldwise.network.authoring.layers import (
    Block,
    InducingBlock,
    Memory,
    RotaryBlock,
    ScaledBlock,
    attention,
    linear,
    mlp,
    norm,
)
from foldwise.network.backend import GraphName
from foldwise.network.config import Config
from foldwise.network.known_answer import attention_layouts
from foldwise.network.layout import Slot


def encode_columns(graph: Graph, config: Config) -> None:
    """Stage 1, training rows: inducing points gather each labelled column and spread it to its cells."""
    labels = graph.input("labels", 1, "rows", config.label_dim)
    cells = _embed_cells(graph, config) + linear(labels, "columns.label")  # (columns, rows, embed)
    for index in range(config.col_num_blocks):
        gather = InducingBlock(f"columns.{index}.gather", config.embed_dim, config.col_nhead)
        spread = _spread_block(config, index)
        points = graph.weight(f"columns.{index}.points")  # (1, points, embed)
        summary = gather.update(points, gather.normalize(points), gather.remember(gather.normalize(cells)))
        memory = _keep(index, spread.remember(spread.normalize(summary)))  # (columns, points, embed)
        cells = spread.update(cells, spread.normalize(cells), memory)
    graph.output("cells", cells)


def query_columns(graph: Graph, config: Config) -> None:
    """Stage 1, test rows: cells read the summaries of their columns."""
    cells = _embed_cells(graph, config)
    for index in range(config.col_num_blocks):
        spread = _spread_block(config, index)
        memory = _recall(graph, index, "columns", config.col_num_inds, config.embed_dim)
        cells = spread.update(cells, spread.normalize(cells), memory)
    graph.output("cells", cells)


def mix_rows(graph: Graph, config: Config) -> None:
    """Stage 2, any rows: the cells of a row attend to each other, and its CLS tokens sum it up."""
    cells = graph.op("Transpose", graph.input("cells", "columns", "rows", config.embed_dim), perm=[1, 0, 2])
    tokens = graph.op("Concat", graph.weight("rows.cls").repeat_like(cells), cells, axis=1)
    for index in range(config.row_num_blocks):  # (rows, cls + columns, embed)
        block = RotaryBlock(f"rows.{index}", config.embed_dim, config.row_nhead, config.row_rope_interleaved)
        normalized = block.normalize(tokens)
        memory = block.remember(normalized)
        if index == config.row_num_blocks - 1:
            tokens, normalized = (x.first_tokens(config.row_num_cls) for x in (tokens, normalized))
        tokens = block.update(tokens, normalized, memory)
    graph.output("rows", norm(tokens, "rows.norm").reshape(1, -1, config.row_dim))


def encode_context(graph: Graph, config: Config) -> None:
    """Stage 3, training rows: labelled rows attend to each other, and each block's memory is kept."""
    labels = graph.input("labels", 1, "rows", config.label_dim)
    rows = graph.input("rows", 1, "rows", config.row_dim) + linear(labels, "context.label")
    for index in range(config.icl_num_blocks):
        block = _context_block(config, index)
        normalized = block.normalize(rows)
        memory = _keep(index, block.remember(normalized))  # (1, rows, row_dim)
        if index < config.icl_num_blocks - 1:
            rows = block.update(rows, normalized, memory)


def query_context(graph: Graph, config: Config) -> None:
    """Stage 3, test rows: rows attend to the training rows, and become class logits or quantiles."""
    rows = graph.input("rows", 1, "rows", config.row_dim)
    for index in range(config.icl_num_blocks):
        block = _context_block(config, index)
        rows = block.update(rows, block.normalize(rows), _recall(graph, index, 1, "context", config.row_dim))
    graph.output("outputs", mlp(norm(rows, "context.norm"), "context.decoder"))


def check_attention(graph: Graph, config: Config) -> None:
    """Each stage's attention by itself, for the known-answer check of a device."""
    for stage, (width, heads) in attention_layouts(config).items():
        queries = graph.input(f"{stage}_queries", "batch", "queries", width)
        memory = Memory(*(graph.input(f"{stage}_{part}", "batch", "keys", width) for part in Memory._fields))
        graph.output(stage, attention(queries, memory, heads))


_AUTHORS: dict[GraphName, Callable[[Graph, Config], None]] = {
    "encode_columns": encode_columns,
    "query_columns": query_columns,
    "mix_rows": mix_rows,
    "encode_context": encode_context,
    "query_context": query_context,
    "check_attention": check_attention,
}


def author_graphs(config: Config, slots: Mapping[str, Slot]) -> dict[GraphName, bytes]:
    graphs = {}
    for name, author in _AUTHORS.items():
        graph = Graph(slots)
        author(graph, config)
        graphs[name] = graph.serialize(name)
    return graphs


def _embed_cells(graph: Graph, config: Config) -> Value:
    return linear(graph.input("groups", "columns", "rows", config.col_feature_group_size), "columns.cell")


def _spread_block(config: Config, index: int) -> Block:
    return Block(f"columns.{index}.spread", config.embed_dim, config.col_nhead)


def _context_block(config: Config, index: int) -> Block:
    return ScaledBlock(f"context.{index}", config.row_dim, config.icl_nhead)


def _keep(index: int, memory: Memory) -> Memory:
    for part, value in zip(Memory._fields, memory, strict=True):
        value.graph.output(f"{part}_{index}", value)
    return memory


def _recall(graph: Graph, index: int, *shape: int | str) -> Memory:
    return Memory(*(graph.input(f"{part}_{index}", *shape) for part in Memory._fields))
