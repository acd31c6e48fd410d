"""How a column's cells look in the user's workbook."""

from itertools import takewhile

import numpy as np

from foldwise.table.model import Column, Table
from foldwise.table.xlsx.package import Package
from foldwise.table.xlsx.rows import SheetXml, style_of
from foldwise.table.xlsx.styles import Styles, commonest

_EXAMPLES = 25


def example_rows(table: Table, column: Column) -> list[int]:
    """Choose the sheet's rows that show a column's usual style. Any one cell may be highlighted."""
    assert table.origin is not None
    rows = np.flatnonzero(column.missing if column.missing.all() else ~column.missing)
    return list(table.origin.layout.data_rows[rows[:_EXAMPLES]].tolist())


def stored_format(table: Table, column: Column) -> str | int | None:
    if table.origin is None or table.origin.source.workbook is None:
        return None
    package, examples = Package(table.origin.source.workbook), example_rows(table, column)
    at = list(table.origin.layout.headings)[table.columns.index(column)]
    sheet = SheetXml(package.pieces(package.part_of(table.origin.source.sheet)))
    rows = takewhile(lambda row: row.number <= examples[-1], sheet.rows())
    style = commonest(style_of(row.cells_from(at).get(at, "")) for row in rows if row.number in examples)
    return Styles(package).number_format(style)
