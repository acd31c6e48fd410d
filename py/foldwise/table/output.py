"""The rows to write: a table's cells as they came, with new columns beside them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from foldwise.errors import InputError
from foldwise.findings import Finding
from foldwise.table.created import CreatedRows
from foldwise.table.model import Table, TableOrigin
from foldwise.table.names import unique_names
from foldwise.table.source import Role

NewColumns = Mapping[str, Sequence[str | float | None] | NDArray[Any]]
"""One value for each data row. Strings are written as text; None and NaN as blanks."""
Value = str | float | None


class Percentage(float):
    """A share that a workbook shows as a percentage. In text it is a plain number."""


@dataclass(frozen=True)
class Written:
    data: bytes
    findings: tuple[Finding, ...] = ()


class Line(NamedTuple):
    position: int | None
    """In the grid, of the row that its cells come from."""
    cells: list[str]
    new_cells: Sequence[Value]
    time: float | None = None
    """Of a created row."""


@dataclass(frozen=True)
class Output:
    """Every row of the source, titles and totals included, and the new cells that go to its right."""

    table: Table
    origin: TableOrigin
    new_columns: NewColumns
    created: CreatedRows | None = None

    @classmethod
    def of(cls, table: Table, new_columns: NewColumns, created: CreatedRows | None = None) -> "Output":
        if table.origin is None:
            raise InputError(
                f"{table.name} was not read from a file or a frame, so it has no cells to write."
            )
        for name, values in new_columns.items():
            if len(values) != table.rows + len(created or ()):
                raise InputError(
                    f'"{name}" has {len(values):,} values for the {table.rows:,} rows of {table.name}.'
                )
        return cls(table, table.origin, new_columns, created)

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

    def rows(self) -> Iterator[Line]:
        grid, layout = self.origin.source.grid, self.origin.layout
        new_cells = zip(*map(plain_values, self.new_columns.values()), strict=True)
        blanks = [None] * len(self.new_columns)
        for index, role in enumerate(layout.roles.tolist()):
            if layout.header_row is None and self.new_columns and index == layout.data_rows[0]:
                # Without names, nobody could tell which class each new probability is for.
                names = dict(
                    zip(layout.headings, (column.name for column in self.table.columns), strict=True)
                )
                yield Line(None, [names.get(at, "") for at in range(self.width)], self.new_names)
            cells = grid.row(index)
            if role == Role.HEADER and layout.has_row_names:
                cells.insert(0, "")
            cells = cells[: self.width] + [""] * (self.width - len(cells))
            if role == Role.DATA:
                yield Line(index, cells, next(new_cells, ()))
            else:
                yield Line(
                    index, cells, self.new_names if role in (Role.HEADER, Role.REPEATED_HEADER) else blanks
                )
            if self.created and index == layout.data_rows[-1]:
                yield from self._created_rows(self.created, new_cells)

    def position_of(self, name: str) -> int:
        return list(self.origin.layout.headings)[self.table.columns.index(self.table.column(name))]

    def _created_rows(self, created: CreatedRows, new_cells: Iterator[Sequence[Value]]) -> Iterator[Line]:
        copied, clock = set(map(self.position_of, created.copied)), self.position_of(created.clock.name)
        for index, time in zip(
            self.origin.layout.data_rows[created.like].tolist(), created.times.tolist(), strict=True
        ):
            like = dict(enumerate(self.origin.source.grid.row(index)))
            cells = [like.get(at, "") if at in copied else "" for at in range(self.width)]
            cells[clock] = created.spelled(time, like[clock])
            yield Line(index, cells, next(new_cells, ()), time)


def plain_values(column: Sequence[Value] | NDArray[Any]) -> Iterator[Value]:
    for value in column:
        if value is None or isinstance(value, str | bool | Percentage):
            yield value
        elif not math.isfinite(value):
            yield None
        else:
            # By way of its shortest text, so that a float32 0.1 is not written as 0.10000000149.
            yield float(str(value)) if isinstance(value, np.float32) else float(value)
