"""TabICLv2's three stages as ONNX graphs.

Training and test rows go through them together, the training rows first: `known` says how many there
are. Only those become keys, so their memories can be kept, and any number of test rows streamed past.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from foldwise.network.authoring.builder import AxisRange, Graph, Value
from foldwise.network.authoring.layers import (
    Block,
    InducingBlock,
    Memory,
    RotaryBlock,
    ScaledBlock,
    Stream,
    attention,
    linear,
    mlp,
    project,
)
from foldwise.network.backend import GraphName
from foldwise.network.config import Config
from foldwise.network.known_answer import attention_layouts
from foldwise.network.layout import Slot


def encode_columns(graph: Graph, config: Config, *, with_cells: bool = True) -> None:
    """Stage 1: inducing points gather each column's labelled cells, and spread a summary to all of them."""
    cells, columns = _embed_cells(graph, config)
    known = graph.span("known")
    for index, spread in enumerate(_spread_blocks(config, columns)):
        gather = InducingBlock(f"columns.{index}.gather", cells.width, config.col_nhead, columns)
        summary = gather.summarize(gather.within(cells.normalized, known))  # (columns × points, embed)
        memory = _keep(index, spread.remember(summary.normalized))
        if with_cells or index < config.col_num_blocks - 1:
            cells = spread.update(cells, memory)
    if with_cells:
        graph.output("cells", cells.state.reshape(columns, -1, cells.width))


def query_columns(graph: Graph, config: Config) -> None:
    """Stage 1, once the columns are summarised: the cells of any rows read those summaries."""
    cells, columns = _embed_cells(graph, config)
    for index, spread in enumerate(_spread_blocks(config, columns)):
        cells = spread.update(cells, _recall(graph, index, cells.width))
    graph.output("cells", cells.state.reshape(columns, -1, cells.width))


def mix_rows(graph: Graph, config: Config) -> None:
    """Stage 2: the cells of a row attend to each other, and its CLS tokens sum it up."""
    width, cls = config.embed_dim, AxisRange(0, config.row_num_cls)
    cells = graph.input("cells", "columns", "rows", width).slice(graph.span("span"), axis=1)
    rows = cells.size(1)
    parts = graph.weight("rows.cls").repeat(rows), graph.op("Transpose", cells, perm=[1, 0, 2])
    tokens = Stream.of(graph.op("Concat", *parts, axis=1), width)  # (rows × (cls + columns), embed)
    for index in range(config.row_num_blocks):
        block = RotaryBlock(f"rows.{index}", width, config.row_nhead, rows, config.row_rope_interleaved)
        memory = block.remember(tokens.normalized)
        if index == config.row_num_blocks - 1:
            tokens = Stream.of(block.within(tokens.state, cls), width)
        tokens = block.update(tokens, memory)
    summaries = tokens.normalized * graph.weight("rows.norm.weight") + graph.weight("rows.norm.bias")
    summaries = summaries.reshape(-1, config.row_dim)
    graph.output("summaries", summaries - graph.op("ReduceMean", summaries, graph.integers(1)))


def enter_context(graph: Graph, config: Config) -> None:
    """Stage 3 begins: training rows get their labels, and make the first block's memory."""
    summaries = graph.input("summaries", "all_rows", config.row_dim).slice(graph.span("span"), axis=0)
    rows = Stream.of(summaries + _embed_labels(graph, config, "context.label"), config.row_dim)
    _hand_on(rows, config, 0)


def attend_to_context(graph: Graph, config: Config, index: int) -> None:
    """A block of stage 3: rows attend to the training rows, and those make the next block's memory.

    Each block is a graph, since it needs the whole memory but can take its queries a few at a time.
    """
    rows = Stream.of(graph.input("rows", "rows", config.row_dim), config.row_dim)
    rows = _context_block(config, index).update(rows, _recall(graph, index, rows.width))
    _hand_on(rows, config, index + 1)


