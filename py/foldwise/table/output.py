"""The rows to write: a table's cells as they came, with new columns, new rows and changed cells."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from foldwise.errors import InputError
from foldwise.findings import Finding
from foldwise.table.created import CreatedRows
from foldwise.table.entries import Entry, Value, entries_like
from foldwise.table.model import Table, TableOrigin
from foldwise.table.names import unique_names
from foldwise.table.source import Role

NewColumns = Mapping[str, Sequence[str | float | None] | NDArray[Any]]
"""One value for each data row. Strings are written as text; None and NaN as blanks."""


class NumberFormat(NamedTuple):
    """How a workbook shows a number."""

    code: str | int
    """Such as 0.00%, or the number of a built-in format."""
    unit: int = 1
    """How much a stored 1 stands for: a duration in seconds is stored in days."""


@dataclass(frozen=True)
class Written:
    data: bytes
    findings: tuple[Finding, ...] = ()


class Line(NamedTuple):
    position: int | None
    """In the grid, of the row that its cells come from."""
    cells: list[str]
    new_cells: Sequence[Value]
    row: int | None = None
    """Among the data rows, from whose last the created ones are numbered on."""


@dataclass(frozen=True)
class Output:
    """Every row of the source, titles and totals included, and the new cells that go to its right."""

    table: Table
    origin: TableOrigin
    new_columns: NewColumns
    created: CreatedRows | None = None
    changes: Mapping[str, Mapping[int, Value]] = field(default_factory=dict)
    """New values for the table's own cells, by column and data row. A workbook marks them by their style.

    A value is a label of its column, a number, or a date in seconds.
    """
    formats: Mapping[str, NumberFormat] = field(default_factory=dict)
    """By the name of a new column, or of a changed one that has no cell to go by."""
    alike: Mapping[str, str] = field(default_factory=dict)
    """For a new column that estimates one of the table's own, that one. It takes its type and style."""

    @classmethod
    def of(
        cls, table: Table, new_columns: NewColumns, created: CreatedRows | None = None, **others: Any
    ) -> "Output":
        if table.origin is None:
            raise InputError(
                f"{table.name} was not read from a file or a frame, so it has no cells to write."
            )
        for name, values in new_columns.items():
            if len(values) != table.rows + len(created or ()):
                raise InputError(
                    f'"{name}" has {len(values):,} values for the {table.rows:,} rows of {table.name}.'
                )
        return cls(table, table.origin, new_columns, created, **others)

    @cached_property
    def decimal(self) -> str:
        """The mark that most of the source's numbers have."""
        if (text := self.origin.source.text) is None:
            return "."
        marks = [each.value for column in self.table.columns if (each := column.reading.decimal)]
        usual = self.origin.options.decimal or ("," if text.dialect.separator == ";" else ".")
        return max((usual, ".", ","), key=marks.count)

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

    @cached_property
    def entries(self) -> dict[int, dict[int, Entry]]:
        """All that is written into the source's own columns, by position and data row."""
        entries: dict[int, dict[int, Entry]] = defaultdict(dict)
        grid, data_rows = self.origin.source.grid, self.origin.layout.data_rows
        entry = cache(lambda text, like, at: Entry(text, like, grid.is_native(int(data_rows[like]), at)))
        for row, (like, cells) in enumerate(self.created_lines(), self.table.rows):
            for at, text in enumerate(cells):
                if text:
                    entries[at][row] = entry(text, like, at)
        for name, values in self.changes.items():
            at = self.position_of(name)
            entries[at] |= entries_like(
                self.table.column(name), grid.take(data_rows), at, values, self.decimal
            )
        return {at: by_row for at, by_row in entries.items() if by_row}

    def rows(self) -> Iterator[Line]:
        grid, layout = self.origin.source.grid, self.origin.layout
        new_cells = zip(*map(plain_values, self.new_columns.values()), strict=True)
        blanks, numbers = [None] * len(self.new_columns), count()

        def data_line(index: int | None, cells: list[str]) -> Line:
            row = next(numbers)
            for at, entries in self.entries.items():
                if row in entries:
                    cells[at] = entries[row].text
            return Line(index, cells, next(new_cells, ()), row)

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
                yield data_line(index, cells)
            else:
                yield Line(
                    index, cells, self.new_names if role in (Role.HEADER, Role.REPEATED_HEADER) else blanks
                )
            if self.created and index == layout.data_rows[-1]:
                yield from (data_line(None, [""] * self.width) for _ in range(len(self.created)))

    def position_of(self, name: str) -> int:
        return list(self.origin.layout.headings)[self.table.columns.index(self.table.column(name))]

    def created_lines(self) -> Iterator[tuple[int, list[str]]]:
        """Yield, for each created row, the data row that it is like, and its cells spelled as that one's."""
        if not (created := self.created):
            return
        copied = set(map(self.position_of, created.copied))
        times = {self.position_of(name): texts for name, texts in created.cells.items()}
        for place, row in enumerate(created.like.tolist()):
            like = dict(enumerate(self.origin.source.grid.row(self.origin.layout.data_rows[row])))
            cells = [like.get(at, "") if at in copied else "" for at in range(self.width)]
            for at, texts in times.items():
                cells[at] = texts[place]
            yield row, cells


def plain_values(column: Sequence[Value] | NDArray[Any]) -> Iterator[Value]:
    for value in column:
        if value is None or isinstance(value, str | bool):
            yield value
        elif not math.isfinite(value):
            yield None
        else:
            # By way of its shortest text, so that a float32 0.1 is not written as 0.10000000149.
            yield float(str(value)) if isinstance(value, np.float32) else float(value)
