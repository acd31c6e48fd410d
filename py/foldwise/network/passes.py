"""The calls that take rows through the three stages, in chunks that suit the device.

The first pass takes the training rows and a run of test rows together, and leaves memories behind.
Each later pass takes more test rows past those.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import log

import numpy as np

from foldwise.aliases import Floats, Floats32
from foldwise.network import costs
from foldwise.network.chunks import Chunks
from foldwise.network.config import Config
from foldwise.network.many_classes import Labelling, Node
from foldwise.network.schedule import Call, Output, Schedule

Memory = Mapping[str, Output]
"""Keys and values, under their names as inputs."""


@dataclass(frozen=True)
class Context:
    """All that test rows need of the training rows."""

    of_digits: Sequence[Memory]
    of_nodes: Sequence[Sequence[Memory]]
    """For each block of stage 3."""

    def tensors(self) -> Iterator[Output]:
        for memory in (*self.of_digits, *(block for node in self.of_nodes for block in node)):
            yield from memory.values()


@dataclass(frozen=True)
class _Queries:
    """A chunk of rows in stage 3, of which the first `known` are training rows."""

    rows: range
    known: int


class Pass:
    def __init__(
        self, chunks: Chunks, labelling: Labelling, features: Floats, context: Context | None = None
    ) -> None:
        """Without a context, `features` begin with the training rows."""
        self.schedule = Schedule()
        self._chunks, self._config = chunks, chunks.config
        self._groups = group_features(features, self._config)
        self._rows, self._columns = features.shape
        self._known = 0 if context else len(labelling.digits[0])
        digits = [_padded(digit[: self._known], self._rows) for digit in labelling.digits]

        of_digits, cells = (context.of_digits, None) if context else self._encode_columns(digits)
        summaries = self._mix_rows(digits, of_digits, cells)
        of_nodes = [list(node) for node in context.of_nodes] if context else [[] for _ in labelling.nodes]
        self.outputs = [
            self._attend_to_context(summaries, node, memories)
            for node, memories in zip(labelling.nodes, of_nodes, strict=True)
        ]
        self.context = Context(of_digits, of_nodes)

    def _encode_columns(self, digits: Sequence[Floats32]) -> tuple[list[Memory], Output | None]:
        """Stage 1, a few columns at a time: each digit's memory, and the cells if they can be held."""
        config, holds_cells = self._config, self._chunks.holds_cells(self._rows)
        graph, rows = ("encode_columns", self._rows) if holds_cells else ("summarize_columns", self._known)
        flops = costs.summarizing_flops(config, self._known, 1) + costs.spreading_flops(config, rows, 1)
        memories, cells = [], None
        for number, labels in enumerate(digits):
            calls = [
                self.schedule.call(
                    graph,
                    flops * len(columns),
                    groups=self._groups[columns.start : columns.stop, :rows],
                    labels=labels[:rows],
                    known=_span(0, self._known),
                    log_length=_log_length(self._known),
                )
                for columns in self._chunks.of_columns(rows)
            ]
            memories.append(self._memory(calls, range(config.col_num_blocks)))
            if holds_cells:
                cells = self._averaged(cells, self.schedule.join([call["cells"] for call in calls]), number)
        return memories, cells

    def _query_columns(self, rows: range, digits: Sequence[Floats32], memories: Sequence[Memory]) -> Output:
        """Stage 1 for a few rows, from its memories."""
        flops, run = (
            costs.spreading_flops(self._config, len(rows), self._columns),
            slice(rows.start, rows.stop),
        )
        cells = None
        for number, (labels, memory) in enumerate(zip(digits, memories, strict=True)):
            call = self.schedule.call(
                "query_columns", flops, groups=self._groups[:, run], labels=labels[run], **memory
            )
            cells = self._averaged(cells, call["cells"], number)
        assert cells is not None
        return cells

    def _mix_rows(
        self, digits: Sequence[Floats32], memories: Sequence[Memory], held: Output | None
    ) -> Output:
        """Stage 2, a few rows at a time."""
        parts = []
        for rows in self._chunks.of_rows(self._rows):
            cells = held or self._query_columns(rows, digits, memories)
            span = _span(rows.start, rows.stop) if held else _span(0, len(rows))
            flops = costs.mixing_flops(self._config, len(rows), self._columns)
            parts.append(self.schedule.call("mix_rows", flops, cells=cells, span=span)["summaries"])
        return self.schedule.join(parts)

    def _attend_to_context(self, summaries: Output, node: Node, memories: list[Memory]) -> Output:
        """Stage 3, block by block and a few queries at a time. A first pass adds to `memories`."""
        config, keys, last = self._config, len(node.rows), self._config.icl_num_blocks - 1
        chunks = self._queries(node)
        calls = [self._enter_context(summaries, node, chunk) for chunk in chunks]
        for index in range(last + 1):
            if self._known:
                remembering = [call for call, chunk in zip(calls, chunks, strict=True) if chunk.known]
                memories.append(self._memory(remembering, [index]))
            before, calls = calls, []
            for call, chunk in zip(before, chunks, strict=True):
                size, graph = len(chunk.rows), f"context_{index}"
                if index < last:
                    flops = costs.context_flops(config, size, keys, chunk.known)
                    inputs = {"known": _span(0, chunk.known), "log_length": _log_length(keys)}
                elif chunk.known < size:
                    flops = costs.context_flops(config, size - chunk.known, keys, 0)
                    inputs = {"span": _span(chunk.known, size)}
                else:
                    continue
                calls.append(
                    self.schedule.call(graph, flops, rows=call["next_rows"], **inputs, **memories[index])
                )
        return self.schedule.join([call["outputs"] for call in calls])

    def _queries(self, node: Node) -> list[_Queries]:
        """A node's training rows and the test rows, which share a chunk where they are neighbours."""
        test = range(self._known, self._rows)
        if not self._known:
            runs = [test]
        elif node.rows.stop == test.start:
            runs = [range(node.rows.start, test.stop)]
        else:
            runs = [node.rows, test]
        chunks = [rows for run in runs for rows in self._chunks.of_queries(run)]
        return [_Queries(rows, len(range(rows.start, min(rows.stop, self._known)))) for rows in chunks]

    def _enter_context(self, summaries: Output, node: Node, chunk: _Queries) -> Call:
        return self.schedule.call(
            "enter_context",
            costs.context_flops(self._config, 0, 0, chunk.known),
            summaries=summaries,
            span=_span(chunk.rows.start, chunk.rows.stop),
            labels=_padded(node.labels[chunk.rows.start - node.rows.start :][: chunk.known], len(chunk.rows)),
            known=_span(0, chunk.known),
            log_length=_log_length(len(node.rows)),
        )

    def _memory(self, calls: Sequence[Call], blocks: Sequence[int]) -> Memory:
        names = [f"{part}_{index}" for index in blocks for part in ("keys", "values")]
        return {name: self.schedule.join([call[name] for call in calls]) for name in names}

    def _averaged(self, mean: Output | None, cells: Output, earlier: int) -> Output:
        if mean is None:
            return cells
        share = np.array([1 / (earlier + 1)], np.float32)
        return self.schedule.call("blend", 0, mean=mean, next=cells, share=share)["blended"]


def group_features(features: Floats, config: Config) -> Floats32:
    """(rows, columns) -> (columns, rows, group): the columns 1, 2, 4, … places on, circularly."""
    columns = features.shape[1]
    members = (np.arange(columns)[:, None] + 2 ** np.arange(config.col_feature_group_size)) % columns
    return np.ascontiguousarray(features.astype(np.float32)[:, members].transpose(1, 0, 2))


def _padded(labels: Floats32, rows: int) -> Floats32:
    """Followed by test rows, whose labels are all zeros."""
    return np.vstack([labels, np.zeros((rows - len(labels), labels.shape[1]), np.float32)])


def _span(start: int, stop: int) -> Floats32:
    return np.empty((start, stop, 0), np.float32)


def _log_length(rows: int) -> Floats32:
    return np.array([[log(rows)]], np.float32)
