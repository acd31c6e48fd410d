"""What a table was read from, kept so that the reading can be explained and the cells written back."""

from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from foldwise.findings import Finding
from foldwise.table.cells import Bytes, Positions
from foldwise.table.delimited import Dialect
from foldwise.table.grid import Grid
from foldwise.table.labels import ROWS_SHOWN, listed_rows


@dataclass(frozen=True)
class TextFormat:
    encoding: str
    dialect: Dialect
    line_ending: str
    names_separator: bool
    """Whether the file starts with Excel's `sep=` line, which is not counted as a row."""


class Merge(NamedTuple):
    """The first and the last row and column that a merged cell covers."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass(frozen=True)
class Source:
    format: Literal["text", "xlsx", "xlsb", "xls", "ods", "html", "json", "parquet", "frame"]
    grid: Grid
    text: TextFormat | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()
    workbook: bytes | None = field(default=None, repr=False)
    """An xlsx or xlsm file as it came, to be given back with the new cells in it."""
    merges: tuple[Merge, ...] = ()
    unfilled: Grid | None = None
    """If merged cells were filled in `grid`, the cells before that."""
    first_table: str | None = None
    """If the sheet was guessed, the first that could have been meant."""
    checksum: int | None = None
    """Of a workbook's bytes, by which it is known when it is opened again."""

    @property
    def as_stored(self) -> Grid:
        return self.grid if self.unfilled is None else self.unfilled

    @property
    def is_records(self) -> bool:
        """Whether the format itself names the columns, and every row is data."""
        return self.format in ("json", "parquet", "frame")


class Role(IntEnum):
    """What a row of the file is. Every role after HEADER is a reason to skip the row."""

    DATA = 0
    HEADER = 1
    BLANK = 2
    ABOVE = 3
    SUBHEADING = 4
    REPEATED_HEADER = 5
    TOO_LONG = 6
    TOTALS = 7
    BELOW = 8
    OTHER_TABLE = 9
    UNWANTED = 10
    SUBTOTAL = 11
    UNTICKED = 12

    @property
    def reason(self) -> str:
        return _REASONS[self]


_REASONS = {
    Role.BLANK: "blank",
    Role.ABOVE: "a title or note above the table",
    Role.SUBHEADING: "units or codes under the header",
    Role.REPEATED_HEADER: "a repeat of the header",
    Role.TOO_LONG: "more cells than the header has names",
    Role.TOTALS: "totals",
    Role.BELOW: "a note below the table",
    Role.OTHER_TABLE: "a second table",
    Role.UNWANTED: "left out by an option",
    Role.SUBTOTAL: "subtotals",
    Role.UNTICKED: "nothing but unticked checkboxes",
}


@dataclass(frozen=True, eq=False)
class GridLayout:
    """Where the table lies in its grid."""

    roles: Bytes
    headings: dict[int, str]
    """The header's text above each of the table's columns, by position in the grid."""
    has_row_names: bool = False
    """Whether the header lacks a cell for the first column, as R writes it."""
    findings: tuple[Finding, ...] = ()

    def rows_that_are(self, role: Role) -> Positions:
        return np.flatnonzero(self.roles == role)

    @cached_property
    def data_rows(self) -> Positions:
        return self.rows_that_are(Role.DATA)

    @cached_property
    def header_row(self) -> int | None:
        return next(iter(self.rows_that_are(Role.HEADER).tolist()), None)

    def listed(self, data_positions: Positions) -> str:
        """These data rows for a message, by the numbers that a spreadsheet shows beside them."""
        return listed_rows((self.data_rows[data_positions[:ROWS_SHOWN]] + 1).tolist(), len(data_positions))
