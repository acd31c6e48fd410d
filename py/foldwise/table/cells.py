"""A column's cells as spans of one UTF-8 buffer, so that numpy can work on all of them at once."""

from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from foldwise.aliases import Mask

Bytes = NDArray[np.uint8]
Positions = NDArray[np.intp]

WORD = 8
WIDEST = 64
"""Cells up to this many bytes fit in a matrix. A buffer ends in as many spare bytes."""
PADDING = 0xFF
"""Never part of UTF-8, so a padded cell cannot equal a longer one."""

_PADDING_BY_LENGTH = np.triu(np.full((WIDEST + 1, WIDEST), PADDING, np.uint8)).view(np.uint64)
_GOLDEN_RATIO = 0x9E3779B97F4A7C15


@dataclass(frozen=True, eq=False)
class Cells:
    text: bytearray
    starts: Positions
    lengths: Positions
    native: Mask | None = None
    """Cells that a workbook or frame stored as a number, date or boolean rather than as text."""

    def __len__(self) -> int:
        return len(self.starts)

    def take(self, which: Positions | slice) -> "Cells":
        native = None if self.native is None else self.native[which]
        return Cells(self.text, self.starts[which], self.lengths[which], native)

    def strings(self) -> list[str]:
        text, ends = self.text, self.starts + self.lengths
        return [
            text[start:end].decode() for start, end in zip(self.starts.tolist(), ends.tolist(), strict=True)
        ]

    def matrix(self, widest: int = WIDEST) -> Bytes:
        """A row per cell, cut at `widest` bytes and padded to a whole number of words."""
        lengths = np.minimum(self.lengths, widest)
        words = -(-int(lengths.max(initial=1)) // WORD)
        width = words * WORD
        windows: NDArray[np.void] = np.ndarray(
            len(self.text) - width + 1, f"V{width}", self.text, strides=(1,)
        )
        matrix = windows[self.starts].view(np.uint64).reshape(-1, words)
        matrix |= _PADDING_BY_LENGTH[:, :words].take(lengths, axis=0)
        return matrix.view(np.uint8)

    def distinct(self) -> tuple["Cells", Positions]:
        """The different cells in no set order, and each cell's position among them."""
        if self.lengths.max(initial=0) <= WIDEST:
            examples, codes = distinct_rows(self.matrix())
        else:
            seen: dict[str, int] = {}
            firsts = [seen.setdefault(text, row) for row, text in enumerate(self.strings())]
            examples, codes = _number_examples(np.array(firsts, np.intp))
        if self.native is not None:
            examples, codes = distinct_rows(
                (codes.astype(np.int64) * 2 + self.native)[:, None].view(np.uint8)
            )
        return self.take(examples), codes


def distinct_rows(matrix: Bytes) -> tuple[Positions, Positions]:
    """One example of each different row, and each row's position among the examples.

    This is a hash table filled in bulk, several times faster than the sort inside `np.unique`. Each slot
    keeps one of the rows that hash to it. Rows equal to that one are done, and the others try a new hash.
    """
    words = list(matrix.view(np.uint64).T)
    waiting = np.arange(len(matrix))
    example_of = np.empty(len(matrix), np.intp)
    for attempt in count():
        if not len(waiting):
            break
        bits = len(waiting).bit_length() + 1
        slots = (_hash(words, attempt) >> np.uint64(64 - bits)).astype(np.intp)
        owners = np.empty(1 << bits, np.int32)
        owners[slots] = np.arange(len(waiting), dtype=np.int32)
        owner = owners.take(slots).astype(np.intp, copy=False)
        example_of[waiting] = waiting.take(owner)
        differs = np.zeros(len(waiting), np.bool_)
        for word in words:
            differs |= word[owner] != word
        collided = np.flatnonzero(differs)
        waiting, words = waiting[collided], [word[collided] for word in words]
    return _number_examples(example_of)


def _hash(words: list[NDArray[np.uint64]], attempt: int) -> NDArray[np.uint64]:
    multiplier = np.uint64(_GOLDEN_RATIO * (2 * attempt + 1) % 2**64)
    mixed = np.zeros(len(words[0]), np.uint64)
    for word in words:
        mixed ^= word
        mixed ^= mixed >> np.uint64(29)
        mixed *= multiplier
    return mixed


def _number_examples(example_of: Positions) -> tuple[Positions, Positions]:
    examples = np.flatnonzero(example_of == np.arange(len(example_of)))
    code_of = np.empty(len(example_of), np.intp)
    code_of[examples] = np.arange(len(examples))
    return examples, code_of.take(example_of)
