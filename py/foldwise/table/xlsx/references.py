"""The cells that a formula refers to, directly or through a name or an Excel table."""

import re
from collections import defaultdict
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple

from foldwise.table.xlsx.areas import CORNER, Area
from foldwise.table.xlsx.markup import find_all
from foldwise.table.xlsx.package import Package
from foldwise.table.xlsx.survey import ExcelTable, tables_of

_CELL, _COLUMN, _ROW = r"\$?[A-Z]{1,3}\$?\d+", r"\$?[A-Z]{1,3}", r"\$?\d+"
_BRACKETED = r"\[(?:'.|[^\[\]'])*+]"
_TOKEN = re.compile(
    r""""[^"]*+"|(?:('(?:[^']|'')++'|[\w.]++)!)?"""
    rf"(?:({_CELL}(?::{_CELL})?|{_COLUMN}:{_COLUMN}|{_ROW}:{_ROW})(?![\w.(\[])"
    rf"|(?=[\w.\\\[])([\w.\\]*+)(\[(?:'.|[^\[\]']|{_BRACKETED})*+])?)"
)


class Reference(NamedTuple):
    sheet: int
    area: Area
    moves: tuple[bool, ...] = (False,) * 4
    """Which of the area's sides follow a formula that is shared with other cells."""

    def moved(self, rows: int, columns: int) -> list[int]:
        steps = (rows, columns, rows, columns)
        return [side + step * moves for side, step, moves in zip(self.area, steps, self.moves, strict=True)]


class References:
    """Sheets go by their positions in the workbook."""

    def __init__(self, package: Package) -> None:
        self._sheets = {name.casefold(): number for number, name in enumerate(package.sheets)}
        self._tables = {
            table.element.get("displayName").casefold(): (number, table.area, _positions(table))
            for number, part in enumerate(package.sheets.values())
            for table in (tables_of(package, part) if part else ())
        }
        self._names: dict[str, list[str]] = defaultdict(list)
        for name in find_all(package.text(package.workbook), "definedName"):
            self._names[name.get("name").casefold()].append(name.content)

    def of(self, formula: str, sheet: int, row: int, within: tuple[str, ...] = ()) -> Iterator[Reference]:
        for owner, cells, word, columns in _TOKEN.findall(unescape(formula)):
            name = word.casefold()
            if cells:
                owner = owner[1:-1].replace("''", "'") if owner.startswith("'") else owner
                number = self._sheets.get(owner.casefold(), -1) if owner else sheet
                yield Reference(number, Area.of(cells), _moving_sides(cells))
            elif name in self._tables:
                yield self._in_table(name, columns.casefold(), row)
            elif not name and columns and not columns[1:-1].isdigit():
                # Within a table its name may be left out. A number in brackets is another workbook.
                for own, (number, area, _) in self._tables.items():
                    if number == sheet and area.top <= row <= area.bottom:
                        yield self._in_table(own, columns.casefold(), row)
            elif name in self._names and name not in within:
                for meaning in self._names[name]:
                    yield from self.of(meaning, sheet, row, (*within, name))

    def _in_table(self, name: str, columns: str, row: int) -> Reference:
        sheet, area, positions = self._tables[name]
        names = (re.sub("'(.)", r"\1", each[1:-1]) for each in re.findall(_BRACKETED, columns))
        if named := [positions[each] for each in names if each in positions]:
            area = area._replace(left=min(named), right=max(named))
        if "#this row" in columns:
            return Reference(sheet, area._replace(top=row, bottom=row), (True, False, True, False))
        return Reference(sheet, area)


def _positions(table: ExcelTable) -> dict[str, int]:
    return {each.get("name").casefold(): at for at, each in enumerate(table.columns, table.area.left)}


def _moving_sides(cells: str) -> tuple[bool, ...]:
    corners = cells.split(":")
    return tuple(
        moves
        for column_lock, letters, row_lock, digits in (CORNER.findall(corners[at])[0] for at in (0, -1))
        for moves in (
            bool(digits) and not (row_lock if letters else column_lock),
            bool(letters) and not column_lock,
        )
    )
