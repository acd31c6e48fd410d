"""A table once it has been read: named, typed columns of equal length."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from foldwise.aliases import Codes, Floats, Mask
from foldwise.findings import Finding
from foldwise.table.labels import date_label, number_label
from foldwise.table.names import find_name

ColumnType = Literal["number", "category", "boolean", "date", "text"]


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

    @property
    def is_coded(self) -> bool:
        return self.type not in ("number", "date")

    @cached_property
    def missing(self) -> Mask:
        return self.codes < 0 if self.is_coded else np.isnan(self.values)

    def label(self, row: int) -> str:
        """The canonical text of a cell, which is empty where the cell is missing."""
        if self.missing[row]:
            return ""
        if self.is_coded:
            return self.levels[int(self.codes[row])]
        value = float(self.values[row])
        return date_label(value) if self.type == "date" else number_label(value)


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    rows: int
    columns: tuple[Column, ...]
    digest: str
    findings: tuple[Finding, ...] = ()

    def column(self, name: str) -> Column:
        """The column of this name, whatever its case or outer spaces."""
        return self.columns[find_name(name, [column.name for column in self.columns], "column", self.name)]
