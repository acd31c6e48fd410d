"""How much of a table a device takes at once, and how much in all."""

from dataclasses import dataclass, replace
from itertools import pairwise

from foldwise.network import costs
from foldwise.network.backend import Device
from foldwise.network.config import Config

TEST_ROWS = 1024
"""A run of test rows. More at once would buy no speed."""
_MB = 2**20
# WebGPU's workgroups in one dimension. A norm takes one for each token, and beyond that may overrun.
_MOST_TOKENS = 65_535
_ROWS_WORTH_A_BAND = 128
_CALLS_A_STEP = 4
# Time grows with the square of the context. The second is the longest that TabICLv2 was pre-trained on.
_DEFAULT_ROWS_ON_WASM, _DEFAULT_ROWS = 8_192, 48_000


@dataclass(frozen=True)
class _Appetite:
    chunk_bytes: int
    """A chunk's widest tensor. A processor wants it in its cache, and a GPU wants few dispatches."""
    cell_bytes: int
    """The cells that wait between stages 1 and 2. Those of a larger table are computed twice instead."""
    score_bytes: int
    """One call's attention scores. Only WASM is sure to write them out."""
    flops_a_step: int
    """The work between two reports of progress."""


_CPU = _Appetite(2 * _MB, 128 * _MB, 1024 * _MB, 4 * 10**9)
_WASM = _Appetite(2 * _MB, 64 * _MB, 64 * _MB, 4 * 10**9)
_GPU = _Appetite(32 * _MB, 32 * _MB, 1024 * _MB, 200 * 10**9)
# onnxruntime pools the buffers that it has used, which comes to about 20 times a chunk's widest tensor.
# Beside a long context there is no room for that, and attention takes most of the time in any case.
_CROWDED_GPU, _CROWDING_BYTES = replace(_GPU, chunk_bytes=8 * _MB, cell_bytes=8 * _MB), 96 * _MB


def most_rows(config: Config, device: Device, columns: int) -> int:
    """The default size of a context.

    Its memories may add up to the device's largest tensor, and so may its cells. The first bounds what a
    pass holds, and the second its time on a wide table.
    """
    cell_floats = config.ff_factor * config.embed_dim * (columns + config.row_num_cls)
    fitting = device.largest_tensor_bytes // (4 * max(cell_floats, _memory_floats(config)))
    return min(fitting, _DEFAULT_ROWS_ON_WASM if device.backend == "wasm" else _DEFAULT_ROWS)


