"""The rows to write: a table's cells as they came, with new columns beside them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foldwise.errors import InputError
from foldwise.findings import Finding
from foldwise.table.model import Origin, Table
from foldwise.table.names import unique_names
from foldwise.table.source import Role

NewColumns = Mapping[str, Sequence[str | float | None] | NDArray[Any]]
"""One value for each data row. Strings are written as text; None and NaN as blanks."""
Value = str | float | None


@dataclass(frozen=True)
class Written:
    data: bytes
    findings: tuple[Finding, ...] = ()


@dataclass(frozen=True)
class Output:
    """Every row of the source, titles and totals included, and the new cells that go to its right."""

    table: Table
    origin: Origin
    new_columns: NewColumns

    @classmethod
    def of(cls, table: Table, new_columns: NewColumns) -> "Output":
        if table.origin is None:
            raise InputError(
                f"{table.name} was not read from a file or a frame, so it has no cells to write."
            )
        for name, values in new_columns.items():
            if len(values) != table.rows:
                raise InputError(
                    f'"{name}" has {len(values):,} values for the {table.rows:,} rows of {table.name}.'
                )
        return cls(table, table.origin, new_columns)

    @cached_property
    def width(self) -> int:
        """Of the source, without the empty cells that trailing separators leave."""
        grid = self.origin.source.grid
        width = int(grid.widths.max())
        while width > max(self.origin.layout.headings) + 1 and not grid.has_text(width - 1):
            width -= 1
        return width

    @cached_property
    def new_names(self) -> list[str]:
        names = unique_names([*(column.name for column in self.table.columns), *self.new_columns])
        return names[len(self.table.columns) :]

    def rows(self) -> Iterator[tuple[int | None, list[str], Sequence[Value]]]:
        """Each row's position in the grid, its cells, and its new cells."""
        grid, layout = self.origin.source.grid, self.origin.layout
        new_cells = zip(*map(plain_values, self.new_columns.values()), strict=True)
        blanks = [None] * len(self.new_columns)
        for index, role in enumerate(layout.roles.tolist()):
            if layout.header_row is None and self.new_columns and index == layout.data_rows[0]:
                # Without names, nobody could tell which class each new probability is for.
                names = dict(
                    zip(layout.headings, (column.name for column in self.table.columns), strict=True)
                )
                yield None, [names.get(at, "") for at in range(self.width)], self.new_names
            cells = grid.row(index)
            if role == Role.HEADER and layout.has_row_names:
                cells.insert(0, "")
            cells = cells[: self.width] + [""] * (self.width - len(cells))
            if role == Role.DATA:
                yield index, cells, next(new_cells, ())
            else:
                yield index, cells, self.new_names if role in (Role.HEADER, Role.REPEATED_HEADER) else blanks


def plain_values(column: Sequence[Value] | NDArray[Any]) -> Iterator[Value]:
    for value in column:
        if value is None or isinstance(value, str):
            yield value
        elif not math.isfinite(value):
            yield None
        else:
            # By way of its shortest text, so that a float32 0.1 is not written as 0.10000000149.
            yield float(str(value)) if isinstance(value, np.float32) else float(value)
