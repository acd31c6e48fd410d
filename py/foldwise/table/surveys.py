"""What calamine does not tell of a sheet, found in the sheet's own XML or binary records.

calamine lays a sheet out as a full rectangle, and ends the process if that does not fit in memory. One stray
cell far from the rest is enough, so each survey also checks the size first.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from html import unescape
from struct import unpack_from

from foldwise.errors import InputError
from foldwise.table.limits import MAX_CELLS, require_within_limits
from foldwise.table.marks import SPREADSHEET_ERRORS
from foldwise.table.names import column_letters
from foldwise.table.source import Merge

_ATTRIBUTE = re.compile(rb"""([\w:]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_FILLED_CELL_COLUMN = re.compile(rb""" r=["']([A-Z]+)\d+["'][^>/]*+>""")
_FILLED_CELL_ROW = re.compile(rb""" r=["'][A-Z]+(\d{1,12})["'][^>/]*+>""")
_ERROR_CELL = re.compile(
    rb' r="([A-Z]+)(\d{1,12})"[^>]* t="e"[^>/]*>(?:<f[^>]*/>|<f[^>]*>[^<]*</f>)?<v>([^<]+)'
)
_UNCALCULATED = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
_EMPTY_TEXT_RESULT = re.compile(rb' t="str"[^>]*><f[^>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_ODS_TAG = re.compile(
    rb"<table:(table|table-row|table-cell|covered-table-cell)(?=[\s/>])([^>]*)>(?:\s*<text:p>(#[^<]+))?"
)
_ODS_REPEATS = re.compile(rb'number-(?:rows|columns)-repeated="(\d{1,12})')
_ODS_SPANS = re.compile(rb'number-(rows|columns)-spanned="(\d{1,12})')

# The kinds of record in an xlsb file.
_ROW, _SHEET, _MERGE = 0, 156, 176
_FILLED_CELLS, _ERROR_CELLS = range(2, 12), (3, 11)
_ERROR_CODES = {0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!", 42: "#N/A"}


@dataclass
class SheetSurvey:
    errors: dict[int, dict[int, str]] = field(default_factory=dict)
    """The text of error cells, by row and column."""
    uncalculated: int = 0
    columns: int = 0
    """Up to the last cell that holds anything, be it a formula whose result is empty."""
    merges: list[Merge] = field(default_factory=list)
    """Of ods and xlsb. calamine gives those of the others."""


def survey_xlsx(pieces: Iterable[bytes], name: str) -> SheetSurvey:
    survey, rows = SheetSurvey(), 0
    for piece in pieces:
        survey.columns = max([survey.columns, *map(column_number, set(_FILLED_CELL_COLUMN.findall(piece)))])
        rows = max([rows, *map(int, set(_FILLED_CELL_ROW.findall(piece)))])
        _check_extent(name, rows, survey.columns)
        if b't="e"' in piece:
            for letters, row, error in _ERROR_CELL.findall(piece):
                survey.errors.setdefault(int(row) - 1, {})[column_number(letters) - 1] = _text(error)
        if b"</f>" in piece:
            survey.uncalculated += len(_UNCALCULATED.findall(piece))
            survey.uncalculated -= len(_EMPTY_TEXT_RESULT.findall(piece))
    return survey


def survey_ods(pieces: Iterable[bytes], name: str) -> dict[str, SheetSurvey]:
    """Of every sheet. Rows and cells may each be marked as repeated any number of times."""
    surveys: dict[str, SheetSurvey] = {}
    survey = SheetSurvey()
    first_row = row = column = rows = columns = 0
    for tag, attributes, error in (found for piece in pieces for found in _ODS_TAG.findall(piece)):
        repeats = int(found[1]) if (found := _ODS_REPEATS.search(attributes)) else 1
        if tag == b"table":
            row = rows = columns = 0
            survey = surveys[attributes_in(attributes).get("name", "")] = SheetSurvey()
        elif tag == b"table-row":
            first_row, row, column = row, row + repeats, 0
        else:
            if b"-spanned" in attributes:
                spans = dict(_ODS_SPANS.findall(attributes))
                down, across = (int(spans.get(way, 1)) - 1 for way in (b"rows", b"columns"))
                survey.merges.append(Merge(first_row, column, first_row + down, column + across))
            column += repeats
            if b"value-type" in attributes and (row > rows or column > columns):
                rows, columns = row, max(columns, column)
                _check_extent(name, rows, columns)
            if b'value-type="error"' in attributes:
                # LibreOffice has errors of its own, such as Err:502, and translates the others.
                text = _text(error) if _text(error) in SPREADSHEET_ERRORS else "#ERROR!"
                in_row = survey.errors.get(first_row, {})
                in_row |= dict.fromkeys(range(column - repeats, column), text)
                survey.errors |= dict.fromkeys(range(first_row, row), in_row)
    return surveys


def survey_xlsb(sheet: bytes, name: str) -> SheetSurvey:
    survey, row, rows = SheetSurvey(), 0, 0
    for kind, at in _binary_records(sheet):
        if kind in _FILLED_CELLS:
            (column,) = unpack_from("<I", sheet, at)
            rows, survey.columns = max(rows, row + 1), max(survey.columns, column + 1)
            if kind in _ERROR_CELLS:
                survey.errors.setdefault(row, {})[column] = _ERROR_CODES.get(sheet[at + 8], "#ERROR!")
        elif kind == _ROW:
            (row,) = unpack_from("<I", sheet, at)
        elif kind == _MERGE:
            top, bottom, left, right = unpack_from("<4I", sheet, at)
            survey.merges.append(Merge(top, left, bottom, right))
    _check_extent(name, rows, survey.columns)
    return survey


def links_of_xlsb(index: bytes) -> Iterator[tuple[str, str]]:
    """Each sheet's name, and the ID of the link to its part."""
    for at in (at for kind, at in _binary_records(index) if kind == _SHEET):
        link = _binary_text(index, at + 8)
        yield _binary_text(index, at + 12 + 2 * len(link)), link


def attributes_in(element: bytes) -> dict[str, str]:
    """Without their namespaces."""
    found = _ATTRIBUTE.findall(element)
    return {_text(name).rpartition(":")[2]: _text(double or single) for name, double, single in found}


def column_number(letters: bytes) -> int:
    number = 0
    for letter in letters[:8]:
        number = number * 26 + letter - ord("A") + 1
    return number


def _binary_records(data: bytes) -> Iterator[tuple[int, int]]:
    """Each record's kind, and where its content starts. The kind and the size have seven bits to a byte."""
    at = 0
    while at < len(data):
        kind, at = data[at], at + 1
        if kind > 0x7F:
            kind, at = kind & 0x7F | data[at] << 7, at + 1
        size = 0
        for shift in (0, 7, 14, 21):
            size, at = size | (data[at] & 0x7F) << shift, at + 1
            if data[at - 1] <= 0x7F:
                break
        yield kind, at
        at += size


def _binary_text(data: bytes, at: int) -> str:
    (length,) = unpack_from("<i", data, at)
    return data[at + 4 : at + 4 + 2 * length].decode("utf-16-le", "replace")


def _check_extent(name: str, rows: int, columns: int) -> None:
    require_within_limits(name, rows=rows, columns=columns)
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"A sheet of {name} reaches {column_letters(columns - 1)}{rows}, which is more than "
            f"{MAX_CELLS:,} cells. Delete any stray cells far from the table, or save fewer rows."
        )


def _text(xml: bytes) -> str:
    return unescape(xml.decode(errors="replace"))
