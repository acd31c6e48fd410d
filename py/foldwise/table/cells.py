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
        width = words * WORD
        windows: NDArray[np.void] = np.ndarray(
            len(self.text) - width + 1, f"V{width}", self.text, strides=(1,)
        )
        matrix = windows[self.starts].view(np.uint64).reshape(-1, words)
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


def distinct_rows(matrix: Bytes) -> tuple[Positions, Positions]:
    """Where each different row first appears, and each row's position among those examples.

    This is a hash table filled in bulk, several times faster than the sort inside `np.unique`. Each slot
    keeps the first row that hashes to it. Rows equal to that one are done, and the others try a new hash.
    """
    words = list(matrix.view(np.uint64).T)
    waiting = np.arange(len(matrix))
    example_of = np.empty(len(matrix), np.intp)
    for attempt in count():
        if not len(waiting):
            break
        bits = len(waiting).bit_length() + 1
        slots = (_hash(words, attempt) >> np.uint64(64 - bits)).astype(np.intp)
        owners = np.full(1 << bits, len(waiting), np.int32)
        np.minimum.at(owners, slots, np.arange(len(waiting), dtype=np.int32))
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
