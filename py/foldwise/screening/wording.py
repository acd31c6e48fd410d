"""Phrases that findings share."""

from foldwise.aliases import Ints
from foldwise.table import Table
from foldwise.table.labels import ROWS_KEPT, ROWS_SHOWN, listed_rows


def listed(rows: Ints) -> tuple[int, ...]:
    """The rows that a finding points to. Its message counts them all."""
    return tuple(rows[:ROWS_KEPT].tolist())


def rows_named(table: Table, rows: Ints) -> str:
    """As a spreadsheet numbers them."""
    return listed_rows([table.row_number(row) for row in rows[:ROWS_SHOWN].tolist()], len(rows))


def whole_percent(share: float) -> str:
    """It never rounds to all or to nothing unless it is so."""
    whole = round(share * 100)
    if whole == 100 and share < 1:
        return "over 99%"
    return "under 1%" if whole == 0 and share > 0 else f"{whole}%"
