"""Every cell of a file as it was written, before anything is known about headers or types.

All formats arrive here as marked text: UTF-8 in which two bytes that UTF-8 never uses end each cell.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import numpy as np
from numpy.typing import NDArray

from foldwise.aliases import Mask
from foldwise.table.cells import WIDEST, Cells, Positions
from foldwise.table.labels import duration_label, number_label
from foldwise.table.limits import require_within_limits
from foldwise.table.numbers import FIRST_INEXACT

CELL_END = b"\xff"
ROW_END = b"\xfe"
NO_INK = "".join(map(chr, range(ord(" ") + 1))) + "\xa0"
"""A cell of nothing but these is blank."""

# Any other character that shares a byte with the no-break space has an inked byte too.
_IS_INK = ~np.isin(np.arange(256), list(NO_INK.encode() + CELL_END + ROW_END))


@dataclass(frozen=True, eq=False)
class Grid:
    text: bytearray
    bounds: NDArray[np.int32]
    """Where each cell starts in `text`. It stops one byte before the next starts."""
    native: Mask | None
    first_cells: Positions
    widths: Positions
    blank: Mask

    def __len__(self) -> int:
        return len(self.widths)

    def take(self, rows: Positions) -> "Grid":
        return replace(
            self, first_cells=self.first_cells[rows], widths=self.widths[rows], blank=self.blank[rows]
        )

    def row(self, row: int) -> list[str]:
        first = self.first_cells[row]
        marked = self.text[self.bounds[first] : self.bounds[first + self.widths[row]] - 1]
        return list(map(bytearray.decode, marked.split(CELL_END)))

    def is_native(self, row: int, position: int) -> bool:
        is_there = position < self.widths[row]
        return self.native is not None and bool(is_there and self.native[self.first_cells[row] + position])

    def cell(self, row: int, position: int) -> str:
        at = self.first_cells[row] + position
        is_there = position < self.widths[row]
        return self.text[self.bounds[at] : self.bounds[at + 1] - 1].decode() if is_there else ""

    def with_copies(self, copies: Mapping[tuple[int, int], tuple[int, int]]) -> "Grid":
        """With each of these cells, by row and column, replaced by another. Their rows are stored anew."""
        changed: dict[int, list[int]] = {}
        for (row, position), (from_row, from_position) in copies.items():
            if row not in changed:
                changed[row] = list(range(self.first_cells[row], self.first_cells[row] + self.widths[row]))
            changed[row][position] = self.first_cells[from_row] + from_position
        cells = np.array([cell for row in changed.values() for cell in row], np.intp)
        starts, ends = self.bounds[cells], self.bounds[cells + 1]
        require_within_limits("The table", size=len(self.text) + int((ends - starts).sum(dtype=np.int64)))
        spans = zip(starts.tolist(), ends.tolist(), strict=True)
        added = b"".join(self.text[start : end - 1] + CELL_END for start, end in spans)
        rows, first_cells = np.array(list(changed), np.intp), self.first_cells.copy()
        first_cells[rows] = len(self.bounds) - 1 + np.cumsum(self.widths[rows]) - self.widths[rows]
        return replace(
            self,
            text=self.text[: self.bounds[-1]] + added + bytes(WIDEST),
            bounds=np.append(self.bounds, self.bounds[-1] + np.cumsum(ends - starts)).astype(np.int32),
            native=None if self.native is None else np.append(self.native, self.native[cells]),
            first_cells=first_cells,
        )

    def column(self, position: int) -> Cells:
        """Rows too short to reach this column give an empty cell."""
        cells = self.first_cells + position
        # Fetching a cell's two bounds as one item halves the trips to memory, which is what this costs.
        pairs: NDArray[np.void] = np.ndarray(len(self.bounds) - 1, "V8", self.bounds, strides=(4,))
        np.minimum(cells, len(pairs) - 1, out=cells)
        bounds = pairs[cells].view(np.int32)
        starts = bounds[::2].astype(np.intp)
        lengths = bounds[1::2] - starts - 1
        lengths[self.widths <= position] = 0
        native = None if self.native is None else self.native[cells] & (lengths > 0)
        return Cells(self.text, starts, lengths, native)

    def has_text(self, position: int) -> bool:
        cells = self.column(position)
        filled = cells.take(np.flatnonzero(cells.lengths))
        # The first cell nearly always settles it.
        return _any_ink(filled.take(slice(1))) or _any_ink(filled.distinct()[0])


class GridBuilder:
    def __init__(self, name: str) -> None:
        self.rows = 0
        self._name = name
        self._widest = 0
        self._text = bytearray()
        # Byte arrays grow in place, where joining numpy arrays would need twice the memory.
        self._bounds = bytearray(np.int32(0).tobytes())
        self._native = bytearray()
        self._widths = bytearray()
        self._blank = bytearray()

    def add_marked(self, marked: bytes) -> None:
        """Add whole rows of marked text."""
        if not marked:
            return
        data = np.frombuffer(marked, np.uint8)
        ends = np.flatnonzero(data >= ord(ROW_END))
        last_cells = np.flatnonzero(data[ends] == ord(ROW_END))
        widths = np.diff(last_cells, prepend=-1)
        self.rows += len(widths)
        self._widest = max(self._widest, int(widths.max()))
        require_within_limits(
            self._name,
            rows=self.rows,
            columns=self._widest,
            cells=len(self._bounds) // 4 - 1 + len(ends),
            size=len(self._text) + len(marked),
        )
        self._bounds += (ends + len(self._text) + 1).astype(np.int32).tobytes()
        self._widths += widths.astype(np.intp).tobytes()
        self._blank += _blank_rows(marked, np.append(0, ends[last_cells[:-1]] + 1)).tobytes()
        self._text += marked

    def add_values(self, rows: Iterable[Sequence[object]]) -> None:
        """Add rows of Python values, as workbooks and frames hold them."""
        lines = []
        for row in rows:
            lines.append(CELL_END.join([spell(value).encode(errors="replace") for value in row]) + ROW_END)
            self._native.extend([not isinstance(value, str) for value in row])
        self.add_marked(b"".join(lines))

    def finish(self) -> Grid:
        self._text += bytes(WIDEST)
        widths = np.frombuffer(self._widths, np.intp)
        return Grid(
            self._text,
            np.frombuffer(self._bounds, np.int32),
            np.frombuffer(self._native, np.bool_) if self._native else None,
            np.cumsum(widths, dtype=np.intp) - widths,
            widths,
            np.frombuffer(self._blank, np.bool_),
        )


def spell(value: object) -> str:
    """A stored value as text that reads back as the same value."""
    match value:
        case str():
            return value
        case float() if abs(value) >= FIRST_INEXACT:
            # As bare digits it would pass for an account number.
            return repr(float(value))
        case float():
            return number_label(float(value)) if value == value else ""
        case bool() | np.bool_():
            return "TRUE" if value else "FALSE"
        case None:
            return ""
        case datetime():
            return value.isoformat(" ").removesuffix(" 00:00:00")
        case date() | time():
            return value.isoformat()
        case timedelta():
            return duration_label(value)
        case Decimal():
            return format(value, "f")
    return str(value)


def _any_ink(cells: Cells) -> bool:
    return any(cell.strip(NO_INK) for cell in cells.strings())


def _blank_rows(marked: bytes, row_starts: Positions) -> Mask:
    if _IS_INK[np.frombuffer(marked, np.uint8)[row_starts]].all():
        return np.zeros(len(row_starts), np.bool_)
    return ~np.logical_or.reduceat(np.frombuffer(marked.translate(_IS_INK.data), np.bool_), row_starts)
