"""Some rows of one column, read as numbers or labels. Refusals name rows as a spreadsheet shows them."""

from dataclasses import dataclass

import numpy as np

from foldwise.aliases import Floats, Ints, Mask
from foldwise.errors import InputError
from foldwise.metrics.inputs import Positions
from foldwise.table import Column, Table
from foldwise.table.labels import ROWS_SHOWN, listed_rows
from foldwise.table.names import quoted
from foldwise.wording import mention


@dataclass(frozen=True, eq=False)
class SheetCells:
    table: Table
    column: Column
    rows: Ints

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def missing(self) -> Mask:
        return self.column.missing[self.rows]

    def only(self, chosen: Mask | Positions) -> "SheetCells":
        return SheetCells(self.table, self.column, self.rows[chosen])

    def numbers(self) -> Floats:
        self.require_filled()
        if self.column.type != "number":
            words = [label for label in self.labels()[0] if as_number(label) is None] or self.labels()[0]
            raise InputError(
                f'"{self.name}" must hold numbers, but holds {quoted(words[:3])}. '
                f"Correct those cells, or read it as numbers with {mention('types', {self.name: 'number'})}."
            )
        return self.column.values[self.rows]

    def labels(self) -> tuple[list[str], Positions]:
        """The labels that occur, and each row's position among them. A blank is the label ""."""
        stored = self.column.stored[self.rows]
        _, first, codes = np.unique(stored, return_index=True, return_inverse=True)
        return [self.column.label(row) for row in self.rows[first].tolist()], codes

    def texts(self) -> list[str]:
        labels, codes = self.labels()
        return [labels[code] for code in codes.tolist()]

    def times(self) -> Floats:
        if self.column.is_coded:
            raise InputError(
                f'The time column "{self.name}" must hold dates or numbers, but holds '
                f"{quoted(self.labels()[0][:3])}. Choose another column."
            )
        self.column.require_known_date_order()
        self.require_filled()
        return self.column.values[self.rows]

    def require_filled(self, remedy: str = "Fill in those cells.") -> None:
        problem = "is blank" if self.column.is_coded else f"is blank or holds no {self.column.type}"
        self.refuse(self.missing, f'"{self.name}" {problem}', remedy)

    def refuse(self, wrong: Mask, problem: str, remedy: str) -> None:
        if wrong.any():
            raise InputError(f"{problem} in {where(self.table, self.rows[wrong])}. {remedy}")


def all_cells(table: Table, column: Column | str) -> SheetCells:
    found = table.column(column) if isinstance(column, str) else column
    return SheetCells(table, found, np.arange(table.rows, dtype=np.int64))


def where(table: Table, rows: Ints) -> str:
    numbers = [table.row_number(row) for row in rows[:ROWS_SHOWN].tolist()]
    return f"{listed_rows(numbers, len(rows))} of {table.name}"


def as_number(label: str) -> float | None:
    # Python would read the label 1_1 as eleven.
    if "_" in label:
        return None
    try:
        number = float(label)
    except ValueError:
        return None
    return number if np.isfinite(number) else None
