"""How much of a table a device takes at once, and how much in all."""

from dataclasses import dataclass
from itertools import pairwise

from foldwise.network.backend import Device
from foldwise.network.config import Config

TEST_ROWS = 1024
"""A run of test rows. More at once would buy no speed."""
_MB = 2**20
# WebGPU's workgroups in one dimension. A norm takes one for each token.
_MOST_TOKENS = 65_535
_PRETRAINED_ROWS = 48_000


@dataclass(frozen=True)
class _Appetite:
    chunk_bytes: int
    """A chunk's widest tensor. A processor wants it in its cache, and a GPU wants few dispatches."""
    cell_bytes: int
    """The cells that wait between stages 1 and 2. Those of a larger table are computed twice instead."""
    score_bytes: int
    """One call's attention scores. Only WASM writes them out; elsewhere this keeps a call short."""
    flops_a_step: int
    """The work between two reports of progress."""
    default_rows: int
    """Time grows with the square of the context, so a slower device takes less unless it is told to."""


_CPU = _Appetite(2 * _MB, 128 * _MB, 1024 * _MB, 4 * 10**9, _PRETRAINED_ROWS)
_WASM = _Appetite(2 * _MB, 64 * _MB, 64 * _MB, 4 * 10**9, 8_192)
_GPU = _Appetite(32 * _MB, 64 * _MB, 1024 * _MB, 200 * 10**9, _PRETRAINED_ROWS)


@dataclass(frozen=True)
class Chunks:
    """Cuts each stage along the axis on which it attends to nothing."""

    config: Config
    device: Device

    @property
    def flops_a_step(self) -> int:
        return self._appetite.flops_a_step

    def of_columns(self, rows: int, columns: int) -> list[range]:
        """For stage 1."""
        scores = self.config.col_nhead * self.config.col_num_inds
        return cut(range(columns), self._most_cells(scores) // rows)

    def of_rows(self, rows: int, columns: int) -> list[range]:
        """For stage 2, and for stage 1 once its summaries are known."""
        config, tokens = self.config, columns + self.config.row_num_cls
        scores = max(config.row_nhead * tokens, config.col_nhead * config.col_num_inds)
        return cut(range(rows), self._most_cells(scores) // tokens)

    def of_queries(self, rows: range, keys: int) -> list[range]:
        """For stage 3."""
        config = self.config
        pairs = self._score_floats // config.icl_nhead
        if self.device.backend == "wasm":
            # It counts a head's 2 × queries × keys × width operations in 32 bits, and fails if they overflow.
            pairs = min(pairs, (2**31 - 1) // (2 * config.row_dim // config.icl_nhead))
        return cut(rows, min(self._most_tokens(config.row_dim), pairs // keys))

    def holds_cells(self, rows: int, columns: int) -> bool:
        return 4 * rows * columns * self.config.embed_dim <= self._cell_bytes

    def most_rows(self, columns: int) -> int:
        """The default size of a context.

        Its memories, and likewise all its cells, may add up to the device's largest tensor. The first is
        what a pass holds. The second bounds the time on a wide table.
        """
        config, floats = self.config, self.device.largest_tensor_bytes // 4
        cells = config.ff_factor * config.embed_dim * (columns + config.row_num_cls)
        return min(self._appetite.default_rows, floats // max(cells, self._memory_floats))

    def pass_bytes(self, rows: int, columns: int) -> int:
        """About the most that one member's tensors take, with no more classes than the network has."""
        config, all_rows = self.config, rows + TEST_ROWS
        summaries = 2 * columns * config.col_num_blocks * config.col_num_inds * config.embed_dim
        cells = all_rows * columns * config.embed_dim if self.holds_cells(all_rows, columns) else 0
        # Joining doubles a tensor for a moment, and attention copies its keys and values.
        context = rows * self._memory_floats + 6 * all_rows * config.row_dim
        working = 4 * config.ff_factor * config.embed_dim * min(all_rows * columns, self._most_cells(1))
        scores = min(config.icl_nhead * rows * self._most_tokens(config.row_dim), self._score_floats)
        working += scores if self.device.backend == "wasm" else 0
        return 4 * (summaries + max(summaries + 2 * cells, context) + working)

    @property
    def _appetite(self) -> _Appetite:
        return {"cpu": _CPU, "wasm": _WASM}.get(self.device.backend, _GPU)

    @property
    def _memory_floats(self) -> int:
        """What stage 3 keeps of a training row."""
        return 2 * self.config.icl_num_blocks * self.config.row_dim

    @property
    def _cell_bytes(self) -> int:
        return min(self._appetite.cell_bytes, self.device.largest_tensor_bytes)

    @property
    def _score_floats(self) -> int:
        return self._appetite.score_bytes // 4

    def _most_cells(self, scores_a_cell: int) -> int:
        return min(self._most_tokens(self.config.embed_dim), self._score_floats // scores_a_cell)

    def _most_tokens(self, width: int) -> int:
        floats = min(self._appetite.chunk_bytes, self.device.largest_tensor_bytes // 4) // 4
        return min(floats // (self.config.ff_factor * width), _MOST_TOKENS)


def cut(whole: range, most: int) -> list[range]:
    """Into the fewest runs of at most `most` (or of one), as even as can be, so that buffers fit again."""
    count = -(-len(whole) // max(most, 1))
    edges = [whole.start + len(whole) * number // max(count, 1) for number in range(count + 1)]
    return [range(*pair) for pair in pairwise(edges)]
