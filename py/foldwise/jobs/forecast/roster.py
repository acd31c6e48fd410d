"""A forecast's series: which rows each has, what it is called, and what kind of amounts it holds."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from foldwise.aliases import Floats, Ints, Mask
from foldwise.jobs.history.model import History
from foldwise.jobs.problem import Problem
from foldwise.numerics import totals_by
from foldwise.splits.counting import tally

SMALL_COUNT = 10


@dataclass(frozen=True, eq=False)
class Roster:
    problem: Problem
    history: History

    @classmethod
    def of(cls, problem: Problem) -> "Roster | None":
        """Give None unless amounts are forecast."""
        return cls(problem, problem.history) if problem.history and not problem.target.classes else None

    def __len__(self) -> int:
        return len(self.firsts)

    @cached_property
    def firsts(self) -> Ints:
        """Each series' first row with a value, in the order of the table."""
        rows, groups = self.problem.layout.rows, self.problem.groups
        return rows[:1] if groups is None else np.sort(rows[np.unique(groups[rows], return_index=True)[1]])

    @cached_property
    def codes(self) -> Ints:
        return self.numbered(self.problem.groups, self.problem.table.rows)

    @cached_property
    def rows(self) -> Ints:
        """Those that the models take at their word."""
        rows = self.problem.layout.rows
        return rows[~np.isin(rows, self.problem.wild_rows)]

    @cached_property
    def unit(self) -> Literal["", "%", "seconds"]:
        """Any other is a part of the cells, which a report does not hold."""
        unit = self.problem.table.column(self.problem.target.name).reading.unit
        return "%" if unit == "%" else "seconds" if unit == "seconds" else ""

    @cached_property
    def values(self) -> Floats:
        return self.shown(self.problem.target.values.astype(np.float64))

    @cached_property
    def averages(self) -> Floats:
        return self._mean(self.values[self.rows])

    @cached_property
    def sizes(self) -> Floats:
        return self._mean(np.abs(self.values[self.rows]))

    @cached_property
    def takes_percentages(self) -> Mask:
        """A percentage says little of a series that crosses zero, counts a few things or is one itself."""
        values = self.values[self.rows]
        crosses = (self._mean(values > 0) > 0) & (self._mean(values < 0) > 0)
        is_few = (self._mean(values % 1 != 0) == 0) & (self.sizes < SMALL_COUNT)
        takes: Mask = ~(crosses | is_few | (self.unit == "%"))
        return takes

    def numbered(self, groups: Ints | None, rows: int) -> Ints:
        """Give the series of the table's rows and any below them, or -1 for one without a history."""
        if groups is None:
            return np.zeros(rows, np.int64)
        numbers = np.full(int(groups.max()) + 1, -1, np.int64)
        numbers[groups[self.firsts]] = np.arange(len(self))
        return numbers[groups]

    def shown(self, values: Floats) -> Floats:
        """Percentages are stored as fractions."""
        return values * 100 if self.unit == "%" else values

    def name(self, series: int) -> str:
        table, row = self.problem.table, int(self.firsts[series])
        cells = [table.column(key).label(row) or "(blank)" for key in self.problem.layout.origin.group]
        return ", ".join(cells) or self.problem.target.name

    def row_number(self, series: int) -> int:
        return self.problem.table.row_number(int(self.firsts[series]))

    def _mean(self, amounts: Floats | Mask) -> Floats:
        codes, count = self.codes[self.rows], len(self)
        means: Floats = totals_by(codes, amounts.astype(np.float64), count) / tally(codes, count).clip(1)
        return means
