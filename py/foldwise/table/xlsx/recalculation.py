"""Having formulas worked out again after cells have changed.

Excel obeys a flag in the workbook. LibreOffice does not, and recalculates only the formulas that have no
stored result, so those that depend on a changed cell lose theirs.
"""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count

import numpy as np

from foldwise.aliases import Ints, Mask
from foldwise.table.xlsx.areas import position_of
from foldwise.table.xlsx.markup import attributes_in, find, find_all, require, without
from foldwise.table.xlsx.package import Package
from foldwise.table.xlsx.references import Reference, References
from foldwise.table.xlsx.rows import Row, SheetXml, has_formula

Stale = Mapping[int, Sequence[int]]
"""The columns of the formulas in each row of a sheet."""

_FORMULA = re.compile(r'c r="([A-Z]+)\d+"[^>]*>\s*<(?:[\w.-]+:)?f(?=[\s/>])([^>]*)>([^<]*)')
_BEFORE_THE_FLAG = "sheets|functionGroups|externalReferences|definedNames"
# A running total is a chain as long as its column. Past this many links, whole columns are taken at once.
_LINKS_FOLLOWED = 20


def recalculate_on_opening(package: Package) -> None:
    xml = package.text(package.workbook)
    if not (settings := find(xml, "calcPr")):
        *_, last = find_all(xml, _BEFORE_THE_FLAG)
        xml = f"{xml[: last.span[1]]}{last.new('calcPr')}{xml[last.span[1] :]}"
        settings = require(xml, "calcPr")
    if not settings.is_on("fullCalcOnLoad"):
        package.replace(package.workbook, settings.having(fullCalcOnLoad=1).put_in(xml))


def stale_formulas(package: Package, part: str, changed: Iterable[tuple[int, int]]) -> dict[str, Stale]:
    """Find, by each sheet's part, the formulas that depend on the `changed` rows and columns of one."""
    parts = list(package.sheets.values())
    news = np.array([(parts.index(part), *cell) for cell in changed], np.int64)
    if not len(news):
        return {}
    formulas, links = _formulas(package)
    is_stale, columns = np.zeros(len(formulas), np.bool_), formulas[:, 0] << 16 | formulas[:, 2]
    for followed in count():
        is_next = _referring(links, news, len(formulas)) & ~is_stale
        if not is_next.any():
            break
        if followed >= _LINKS_FOLLOWED:
            is_next = np.isin(columns, columns[is_next]) & ~is_stale
        is_stale, news = is_stale | is_next, formulas[is_next]
    stale: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for sheet, row, column in formulas[is_stale].tolist():
        stale[str(parts[sheet])][row].append(column)
    return dict(stale)


def without_results(rows: Iterable[Row], stale: Stale) -> Iterator[Row]:
    for row in rows:
        if columns := stale.get(row.number):
            cells = row.cells_from(min(columns))
            formulas = {at: require(cells[at], "c") for at in columns}
            row.put(
                {at: str(c.having(t=None).holding(without(c.content, "v"))) for at, c in formulas.items()}
            )
        yield row


def _formulas(package: Package) -> tuple[Ints, Ints]:
    """List each formula's sheet, row and column, and each link's formula, sheet and area."""
    references, formulas, links = References(package), array("q"), array("q")
    for sheet, part in enumerate(package.sheets.values()):
        shared: dict[str, tuple[int, int, list[Reference]]] = {}
        for row in SheetXml(package.pieces(part)).rows() if part else ():
            if not has_formula(row.cells):
                continue
            row.name_cells()
            for letters, attributes, text in _FORMULA.findall(row.cells):
                column = position_of(letters)
                origin = row.number, column, list(references.of(text, sheet, row.number))
                if "shared" in attributes:
                    origin = shared.setdefault(attributes_in(attributes).get("si", ""), origin)
                for each in origin[2]:
                    area = each.moved(row.number - origin[0], column - origin[1])
                    links.extend((len(formulas) // 3, each.sheet, *area))
                formulas.extend((sheet, row.number, column))
    return np.array(formulas, np.int64).reshape(-1, 3), np.array(links, np.int64).reshape(-1, 6)


def _referring(links: Ints, cells: Ints, formulas: int) -> Mask:
    formula, sheets, top, left, bottom, right = links.T
    refers = np.zeros(formulas, np.bool_)
    for sheet, column in np.unique(cells[:, ::2], axis=0).tolist():
        rows = np.sort(cells[(cells[:, 0] == sheet) & (cells[:, 2] == column), 1])
        near = np.flatnonzero((sheets == sheet) & (left <= column) & (column <= right))
        holds_one = np.searchsorted(rows, top[near]) < np.searchsorted(rows, bottom[near], "right")
        refers[formula[near[holds_one]]] = True
    return refers