def leave_context(graph: Graph, config: Config, index: int) -> None:
    """The last block, which only test rows need: they become class logits or quantiles."""
    rows = graph.input("rows", "rows", config.row_dim).slice(graph.span("span"), axis=0)
    block = _context_block(config, index)
    answers = block.update(Stream.of(rows, config.row_dim), _recall(graph, index, config.row_dim))
    graph.output("outputs", mlp(answers.normalized, "context.decoder"))


def join(graph: Graph, _: Config) -> None:
    """Two chunks, end to end."""
    graph.output("joined", graph.op("Concat", graph.input("first"), graph.input("second"), axis=0))


def blend(graph: Graph, _: Config) -> None:
    """A step of a running mean."""
    mean = graph.input("mean")
    graph.output("blended", mean + (graph.input("next") - mean) * graph.input("share", 1))


def check_attention(graph: Graph, config: Config) -> None:
    """Each stage's attention by itself, for the known-answer check of a device."""
    for stage, (width, heads) in attention_layouts(config).items():
        queries = graph.input(f"{stage}_queries", "batch", "queries", width)
        memory = Memory(*(graph.input(f"{stage}_{part}", "batch", "keys", width) for part in Memory._fields))
        graph.output(stage, attention(queries, memory, heads))


def author_graphs(config: Config, slots: Mapping[str, Slot]) -> dict[GraphName, bytes]:
    last = config.icl_num_blocks - 1
    authors: dict[GraphName, Callable[[Graph, Config], None]] = {
        "encode_columns": encode_columns,
        "summarize_columns": partial(encode_columns, with_cells=False),
        "query_columns": query_columns,
        "mix_rows": mix_rows,
        "enter_context": enter_context,
        **{f"context_{index}": partial(attend_to_context, index=index) for index in range(last)},
        f"context_{last}": partial(leave_context, index=last),
        "join": join,
        "blend": blend,
        "check_attention": check_attention,
    }
    graphs = {}
    for name, author in authors.items():
        graph = Graph(slots)
        author(graph, config)
        graphs[name] = graph.serialize(name)
    return graphs


def _embed_cells(graph: Graph, config: Config) -> tuple[Stream, Value]:
    """The cells, (columns × rows, embed), and the number of columns."""
    size, width = config.col_feature_group_size, config.embed_dim
    groups = graph.input("groups", "columns", "rows", size)
    cells = linear(groups.reshape(-1, size), "columns.cell").reshape(groups.size(0), -1, width)
    return Stream.of(cells + _embed_labels(graph, config, "columns.label"), width), groups.size(0)


def _embed_labels(graph: Graph, config: Config, layer: str) -> Value:
    """Embed the labels. A training row's is followed by a 1 for the bias, and a test row has only zeros."""
    return project(graph.input("labels", "rows", config.label_dim + 1), layer)


def _spread_blocks(config: Config, columns: Value) -> Iterator[Block]:
    for index in range(config.col_num_blocks):
        yield Block(f"columns.{index}.spread", config.embed_dim, config.col_nhead, columns)


def _context_block(config: Config, index: int) -> Block:
    return ScaledBlock(f"context.{index}", config.row_dim, config.icl_nhead, sequences=1)


def _hand_on(rows: Stream, config: Config, index: int) -> None:
    """What the next block of stage 3 takes: these rows, and their part of its memory."""
    graph = rows.state.graph
    graph.output("next_rows", rows.state)
    _keep(index, _context_block(config, index).remember(rows.normalized.slice(graph.span("known"), axis=0)))


def _keep(index: int, memory: Memory) -> Memory:
    for part, value in zip(Memory._fields, memory, strict=True):
        value.graph.output(f"{part}_{index}", value)
    return memory


def _recall(graph: Graph, index: int, width: int) -> Memory:
    return Memory(*(graph.input(f"{part}_{index}", "keys", width) for part in Memory._fields))
