"""A column's cells as spans of one UTF-8 buffer, so that numpy can work on all of them at once."""

from dataclasses import dataclass
from functools import reduce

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
_MANY = 100
_GOLDEN_RATIO = 0x9E3779B97F4A7C15


@dataclass(frozen=True, eq=False)
class Cells:
    text: bytearray
    starts: Positions
    lengths: Positions
    native: Mask | None = None
    """Cells that a workbook or frame stored as a number, date or boolean rather than as text."""

    @classmethod
    def of_lines(cls, lines: list[str]) -> "Cells":
        """No line may hold a line break."""
        text = bytearray("\n".join([*lines, "\0" * WIDEST]).encode())
        ends = np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n"))
        lengths = np.diff(ends, prepend=-1) - 1
        return cls(text, ends - lengths, lengths)

    def __len__(self) -> int:
        return len(self.starts)

    def take(self, which: Positions | slice) -> "Cells":
        native = None if self.native is None else self.native[which]
        return Cells(self.text, self.starts[which], self.lengths[which], native)

    def strings(self) -> list[str]:
        if len(self) > _MANY and self.lengths.max() < WIDEST:
            # One decode and one split are several times faster than a slice for each cell.
            ended = np.pad(self.matrix(), ((0, 0), (0, 1)))
            strings = ended.tobytes().translate(None, bytes([PADDING])).decode().split("\0")[:-1]
            if len(strings) == len(self):
                return strings
        spans = zip(self.starts.tolist(), (self.starts + self.lengths).tolist(), strict=True)
        return [self.text[start:end].decode() for start, end in spans]

    def sorted_order(self) -> Positions:
        """By code point, which in UTF-8 is the order of the bytes."""
        if self.lengths.max(initial=0) > WIDEST:
            return np.array(sorted(range(len(self)), key=self.strings().__getitem__), np.intp)
        # Adding one turns the padding to zero, so that a cell comes before any that it begins.
        words = (self.matrix() + 1).view(">u8").astype(np.uint64)
        return np.lexsort(words.T[::-1])

    def matrix(self, widest: int = WIDEST) -> Bytes:
        """A row per cell, cut at `widest` bytes and padded to a whole number of words."""
        lengths = np.minimum(self.lengths, widest)
        words = -(-int(lengths.max(initial=1)) // WORD)
        matrix = _spans(self.text, self.starts, words * WORD).view(np.uint64).reshape(-1, words)
        matrix |= _PADDING_BY_LENGTH[:, :words].take(lengths, axis=0)
        return matrix.view(np.uint8)

    def distinct(self) -> tuple["Cells", Positions]:
        """The different cells as they first appear, and each cell's position among them."""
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


def _spans(text: bytearray, starts: Positions, width: int) -> NDArray[np.void]:
    """The `width` bytes at each start, picked from a view in which every byte of `text` begins an item."""

    def windows(offset: int, count: int) -> NDArray[np.void]:
        return np.ndarray(min(count, len(text) - width + 1 - offset), f"V{width}", text, offset, (1,))

    # numpy sizes a view as if its items did not overlap, and in Pyodide that size must fit in 32 bits.
    most = np.iinfo(np.intp).max // width
    if len(text) <= most:
        return windows(0, most)[starts]
    spans = np.empty(len(starts), f"V{width}")
    order = np.argsort(starts, kind="stable")
    offsets = range(0, len(text), most)
    for offset, rows in zip(
        offsets, np.split(order, np.searchsorted(starts[order], offsets[1:])), strict=True
    ):
        if len(rows):
            spans[rows] = windows(offset, most)[starts[rows] - offset]
    return spans


def distinct_rows(matrix: Bytes) -> tuple[Positions, Positions]:
    """Where each different row first appears, and each row's position among those examples."""
    return _number_examples(_first_equal(list(matrix.view(np.uint64).T)))


def _first_equal(words: list[NDArray[np.uint64]], attempt: int = 0) -> Positions:
    """For each row of these columns, the first row that equals it.

    This is a hash table filled in bulk, several times faster than the sort inside `np.unique`. Each slot
    keeps the first row that hashes to it. Rows equal to that one are done, and the others try a new hash.
    """
    rows = len(words[0])
    bits = rows.bit_length() + 1
    slots = (_hash(words, attempt) >> np.uint64(64 - bits)).astype(np.intp)
    owners = np.full(1 << bits, rows, np.int32)
    np.minimum.at(owners, slots, np.arange(rows, dtype=np.int32))
    firsts = owners[slots].astype(np.intp, copy=False)
    collided = np.flatnonzero(reduce(np.logical_or, (word[firsts] != word for word in words)))
    if len(collided):
        firsts[collided] = collided[_first_equal([word[collided] for word in words], attempt + 1)]
    return firsts


def _hash(words: list[NDArray[np.uint64]], attempt: int) -> NDArray[np.uint64]:
    multiplier = np.uint64(_GOLDEN_RATIO * (2 * attempt + 1) % 2**64)
    mixed = words[0] * multiplier
    for word in words[1:]:
        mixed ^= mixed >> np.uint64(29)
        mixed ^= word
        mixed *= multiplier
    return mixed


def _number_examples(example_of: Positions) -> tuple[Positions, Positions]:
    examples = np.flatnonzero(example_of == np.arange(len(example_of)))
    code_of = np.empty(len(example_of), np.intp)
    code_of[examples] = np.arange(len(examples))
    return examples, code_of.take(example_of)
