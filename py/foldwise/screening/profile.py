"""One column's values over some rows, sorted and counted once for every check that needs them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from foldwise.aliases import Floats, Ints, Mask
from foldwise.splits.counting import tally
from foldwise.table import Column


@dataclass(frozen=True, eq=False)
class Census:
    distinct: Floats
    filled_rows: int

    @property
    def rows_per_value(self) -> float:
        return self.filled_rows / len(self.distinct)


@dataclass(frozen=True, eq=False)
class Profile:
    column: Column
    distinct: Floats
    """The values that occur, in order and without the blank. For words, their codes."""
    codes: Ints
    """Each row's position in `distinct`. A blank comes after them all."""
    population: Ints | None = None
    """The rows that these are a sample of, if they are not all."""

    @classmethod
    def of(cls, column: Column, rows: Ints, population: Ints | None = None) -> "Profile":
        if column.is_coded:
            values = np.where(column.codes[rows] < 0, np.nan, column.codes[rows])
        else:
            values = column.values[rows]
        distinct, codes = np.unique(values, return_inverse=True)
        return cls(column, distinct[~np.isnan(distinct)], codes.astype(np.int64, copy=False), population)

    def census(self) -> Census:
        """The values of all rows. In a sample of a long table, even a regular customer seldom recurs."""
        if self.population is None or len(self.population) == len(self.codes):
            return Census(self.distinct, self.filled_rows)
        column = self.column
        rows = self.population[~column.missing[self.population]]
        cells = column.codes[rows].astype(np.float64) if column.is_coded else column.values[rows]
        return Census(np.unique(cells), len(rows))

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def size(self) -> int:
        """The number of distinct values."""
        return len(self.distinct)

    @cached_property
    def filled(self) -> Mask:
        return self.codes < self.size

    @cached_property
    def counts(self) -> Ints:
        """The rows of each distinct value."""
        return tally(self.codes, self.size)[: self.size]

    @cached_property
    def filled_rows(self) -> int:
        return int(self.counts.sum())

    @cached_property
    def is_integer(self) -> bool:
        return self.column.type == "number" and bool((self.distinct == np.floor(self.distinct)).all())

    @cached_property
    def rises_and_falls(self) -> tuple[int, int]:
        """How often the value goes up, and down, from one filled row to the next."""
        steps = np.diff(self.codes[self.filled])
        return int(np.count_nonzero(steps > 0)), int(np.count_nonzero(steps < 0))

    @property
    def is_key(self) -> bool:
        """Whether the values are of a kind that can name things: words or whole numbers."""
        return self.column.is_coded or self.is_integer

    @cached_property
    def is_sorted(self) -> bool:
        """Whether the rows are in order of this column, either way, but for the odd late entry."""
        rises, falls = self.rises_and_falls
        codes = self.codes[self.filled] * (1 if rises >= falls else -1)
        return 50 * int(np.count_nonzero(codes < np.maximum.accumulate(codes))) <= len(codes)

    @cached_property
    def agreement(self) -> float:
        """The chance that two rows have the same value, or are both blank."""
        counts, rows = tally(self.codes), len(self.codes)
        return int((counts * (counts - 1)).sum()) / max(1, rows * (rows - 1))

    @property
    def density(self) -> float:
        """For whole numbers, the share of those between the lowest and the highest that occur."""
        return self.size / float(self.distinct[-1] - self.distinct[0] + 1)

    def examples(self, count: int = 200) -> list[str]:
        """Some of a coded column's values, evenly spread."""
        return [self.column.levels[int(code)] for code in self.distinct[:: max(1, self.size // count)]]
