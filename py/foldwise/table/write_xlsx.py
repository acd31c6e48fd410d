"""Writing a new workbook of values: numbers as numbers, dates as dates, and text that stays text."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache

import numpy as np

from foldwise.errors import InputError
from foldwise.table.cells import Positions
from foldwise.table.conventions import Preference
from foldwise.table.dates import SERIAL_OF_1970
from foldwise.table.labels import SECONDS_PER_DAY
from foldwise.table.model import Column, Reading
from foldwise.table.names import column_letters
from foldwise.table.numbers import EXACT_DIGITS, unit_in
from foldwise.table.output import Output, Percentage, Value, Written
from foldwise.table.scan import scan_cells

MOST_ROWS, MOST_COLUMNS, LONGEST_TEXT = 1_048_576, 16_384, 32_767

_FIRST_RELIABLE_SERIAL = 61
_DATE, _MOMENT, _DURATION = "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "[hh]:mm:ss"
_PERCENT = "0.00%"
_OFFSET = re.compile(r":.*[-+]\d")
_NOT_IN_SHEET_NAMES = re.compile(r"[\[\]:*?/\\]")


@dataclass(frozen=True, slots=True)
class Formatted:
    number: float
    format: str


Cell = Value | bool | Formatted


class _Exact(float):
    """XlsxWriter formats numbers to 16 digits, and some need 17 to read back the same."""

    def __format__(self, _: str) -> str:
        return repr(float(self)).removesuffix(".0")


def workbook_rows(output: Output) -> Iterator[list[Cell]]:
    grid = output.origin.source.grid
    columns = dict(zip(output.origin.layout.headings, output.table.columns, strict=True))
    stored = [_stored_cells(output, at, columns.get(at)) for at in range(output.width)]
    for index, texts, new_cells, time in output.rows():
        cells: list[Cell] = list(texts)
        if index is not None and not (index == output.origin.layout.header_row and grid.native is None):
            for at, (values, codes) in enumerate(stored):
                if texts[at] and (value := values[codes[index]]) is not None:
                    cells[at] = value
        if time is not None and output.created:
            at = output.position_of(output.created.clock.name)
            if not isinstance(cells[at], str):
                cells[at] = _date(texts[at], time) if output.created.clock.type == "date" else time
        yield [
            *cells,
            *(Formatted(each, _PERCENT) if isinstance(each, Percentage) else each for each in new_cells),
        ]


def _stored_cells(output: Output, position: int, column: Column | None) -> tuple[list[Cell], Positions]:
    """The value to store for each different cell of a column, or None to keep its text.

    A workbook's cells keep the types that they had. Text becomes what its column was read as.
    """
    reading = column.reading if column else Reading()
    decimal, order = (each.value if each else None for each in (reading.decimal, reading.date_order))
    scan = scan_cells(output.origin.source.grid.column(position), Preference(decimal, order, True, True))
    if scan.cells.native is not None:
        numbers = dates = scan.cells.native
    else:
        is_doubtful = bool(reading.date_order and reading.date_order.doubtful_cell)
        column_type = column.type if column else None
        numbers = ~scan.is_code & (column_type in ("number", "date"))
        dates = np.full(len(scan.cells), column_type == "date" and not is_doubtful)
    texts = scan.cells.strings()
    values: list[Cell] = [None] * len(texts)
    for at in np.flatnonzero(numbers).tolist():
        values[at] = _number(texts[at], float(scan.numbers[at]), is_native=scan.cells.native is not None)
    for at in np.flatnonzero(dates & ~np.isnan(scan.dates)).tolist():
        values[at] = _date(texts[at], float(scan.dates[at]))
    return values, scan.codes


def _number(text: str, number: float, *, is_native: bool) -> Cell:
    if is_native and text in ("TRUE", "FALSE"):
        return text == "TRUE"
    # A spreadsheet would round a longer whole number.
    if np.isnan(number) or (text.strip("-+ ").isdigit() and abs(number) >= 10**EXACT_DIGITS):
        return None
    if ":" in text:
        return Formatted(number / SECONDS_PER_DAY, _DURATION) if number >= 0 else None
    unit = unit_in(text)
    if unit == "%":
        return Formatted(number, _PERCENT)
    return (
        Formatted(number, f'"{unit}"#,##0.00' if len(unit) == 1 else f'#,##0.00 "{unit}"') if unit else number
    )


def _date(text: str, seconds: float) -> Cell:
    """A spreadsheet has no dates before March 1900 that all programs agree on, and no time zones."""
    serial = seconds / SECONDS_PER_DAY + SERIAL_OF_1970
    if serial < _FIRST_RELIABLE_SERIAL or _OFFSET.search(text):
        return None
    return Formatted(serial, _MOMENT if seconds % SECONDS_PER_DAY else _DATE)


def write_xlsx(rows: Iterable[Sequence[Cell]], sheet_name: str | None) -> Written:
    # Imported here so that the page loads it only for a download.
    from xlsxwriter import Workbook

    file = io.BytesIO()
    workbook = Workbook(file, {"in_memory": True})
    # A fixed date makes the same table give the same bytes.
    workbook.set_properties({"created": datetime(2000, 1, 1)})
    sheet = workbook.add_worksheet(_NOT_IN_SHEET_NAMES.sub(" ", sheet_name or "")[:31].strip("' ") or None)
    formats = cache(lambda code: workbook.add_format({"num_format": code}))
    widths: dict[int, int] = {}
    for row, cells in enumerate(rows):
        if row >= MOST_ROWS or len(cells) > MOST_COLUMNS:
            raise InputError(
                f"A sheet holds {MOST_ROWS:,} rows and {MOST_COLUMNS:,} columns. Write CSV instead."
            )
        for at, cell in enumerate(cells):
            match cell:
                case bool():
                    sheet.write_boolean(row, at, cell)
                case float():
                    sheet.write_number(row, at, _Exact(cell))
                case Formatted():
                    sheet.write_number(row, at, _Exact(cell.number), formats(cell.format))
                    widths[at] = max(widths.get(at, 0), len(cell.format) + 2)
                case str() if len(cell) > LONGEST_TEXT:
                    raise InputError(
                        f"Cell {column_letters(at)}{row + 1} has {len(cell):,} characters, and a cell "
                        f"holds {LONGEST_TEXT:,}. Write CSV instead."
                    )
                case str() if cell:
                    sheet.write_string(row, at, cell)
    # A date that does not fit its column shows as ####.
    for at, width in widths.items():
        sheet.set_column(at, at, width)
    workbook.close()
    return Written(file.getvalue())
