"""A table once it has been read: named, typed columns of equal length."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from foldwise.aliases import Codes, Floats, Floats32, Ints, Mask
from foldwise.findings import Finding
from foldwise.table.conventions import Convention, Preference
from foldwise.table.labels import date_label, number_label
from foldwise.table.names import find_name
from foldwise.table.options import NO_OPTIONS, AmbiguousError, ColumnType, ReadOptions
from foldwise.table.source import GridLayout, Source
from foldwise.table.tidying import Tidying
from foldwise.wording import mention


@dataclass(frozen=True)
class Reading:
    """How a column's cells were understood."""

    decimal: Convention | None = None
    date_order: Convention | None = None
    unit: str = ""
    """A currency, "%", "seconds" for times of day and durations, or what stood beside each number."""
    missing_marks: tuple[str, ...] = ()
    kept_marks: tuple[str, ...] = ()
    """Usual marks for a missing value that were taken as categories."""
    sentinels: tuple[float, ...] = ()
    """Numbers that were taken for a code for "unknown", and are missing now."""
    tidying: Tidying | None = None

    @property
    def preference(self) -> Preference:
        """For reading further cells in just this way."""
        decimal, order = (each.value if each else None for each in (self.decimal, self.date_order))
        return Preference(decimal, order, True, True)


class Memo:
    """The n-grams of some levels, which the columns made from one column share. A pickle leaves them out."""

    levels: object = None
    grams: object = None

    def __reduce__(self) -> tuple[type["Memo"], tuple[()]]:
        return Memo, ()


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers and dates fill `values`; categories, booleans and text fill `codes` and `levels`."""

    name: str
    type: ColumnType
    values: Floats = field(default_factory=lambda: np.empty(0, np.float64), repr=False)
    """NaN where missing. Dates are seconds since 1970, with no time zone."""
    codes: Codes = field(default_factory=lambda: np.empty(0, np.int32), repr=False)
    """Positions in `levels`, and -1 where missing."""
    levels: Sequence[str] = field(default=(), repr=False)
    """Sorted by code point."""
    reading: Reading = field(default=Reading(), repr=False)
    vectors: Floats32 | None = field(default=None, repr=False)
    """A sentence encoder's, of length 1: one row for each of `levels`."""
    memo: Memo = field(default_factory=Memo, repr=False)

    @property
    def is_coded(self) -> bool:
        return self.type not in ("number", "date")

    @property
    def stored(self) -> Codes | Floats:
        """Whichever of `codes` and `values` it fills."""
        return self.codes if self.is_coded else self.values

    @cached_property
    def missing(self) -> Mask:
        return self.codes < 0 if self.is_coded else np.isnan(self.values)

    @cached_property
    def fingerprint(self) -> str:
        """Of what a model sees of it. Unlike the table's digest, it changes with how the cells were read."""
        return hashlib.sha256(self.stored.tobytes()).hexdigest()

    def take(self, rows: Ints) -> "Column":
        if self.is_coded:
            return replace(self, codes=self.codes[rows])
        return replace(self, values=self.values[rows])

    def label(self, row: int) -> str:
        """The canonical text of a cell, which is empty where the cell is missing."""
        if self.missing[row]:
            return ""
        if self.is_coded:
            return self.levels[int(self.codes[row])]
        value = float(self.values[row])
        return date_label(value) if self.type == "date" else number_label(value)

    def require_known_date_order(self) -> None:
        """Refuse dates that could be day-first or month-first, before rows are put in order by them."""
        order = self.reading.date_order
        if self.type == "date" and order and order.doubtful_cell:
            raise AmbiguousError(
                f'The dates in "{self.name}", such as "{order.doubtful_cell}", could have the day or the '
                "month first. "
                f"Say which with {mention('date_order', 'dmy')} or {mention('date_order', 'mdy')}.",
                "date_order",
                ("dmy", "mdy"),
            )


@dataclass(frozen=True, eq=False)
class TableOrigin:
    source: Source
    layout: GridLayout
    options: ReadOptions = NO_OPTIONS


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    rows: int
    columns: tuple[Column, ...]
    digest: str
    findings: tuple[Finding, ...] = ()
    origin: TableOrigin | None = field(default=None, repr=False)
    """None for a table that was put together in code."""

    def column(self, name: str) -> Column:
        """The column of this name, whatever its case or outer spaces."""
        return self.columns[find_name(name, [column.name for column in self.columns], "column", self.name)]

    @property
    def tidied(self) -> list[str]:
        """The columns that would read otherwise without the option `tidy_cells`."""
        is_on = self.origin is None or self.origin.options.tidy_cells
        return [column.name for column in self.columns if is_on and column.reading.tidying]

    def row_number(self, row: int) -> int:
        """The number that a spreadsheet shows beside this data row."""
        return int(self.origin.layout.data_rows[row]) + 1 if self.origin else row + 2