@dataclass(frozen=True)
class Chunks:
    """Cuts each stage along the axis on which it attends to nothing."""

    config: Config
    device: Device
    context_rows: int
    columns: int
    flops_a_call: int = 2**62
    """Only one column or one row, which cannot be cut, may take more."""

    @property
    def flops_a_step(self) -> int:
        return min(self._appetite.flops_a_step, _CALLS_A_STEP * self.flops_a_call)

    def largest_call(self, rows: int) -> int:
        """The operations of the largest call in a pass over so many rows, or a few more."""
        return max(
            min(self._most_columns(rows), self.columns) * self._column_flops(rows),
            min(self._most_mixed_rows, rows) * self._row_flops,
            min(self.most_queries(self.context_rows), rows) * self._query_flops(self.context_rows),
        )

    def of_columns(self, columns: range, rows: int) -> list[range]:
        """Cut the columns for stage 1."""
        return _cut(columns, self._most_columns(rows))

    def bands(self, rows: int) -> list[range]:
        """The rows whose cells are made together from stage 1's summaries."""
        return _cut(range(rows), self._band_rows)

    def panels(self) -> list[range]:
        """The columns whose summaries are kept together: a chunk of a band."""
        return self.of_columns(range(self.columns), self._band_rows)

    def of_rows(self, rows: int) -> list[range]:
        """Cut the rows for stage 2."""
        return _cut(range(rows), self._most_mixed_rows)

    def of_queries(self, rows: range) -> list[range]:
        """Cut the queries for stage 3."""
        return _cut(rows, self.most_queries(self.context_rows))

    def most_queries(self, keys: int) -> int:
        config = self.config
        pairs = self._score_floats // config.icl_nhead
        if self.device.backend == "wasm":
            # It counts a head's 2 × queries × keys × width operations in 32 bits, and fails if they overflow.
            pairs = min(pairs, (2**31 - 1) // (2 * config.row_dim // config.icl_nhead))
        in_time = self.flops_a_call // self._query_flops(keys)
        return max(min(self._most_tokens(config.row_dim), pairs // keys, in_time), 1)

    def holds_cells(self, rows: int) -> bool:
        return rows <= self._held_rows

    def pass_bytes(self, levels: int) -> int:
        """About the most that one member's tensors take, with so many `levels` in its tree of classes."""
        config, rows = self.config, self.context_rows + TEST_ROWS
        summaries = 2 * self.columns * config.col_num_blocks * config.col_num_inds * config.embed_dim
        cells = min(rows, self._held_rows) * self.columns * config.embed_dim
        # Joining doubles a tensor for a moment, and attention copies its keys and values.
        joining = (1 + levels) * cells
        attending = levels * self.context_rows * _memory_floats(config) + 6 * rows * config.row_dim
        chunk = 4 * config.ff_factor * config.embed_dim * min(rows * self.columns, self._most_cells(1))
        if self.device.backend == "wasm":
            chunk += config.icl_nhead * self.context_rows * len(self.of_queries(range(rows))[-1])
        return 4 * (levels * summaries + max(joining, attending) + chunk)

    @property
    def _appetite(self) -> _Appetite:
        is_crowded = 4 * self.context_rows * _memory_floats(self.config) > _CROWDING_BYTES
        return {"cpu": _CPU, "wasm": _WASM}.get(self.device.backend, _CROWDED_GPU if is_crowded else _GPU)

    @property
    def _held_rows(self) -> int:
        room = min(self._appetite.cell_bytes, self.device.largest_tensor_bytes)
        return room // (4 * self.columns * self.config.embed_dim)

    @property
    def _band_rows(self) -> int:
        in_a_chunk = self._most_cells(self._column_scores) // (self.columns + self.config.row_num_cls)
        # Each band reads all the summaries, which are as large as the cells of many rows.
        in_time = self.flops_a_call // costs.spreading_flops(self.config, 1, 1)
        return max(min(in_a_chunk, in_time), min(_ROWS_WORTH_A_BAND, self._held_rows), 1)

    @property
    def _most_mixed_rows(self) -> int:
        tokens = self.columns + self.config.row_num_cls
        in_memory = self._most_cells(self.config.row_nhead * tokens) // tokens
        return max(min(in_memory, self.flops_a_call // self._row_flops), 1)

    def _most_columns(self, rows: int) -> int:
        # A short column's inducing points outnumber its cells.
        in_memory = self._most_cells(self._column_scores) // max(rows, self.config.col_num_inds)
        return max(min(in_memory, self.flops_a_call // self._column_flops(rows)), 1)

    def _column_flops(self, rows: int) -> int:
        known = min(rows, self.context_rows)
        return costs.summarizing_flops(self.config, known, 1) + costs.spreading_flops(self.config, rows, 1)

    @property
    def _row_flops(self) -> int:
        return costs.mixing_flops(self.config, 1, self.columns)

    def _query_flops(self, keys: int) -> int:
        return costs.context_flops(self.config, 1, keys, 1)

    @property
    def _column_scores(self) -> int:
        return self.config.col_nhead * self.config.col_num_inds

    @property
    def _score_floats(self) -> int:
        return self._appetite.score_bytes // 4

    def _most_cells(self, scores_a_cell: int) -> int:
        return min(self._most_tokens(self.config.embed_dim), self._score_floats // scores_a_cell)

    def _most_tokens(self, width: int) -> int:
        floats = min(self._appetite.chunk_bytes, self.device.largest_tensor_bytes // 4) // 4
        return min(floats // (self.config.ff_factor * width), _MOST_TOKENS)


def _memory_floats(config: Config) -> int:
    """What stage 3 keeps of a training row."""
    return 2 * config.icl_num_blocks * config.row_dim


def _cut(whole: range, most: int) -> list[range]:
    """Cut into the fewest runs of at most `most` (or of one), as even as can be, so buffers fit again."""
    count = -(-len(whole) // max(most, 1))
    edges = [whole.start + len(whole) * number // count for number in range(count + 1)]
    return [range(*pair) for pair in pairwise(edges)]
