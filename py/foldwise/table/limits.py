"""How large a table may be. Past these sizes, reading stops at once rather than exhaust memory."""

from foldwise.errors import InputError

MAX_ROWS = 10_000_000
MAX_COLUMNS = 16_384
MAX_CELLS = 100_000_000
# Cell offsets are 32-bit integers, and Pyodide cannot allocate more than 2 GiB in one piece.
MAX_BYTES = 2_000_000_000
MAX_ROW_BYTES = 16_000_000
# Real workbooks inflate 5 to 30 times. Small ones may inflate more, and do no harm.
MAX_INFLATION = 200
HARMLESS_BYTES = 50_000_000


def require_within_limits(
    name: str, *, rows: int = 0, columns: int = 0, cells: int = 0, size: int = 0
) -> None:
    for amount, limit, unit in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (cells, MAX_CELLS, "cells"),
        (size, MAX_BYTES, "bytes"),
    ):
        if amount > limit:
            raise InputError(
                f"{name} has more than {limit:,} {unit}, which is the most that Foldwise reads. "
                "Save a sample of its rows, or only the columns that you need."
            )
