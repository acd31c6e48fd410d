"""The calls that take rows through the three stages, in chunks that suit the device.

The first pass takes the training rows and a run of test rows together, and leaves memories behind.
Each later pass takes more test rows past those.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from math import log

import numpy as np

from foldwise.aliases import Floats, Floats32
from foldwise.network import costs
from foldwise.network.chunks import Chunks
from foldwise.network.config import Config
from foldwise.network.many_classes import Labelling, Node
from foldwise.network.program import Call, FutureTensor, Program

Memory = Mapping[str, FutureTensor]
"""Keys and values, under their names as inputs."""


@dataclass(frozen=True)
class ContextTensors:
    """All that test rows need of the training rows."""

    of_digits: Sequence[Sequence[Memory]]
    """For each panel of columns."""
    of_nodes: Sequence[Sequence[Memory]]
    """For each block of stage 3."""

    def tensors(self) -> Iterator[FutureTensor]:
        for memory in chain(*self.of_digits, *self.of_nodes):
            yield from memory.values()


@dataclass(frozen=True)
class _Queries:
    """A chunk of rows in stage 3, of which the first `known` are training rows."""

    rows: range
    known: int


class ForwardPass:
    """A `program` that makes the `outputs` of each node of the labelling, and at first the `context`."""

    def __init__(
        self, chunks: Chunks, labelling: Labelling, features: Floats, context: ContextTensors | None = None
    ) -> None:
        """Write down the calls. Without a context, `features` begin with the training rows."""
        self.program = Program()
        self._chunks, self._config = chunks, chunks.config
        self._features = group_features(features, self._config)
        self._rows, self._known = len(features), 0 if context else chunks.context_rows
        self._digits = [_padded(digit[: self._known], self._rows) for digit in labelling.digits]

        of_digits, cells = (context.of_digits, None) if context else self._encode_columns()
        if cells:
            summaries = self._mix_rows(cells, self._rows)
        else:
            bands = chunks.bands(self._rows)
            summaries = self.program.join(
                [self._mix_rows(self._query_columns(band, of_digits), len(band)) for band in bands]
            )
        of_nodes = [list(node) for node in context.of_nodes] if context else [[] for _ in labelling.nodes]
        self.outputs = [
            self._attend_to_context(summaries, node, memories)
            for node, memories in zip(labelling.nodes, of_nodes, strict=True)
        ]
        self.context = ContextTensors(of_digits, of_nodes)

    def _encode_columns(self) -> tuple[list[list[Memory]], FutureTensor | None]:
        """Stage 1, a few columns at a time: each digit's memories, and the cells if they can be held."""
        config, holds_cells = self._config, self._chunks.holds_cells(self._rows)
        graph, rows = ("encode_columns", self._rows) if holds_cells else ("summarize_columns", self._known)
        flops = costs.summarizing_flops(config, self._known, 1) + costs.spreading_flops(config, rows, 1)
        context = {"known": _span(0, self._known), "log_length": _log_length(self._known)}
        of_digits, cells = [], None
        for number, labels in enumerate(self._digits):
            memories, every_call = [], []
            for panel in self._chunks.panels():
                calls = [
                    self.program.call(
                        graph, flops * len(columns), **self._tile(columns, range(rows), labels), **context
                    )
                    for columns in self._chunks.of_columns(panel, rows)
                ]
                memories.append(self._memory(calls, range(config.col_num_blocks)))
                every_call += calls
            of_digits.append(memories)
            if holds_cells:
                cells = self._averaged(cells, every_call, number)
        return of_digits, cells

    def _query_columns(self, band: range, of_digits: Sequence[Sequence[Memory]]) -> FutureTensor:
        """Stage 1 for a band of rows, from its memories."""
        flops, cells = costs.spreading_flops(self._config, len(band), 1), None
        for number, (labels, memories) in enumerate(zip(self._digits, of_digits, strict=True)):
            calls = [
                self.program.call(
                    "query_columns", flops * len(panel), **self._tile(panel, band, labels), **memory
                )
                for panel, memory in zip(self._chunks.panels(), memories, strict=True)
            ]
            cells = self._averaged(cells, calls, number)
        assert cells is not None
        return cells

    def _mix_rows(self, cells: FutureTensor, rows: int) -> FutureTensor:
        """Stage 2, a few rows at a time."""
        flops = costs.mixing_flops(self._config, 1, self._chunks.columns)
        calls = [
            self.program.call("mix_rows", flops * len(run), cells=cells, span=_span(run.start, run.stop))
            for run in self._chunks.of_rows(rows)
        ]
        return self.program.join([call["summaries"] for call in calls])

    def _attend_to_context(self, summaries: FutureTensor, node: Node, memories: list[Memory]) -> FutureTensor:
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
                    self.program.call(graph, flops, rows=call["next_rows"], **inputs, **memories[index])
                )
        return self.program.join([call["outputs"] for call in calls])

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

    def _enter_context(self, summaries: FutureTensor, node: Node, chunk: _Queries) -> Call:
        return self.program.call(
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
        return {name: self.program.join([call[name] for call in calls]) for name in names}

    def _tile(self, columns: range, rows: range, labels: Floats32) -> dict[str, Floats32]:
        run = slice(rows.start, rows.stop)
        return {"groups": self._features[columns.start : columns.stop, run], "labels": labels[run]}

    def _averaged(self, mean: FutureTensor | None, calls: Sequence[Call], earlier: int) -> FutureTensor:
        """The mean of these calls' cells and of the `earlier` digits'."""
        cells = self.program.join([call["cells"] for call in calls])
        if mean is None:
            return cells
        share = np.array([1 / (earlier + 1)], np.float32)
        return self.program.call("blend", 0, mean=mean, next=cells, share=share)["blended"]


def group_features(features: Floats, config: Config) -> Floats32:
    """Group each column with those 1, 2, 4, … places on, circularly, as (columns, rows, group)."""
    columns = features.shape[1]
    members = (np.arange(columns)[:, None] + 2 ** np.arange(config.col_feature_group_size)) % columns
    return np.ascontiguousarray(features.astype(np.float32)[:, members].transpose(1, 0, 2))


def _padded(labels: Floats32, rows: int) -> Floats32:
    """Append the labels of test rows, which are all zeros."""
    return np.vstack([labels, np.zeros((rows - len(labels), labels.shape[1]), np.float32)])


def _span(start: int, stop: int) -> Floats32:
    return np.empty((start, stop, 0), np.float32)


def _log_length(rows: int) -> Floats32:
    return np.array([[log(rows)]], np.float32)
