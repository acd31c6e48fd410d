"""A table on its way to one row for each series and period, with what was assumed to get there."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from foldwise.aliases import Floats, Ints, Mask
from foldwise.findings import Finding
from foldwise.learners.cadence import Cadence
from foldwise.periods.clock import Clock
from foldwise.screening.sentinels import without_sentinels
from foldwise.splits.counting import number_by_combination, number_by_value, positions, tally
from foldwise.splits.layout import combined_codes
from foldwise.table import Table
from foldwise.table.labels import ROWS_KEPT, ROWS_SHOWN, listed_rows
from foldwise.table.source import GridLayout


@dataclass(frozen=True, eq=False)
class History:
    table: Table
    """What the models get."""
    sheet: Table
    """What is written out with the forecasts: the user's table, or one of its totals."""
    target: str
    clock: Clock
    keys: tuple[str, ...] = ()
    sheet_rows: Ints | None = None
    """For each row of `table`, the one of `sheet` that it came from, if they are not the same rows."""
    last_column: str | None = None
    """Of a wide table, the one with its latest period."""
    left_out: tuple[int, ...] = ()
    """Rows with a value and a time that no model gets."""
    unfinished: float | None = None
    """The time of a last period that is left out. The horizon starts after it."""
    findings: tuple[Finding, ...] = ()

    @cached_property
    def rows(self) -> Ints:
        """Those to learn from."""
        is_known = ~np.isnan(self.clock.times)
        is_known &= ~without_sentinels(self.table.column(self.target), self.table, is_target=True).missing
        is_known[list(self.left_out)] = False
        return positions(is_known)

    @property
    def times(self) -> Floats:
        """Of `rows`, as are the arrays below."""
        return self.clock.times[self.rows]

    @property
    def values(self) -> Floats:
        return self.table.column(self.target).values[self.rows]

    @cached_property
    def cadence(self) -> Cadence:
        return Cadence.of(self.times, dated=self.clock.dated)

    @cached_property
    def periods(self) -> Ints:
        return self.cadence.periods(self.times)

    @cached_property
    def series(self) -> Ints:
        if not self.keys:
            return np.zeros(len(self.rows), np.int64)
        return number_by_value(combined_codes([self.table.column(key) for key in self.keys])[self.rows])

    @cached_property
    def cells(self) -> Ints:
        """A number for each series and period."""
        return number_by_combination([self.series, number_by_value(self.periods)])

    @cached_property
    def is_shared(self) -> Mask:
        """Whether another row has the same series and period."""
        return tally(self.cells)[self.cells] > 1

    @property
    def is_wide(self) -> bool:
        return self.last_column is not None

    @property
    def has_amounts(self) -> bool:
        return self.table.column(self.target).type == "number"

    def noting(self, finding: Finding) -> "History":
        return replace(self, findings=(*self.findings, finding))

    def without(self, rows: Ints) -> "History":
        return replace(self, left_out=(*self.left_out, *rows.tolist()))

    def in_sheet(self, rows: Ints) -> tuple[int, ...]:
        """Give these rows for a finding."""
        own = rows if self.sheet_rows is None else self.sheet_rows[rows]
        return tuple(np.unique(own)[:ROWS_KEPT].tolist())

    def listed(self, rows: Ints) -> str:
        """Name these rows for a message."""
        own = np.unique(rows if self.sheet_rows is None else self.sheet_rows[rows])
        return listed_rows([self.sheet.row_number(row) for row in own[:ROWS_SHOWN].tolist()], len(own))


@dataclass(frozen=True, eq=False)
class _Repeated(GridLayout):
    taken: Ints | None = None

    @cached_property
    def data_rows(self) -> Ints:
        assert self.taken is not None
        return self.taken


def rows_of(table: Table, rows: Ints) -> Table:
    """Take rows any number of times. They keep the numbers that a spreadsheet shows beside them."""
    origin = table.origin
    if origin:
        layout = origin.layout
        origin = replace(
            origin, layout=_Repeated(layout.roles, layout.headings, taken=layout.data_rows[rows])
        )
    columns = tuple(column.take(rows) for column in table.columns)
    return replace(table, rows=len(rows), columns=columns, origin=origin)
