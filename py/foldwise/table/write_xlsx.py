"""Writing a new workbook of values: numbers as numbers, dates as dates, and text that stays text."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache

import numpy as np

from foldwise.errors import InputError
from foldwise.table.cells import Cells, Positions
from foldwise.table.dates import SERIAL_OF_1970
from foldwise.table.entries import Value
from foldwise.table.grid import GridBuilder
from foldwise.table.labels import SECONDS_PER_DAY
from foldwise.table.model import Column, Reading
from foldwise.table.names import column_letters
from foldwise.table.numbers import EXACT_DIGITS, unit_in
from foldwise.table.output import NumberFormat, Output, Written
from foldwise.table.scan import TIME_UNIT, scan_cells

MOST_ROWS, MOST_COLUMNS, LONGEST_TEXT = 1_048_576, 16_384, 32_767

_FIRST_RELIABLE_SERIAL = 61
_DATE, _MOMENT, _DURATION = "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "[hh]:mm:ss"
_WIDTH_OF_AN_AMOUNT = 11
_OFFSET = re.compile(r":.*[-+]\d")
_NOT_IN_SHEET_NAMES = re.compile(r"[\[\]:*?/\\]")


@dataclass(frozen=True, slots=True)
class Formatted:
    number: float
    format: str | int

    @property
    def is_date(self) -> bool:
        return self.format in (_DATE, _MOMENT)


Cell = Value | bool | Formatted


class _Exact(float):
    """XlsxWriter formats numbers to 16 digits, and some need 17 to read back the same."""

    def __format__(self, _: str) -> str:
        return repr(float(self)).removesuffix(".0")


def workbook_rows(output: Output) -> Iterator[list[Cell]]:
    grid, entered = output.origin.source.grid, entered_cells(output)
    stored = [_stored_cells(grid.column(at), _column_at(output, at)) for at in range(output.width)]
    formats = [output.formats.get(name) for name in output.new_columns]
    for index, texts, new_cells, row in output.rows():
        cells: list[Cell] = list(texts)
        if index is not None and not (index == output.origin.layout.header_row and grid.native is None):
            for at, (values, codes) in enumerate(stored):
                if texts[at] and (value := values[codes[index]]) is not None:
                    cells[at] = value
        for at, by_row in entered.items():
            if row in by_row:
                cells[at] = by_row[row]
        yield [*cells, *map(formatted, new_cells, formats)]


def formatted(value: Cell, number_format: NumberFormat | None) -> Cell:
    if number_format and isinstance(value, float):
        return Formatted(value / number_format.unit, number_format.code)
    return value


def entered_cells(output: Output) -> dict[int, dict[int, Cell]]:
    """Turn the output's entries into what a workbook stores, by position and data row."""
    entered = {}
    for at, entries in output.entries.items():
        column, distinct = _column_at(output, at), list(dict.fromkeys(entries.values()))
        builder = GridBuilder(output.table.name)
        builder.add_values([each.text] for each in distinct)
        native = np.array([each.is_native for each in distinct], np.bool_)
        is_typed = output.origin.source.grid.native is not None
        cells = replace(builder.finish().column(0), native=native if is_typed else None)
        values, codes = _stored_cells(cells, column)
        number_format = output.formats.get(column.name) if column else None
        stored = {
            each: each.text if values[code] is None else formatted(values[code], number_format)
            for each, code in zip(distinct, codes, strict=True)
        }
        entered[at] = {row: stored[entry] for row, entry in entries.items()}
    return entered


def _column_at(output: Output, position: int) -> Column | None:
    return dict(zip(output.origin.layout.headings, output.table.columns, strict=True)).get(position)


def _stored_cells(cells: Cells, column: Column | None) -> tuple[list[Cell], Positions]:
    """The value to store for each different cell of a column, or None to keep its text.

    A workbook's cells keep the types that they had. Text becomes what its column was read as.
    """
    reading = column.reading if column else Reading()
    scan = scan_cells(cells, reading.preference)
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
    return Formatted(number, plain_format(unit, 4 if unit == "%" else 2).code) if unit else number


def plain_format(unit: str, decimals: int) -> NumberFormat:
    """Make the format for numbers of this many decimals, as they are stored."""
    if unit == TIME_UNIT:
        return NumberFormat(_DURATION, SECONDS_PER_DAY)
    digits = f"0.{'0' * (decimals - 2 * (unit == '%'))}".rstrip(".")
    if unit in ("", "%"):
        return NumberFormat(digits + unit)
    is_sign = len(unit) == 1 and not unit.isalpha()
    literal = '"{}"'.format(unit.replace('"', "″"))
    return NumberFormat(f"{literal}#,##{digits}" if is_sign else f"#,##{digits} {literal}")


def _date(text: str, seconds: float) -> Cell:
    """A spreadsheet has no dates before March 1900 that all programs agree on, and no time zones."""
    serial = seconds / SECONDS_PER_DAY + SERIAL_OF_1970
    if serial < _FIRST_RELIABLE_SERIAL or _OFFSET.search(text):
        return None
    return Formatted(serial, _MOMENT if seconds % SECONDS_PER_DAY else _DATE)


def require_room(rows: int, columns: int) -> None:
    if rows > MOST_ROWS or columns > MOST_COLUMNS:
        raise InputError(f"A sheet holds {MOST_ROWS:,} rows and {MOST_COLUMNS:,} columns. Write CSV instead.")


def require_short(text: str, row: int, column: int) -> None:
    if len(text) > LONGEST_TEXT:
        raise InputError(
            f"Cell {column_letters(column)}{row + 1} has {len(text):,} characters, and a cell "
            f"holds {LONGEST_TEXT:,}. Write CSV instead."
        )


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
        require_room(row + 1, len(cells))
        for at, cell in enumerate(cells):
            match cell:
                case bool():
                    sheet.write_boolean(row, at, cell)
                case float():
                    sheet.write_number(row, at, _Exact(cell))
                case Formatted():
                    sheet.write_number(row, at, _Exact(cell.number), formats(cell.format))
                    widths[at] = max(widths.get(at, 0), len(str(cell.format)) + 2, _WIDTH_OF_AN_AMOUNT)
                case str() if cell:
                    require_short(cell, row, at)
                    sheet.write_string(row, at, cell)
    # A date that does not fit its column shows as ####.
    for at, width in widths.items():
        sheet.set_column(at, at, width)
    workbook.close()
    return Written(file.getvalue())
