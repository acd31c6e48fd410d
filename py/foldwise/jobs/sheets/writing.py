"""Writing predictions through the Sheets API, and taking them back.

The API has no conditional write, so each batch looks at its cells in the request just before it.
`steps` and `undo_steps` may be started again after any failure, and look again before they go on.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from foldwise.errors import InputError
from foldwise.findings import Finding
from foldwise.jobs.sheets import api
from foldwise.jobs.sheets.api import ApiRequest, Exchange, TabProperties, Values
from foldwise.jobs.sheets.block import CellBlock, block_of
from foldwise.jobs.sheets.predictions import SheetPredictions
from foldwise.jobs.sheets.realigning import as_read, changed_rows
from foldwise.jobs.sheets.tab import Tab
from foldwise.table.labels import listed_rows
from foldwise.table.names import column_letters

BATCH_BYTES = 1_000_000
"""Half of what Google advises for a request."""
BATCH_CELLS = 200_000
"""Of the table's own, which are read to see that the rows have stayed where they were."""
_SPANS_AT_ONCE = 5000

_INSTEAD = (
    "Refresh the table and fill again, or use “Copy for the sheet”, which follows rows that have moved."
)


class Writing:
    def __init__(self, predictions: SheetPredictions, gid: int | None, exported: Callable[[], Tab]) -> None:
        self._predictions, self._gid, self._exported = predictions, gid, exported
        self._block = self._block_at(int(predictions.grid.widths.max()))
        self._batches = list(_batches(self._block))
        self._own_columns = self._block.column
        self._digests: list[str] = []
        self._is_checked = self._is_clearing = False
        self._sent = self._written = 0
        self._edited: list[int] = []

    @property
    def share(self) -> float:
        return self._written / len(self._batches)

    @property
    def can_undo(self) -> bool:
        """A batch whose reply was lost may have been written."""
        return self._sent > 0

    def steps(self) -> Exchange[tuple[str, Sequence[Finding]]]:
        sheet = yield from api.find_sheet(self._gid)
        if not self._is_checked:
            yield from self._check_unchanged(sheet)
        block = self._block
        yield from api.make_room(sheet, block.height, block.column + block.width)
        while self._written < len(self._batches):
            yield from self._write_batch(sheet, self._written)
            self._written += 1
        span = block.span(min(block.rows), max(block.rows))
        return f'Written to {span} of the tab "{sheet.title}".', block.findings

    def undo_steps(self) -> Exchange[tuple[str, Sequence[Finding]]]:
        """Clears the rows of the new columns that still hold what was written, wherever a sort put them."""
        block, sheet = self._block, (yield from api.find_sheet(self._gid))
        rows: Values = []
        if block.column < sheet.size.columns:
            (rows,) = yield from api.read(sheet, block.span(0, sheet.size.rows - 1))
        ours = self._still_ours([_comparable(row, block.width) for row in rows])
        # From the bottom up, so that the header, by which the columns are known, goes last.
        spans = [block.span(first, last) for first, last in _runs(ours)][::-1]
        for start in range(0, len(spans), _SPANS_AT_ONCE):
            self._is_clearing = True
            yield from api.clear(sheet, spans[start : start + _SPANS_AT_ONCE])
        self._sent = 0
        if not self._edited:
            return "Undone: the predictions were cleared.", ()
        message = f"Left as they are, since someone has edited them: {listed_rows(self._edited)}."
        return "Undone: the predictions were cleared.", [Finding("edited", message)]

    def _check_unchanged(self, sheet: TabProperties) -> Exchange[None]:
        """The digests come first, so that the export vouches for the cells that they are of."""
        self._digests = []
        for rows in self._batches:
            span = self._own_span(sheet, rows)
            self._digests.append(_digest((yield from api.read(sheet, span)) if span else []))
        yield ApiRequest("export")
        tab = self._exported()
        if changed := changed_rows(self._predictions, tab.grid):
            raise InputError(
                f"The sheet has changed since it was read ({listed_rows(changed)}), so nothing was written. "
                + _INSTEAD
            )
        self._block, self._is_checked = self._block_at(tab.width), True

    def _write_batch(self, sheet: TabProperties, index: int) -> Exchange[None]:
        block, rows = self._block, self._batches[index]
        span, own_span = block.span(rows[0], rows[-1]), self._own_span(sheet, rows)
        there, *own = yield from api.read(sheet, *filter(None, (span, own_span)))
        if _digest(own) != self._digests[index]:
            raise InputError(f"The sheet changed while Foldwise was writing, so it stopped. {_INSTEAD}")
        values = [list(block.rows.get(row, ())) for row in rows]
        if index < self._sent and _is_equal(there, values, block.width):
            return
        for row, cells in zip(rows, there, strict=False):
            if filled := [at for at, cell in enumerate(cells) if cell != ""]:
                cell = f"{column_letters(block.column + filled[0])}{row + 1}"
                raise InputError(f"{cell} is not empty, and Foldwise never writes over a cell. {_INSTEAD}")
        self._sent = index + 1
        yield from api.write(sheet, span, values)

    def _still_ours(self, found: list[tuple[object, ...]]) -> list[int]:
        block = self._block
        sent = [row for rows in self._batches[: self._sent] for row in rows if row in block.rows]
        written = {row: _comparable(block.rows[row], block.width) for row in sent}
        is_filled = [any(cell != "" for cell in cells) for cells in found]
        header = None if block.header_row is None else written.get(block.header_row)
        left, ours = Counter(written.values()), []
        for row, cells in enumerate(found):
            if left[cells] > 0:
                left[cells] -= 1
                ours.append(row)
        is_in_place = bool(ours) and (header is None or header in found)
        is_cleared = not ours and (self._is_clearing or not any(is_filled))
        if not (is_in_place or is_cleared):
            raise InputError(
                "The new columns have been moved or renamed, so Foldwise cleared nothing. "
                "Delete them by hand, or use the sheet’s version history."
            )
        cleared = set(ours)
        self._edited = [row + 1 for row, filled in enumerate(is_filled) if filled and row not in cleared]
        return ours

    def _block_at(self, column: int) -> CellBlock:
        return block_of(self._predictions, as_read(self._predictions), self._predictions.grid, column)

    def _own_span(self, sheet: TabProperties, rows: range) -> str | None:
        """None for the rows of a forecast, which lie below the table."""
        last_row = min(rows[-1] + 1, len(self._predictions.grid))
        last_column = column_letters(min(self._own_columns, sheet.size.columns) - 1)
        return f"A{rows[0] + 1}:{last_column}{last_row}" if rows[0] < last_row else None


def _batches(block: CellBlock) -> Iterator[range]:
    first = last = min(block.rows)
    size = 0
    for row, cells in block.rows.items():
        more = len(json.dumps(cells)) + len("[], ") * max(1, row - last)
        if row > first and (size + more > BATCH_BYTES or (row - first + 1) * block.column > BATCH_CELLS):
            yield range(first, last + 1)
            first, size = row, 0
        last, size = row, size + more
    yield range(first, last + 1)


def _runs(rows: list[int]) -> Iterator[tuple[int, int]]:
    for _, run in groupby(enumerate(rows), lambda pair: pair[1] - pair[0]):
        members = [row for _, row in run]
        yield members[0], members[-1]


def _comparable(cells: Sequence[object], width: int) -> tuple[object, ...]:
    """Sheets keeps 15 digits of a number, and has one kind of blank."""
    padded = [*cells, *[None] * (width - len(cells))]
    return tuple(
        "" if cell is None else cell if isinstance(cell, str | bool) else float(f"{cell:.14g}")
        for cell in padded
    )


def _is_equal(there: Values, values: Sequence[Sequence[object]], width: int) -> bool:
    return [_comparable(row, width) for row in there] == [_comparable(row, width) for row in values]


def _digest(values: list[Values]) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()
