"""A look inside a zipped workbook before calamine opens it.

calamine lays a sheet out as a full rectangle, and ends the process if that does not fit in memory. One stray
cell far from the rest is enough, so the size is checked here first.
"""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import unescape
from typing import Literal

from foldwise.errors import InputError
from foldwise.table.limits import HARMLESS_BYTES, MAX_BYTES, MAX_CELLS, MAX_INFLATION, require_within_limits
from foldwise.table.marks import SPREADSHEET_ERRORS
from foldwise.table.names import column_letters, quoted

_PIECE_BYTES = 1 << 22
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


@dataclass
class SheetSurvey:
    """What calamine does not tell of a sheet."""

    errors: dict[int, dict[int, str]] = field(default_factory=dict)
    """The text of error cells, by row and column."""
    uncalculated: int = 0
    columns: int = 0
    """Up to the last cell that holds anything, be it a formula whose result is empty."""


def damaged(name: str) -> InputError:
    return InputError(f"{name} is cut off or damaged, or is not a workbook. Save or download it again.")


def password_protected(name: str) -> InputError:
    return InputError(f"{name} is protected by a password. Open it, and save a copy without the password.")


class Archive:
    def __init__(self, data: bytes, name: str) -> None:
        self._name = name
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except (zipfile.BadZipFile, ValueError, NotImplementedError):
            raise damaged(name) from None
        parts = self._zip.infolist()
        if any(part.flag_bits & 1 for part in parts):
            raise password_protected(name)
        inflated = sum(part.file_size for part in parts)
        if inflated > min(MAX_BYTES, max(HARMLESS_BYTES, MAX_INFLATION * len(data))):
            raise InputError(
                f"{name} would inflate from {len(data):,} to {inflated:,} bytes, which is too much to open. "
                "Save the sheet that you need as CSV."
            )
        self._parts = {part.filename.replace("\\", "/").lower(): part for part in parts}
        self.format = self._format()
        self._ods_surveys = self._survey_ods() if self.format == "ods" else {}

    def survey(self, sheet: str) -> SheetSurvey:
        if self.format == "ods":
            return self._ods_surveys.get(sheet, SheetSurvey())
        survey = SheetSurvey()
        rows = columns = 0
        for piece in self._pieces(self.part_of(sheet), b"row>"):
            columns = max([columns, *map(column_number, set(_FILLED_CELL_COLUMN.findall(piece)))])
            rows = max([rows, *map(int, set(_FILLED_CELL_ROW.findall(piece)))])
            self._check_extent(rows, columns)
            survey.columns = columns
            if b't="e"' in piece:
                for letters, row, error in _ERROR_CELL.findall(piece):
                    survey.errors.setdefault(int(row) - 1, {})[column_number(letters) - 1] = _text(error)
            if b"</f>" in piece:
                survey.uncalculated += len(_UNCALCULATED.findall(piece))
                survey.uncalculated -= len(_EMPTY_TEXT_RESULT.findall(piece))
        return survey

    def _format(self) -> Literal["xlsx", "ods"]:
        if "xl/workbook.xml" in self._parts:
            return "xlsx"
        if "content.xml" in self._parts and b"spreadsheet" in self._whole("mimetype"):
            return "ods"
        for prefix, kind in (
            ("xl/workbook.bin", "a binary Excel workbook (xlsb)"),
            ("index/", "an Apple Numbers document"),
            ("word/", "a Word document"),
            ("ppt/", "a PowerPoint presentation"),
        ):
            if any(part.startswith(prefix) for part in self._parts):
                raise InputError(f"{self._name} is {kind}. Save the table as xlsx or CSV.")
        contents = quoted(self._zip.namelist()[:3]) or "nothing"
        raise InputError(f"{self._name} is a zip archive of {contents}, not a workbook. Unpack it.")

    def sheet_names(self) -> list[str]:
        return [each.get("name", "") for each in self._elements("xl/workbook.xml", b"sheet")]

    def part_of(self, sheet: str) -> str:
        sheets = self._elements("xl/workbook.xml", b"sheet")
        link = next((each.get("id") for each in sheets if each.get("name") == sheet), None)
        links = self._elements("xl/_rels/workbook.xml.rels", b"Relationship")
        target = next((each.get("Target", "") for each in links if each.get("Id") == link), "")
        return "xl/" + target.lower().removeprefix("/").removeprefix("xl/")

    def _elements(self, part: str, tag: bytes) -> Iterator[dict[str, str]]:
        """The attributes of each element with this tag, without their namespaces."""
        for element in re.findall(rb"""<(?:\w+:)?%s\s((?:[^>"]|"[^"]*")*+)>""" % tag, self._whole(part)):
            yield _attributes(element)

    def _survey_ods(self) -> dict[str, SheetSurvey]:
        """Rows and cells may each be marked as repeated any number of times."""
        if b"encryption-data" in self._whole("meta-inf/manifest.xml"):
            raise password_protected(self._name)
        surveys: dict[str, SheetSurvey] = {}
        survey = SheetSurvey()
        first_row = row = column = rows = columns = 0
        for piece in self._pieces("content.xml", b"</table:table-row>"):
            for tag, attributes, error in _ODS_TAG.findall(piece):
                repeats = int(found[1]) if (found := _ODS_REPEATS.search(attributes)) else 1
                if tag == b"table":
                    row = rows = columns = 0
                    survey = surveys[_attributes(attributes).get("name", "")] = SheetSurvey()
                elif tag == b"table-row":
                    first_row, row, column = row, row + repeats, 0
                else:
                    column += repeats
                    if b"value-type" in attributes and (row > rows or column > columns):
                        rows, columns = row, max(columns, column)
                        self._check_extent(rows, columns)
                    if b'value-type="error"' in attributes:
                        # LibreOffice has errors of its own, such as Err:502, and translates the others.
                        text = _text(error) if _text(error) in SPREADSHEET_ERRORS else "#ERROR!"
                        in_row = survey.errors.get(first_row, {})
                        in_row |= dict.fromkeys(range(column - repeats, column), text)
                        survey.errors |= dict.fromkeys(range(first_row, row), in_row)
        return surveys

    def _check_extent(self, rows: int, columns: int) -> None:
        require_within_limits(self._name, rows=rows, columns=columns)
        if rows * columns > MAX_CELLS:
            raise InputError(
                f"A sheet of {self._name} reaches {column_letters(columns - 1)}{rows}, which is more than "
                f"{MAX_CELLS:,} cells. Delete any stray cells far from the table, or save fewer rows."
            )

    def _whole(self, part: str) -> bytes:
        return b"".join(self._pieces(part, b""))

    def _pieces(self, part: str, ending: bytes) -> Iterator[bytes]:
        """A part's contents in pieces that each stop after `ending`. Nothing, if there is no such part."""
        if part not in self._parts:
            return
        rest = b""
        try:
            with self._zip.open(self._parts[part]) as stream:
                while more := stream.read(_PIECE_BYTES):
                    text = rest + more
                    cut = (
                        text.rfind(ending) + len(ending)
                        if ending in text
                        else text.rfind(b">") + 1 or len(text)
                    )
                    piece, rest = text[:cut], text[cut:]
                    yield piece
        except (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError):
            raise damaged(self._name) from None
        yield rest


def _attributes(element: bytes) -> dict[str, str]:
    found = _ATTRIBUTE.findall(element)
    return {_text(name).rpartition(":")[2]: _text(double or single) for name, double, single in found}


def column_number(letters: bytes) -> int:
    number = 0
    for letter in letters[:8]:
        number = number * 26 + letter - ord("A") + 1
    return number


def _text(xml: bytes) -> str:
    return unescape(xml.decode(errors="replace"))
