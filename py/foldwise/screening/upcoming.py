"""The rows to predict, as far as they are at hand. What they hold says which columns and which test fit."""

from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import get_close_matches

import numpy as np

from foldwise.aliases import Floats, Ints, Mask
from foldwise.errors import InputError
from foldwise.numerics import log
from foldwise.periods.clock import Clock
from foldwise.screening.duplicates import hash_rows
from foldwise.screening.sentinels import without_sentinels
from foldwise.splits import Layout
from foldwise.splits.counting import positions
from foldwise.table import Column, Table
from foldwise.table.matching import joined, read_like
from foldwise.table.names import fold

_BY_CHANCE = 0.01
_FEWEST_STRAYS = 5
"""No unsuspected column is given up for fewer rows, which may just be incomplete."""
_NEARLY_ALWAYS = 0.95
_EARLY_SHARE = 0.99
"""A row is later than the labelled ones if it is later than this share, as a few may be misdated."""


@dataclass(frozen=True, eq=False)
class Upcoming:
    table: Table
    labelled: Ints
    rows: Ints
    """Of `second`, or else of the table itself."""
    second: Table | None = None
    are_asked_for: bool = False
    """Whether they are about to be predicted, and are not just the blanks of an evaluated table."""

    @classmethod
    def of(
        cls, table: Table, source: Table, layout: Layout, second: Table | None, *, asked: bool
    ) -> "Upcoming":
        """`source` is the table as it was read, where a sentinel is no blank."""
        is_wanted = (
            source.column(layout.target.name).missing if second is None else np.ones(second.rows, bool)
        )
        return cls(table, layout.rows, positions(is_wanted), second, asked)

    def __len__(self) -> int:
        return len(self.rows)

    def has(self, column: Column) -> bool:
        return self.second is None or any(
            fold(each.name) == fold(column.name) for each in self.second.columns
        )

    def cells(self, column: Column) -> Column:
        """Their cells, under the codes of `column`. They are blank if their table has no such column."""
        if self.second is None:
            return column.take(self.rows)
        if not self.has(column):
            return replace(column, values=np.full(len(self), np.nan), codes=np.full(len(self), -1, np.int32))
        both = without_sentinels(joined(column, read_like(self.second, column)[0]), self.table)
        return both.take(len(column.missing) + self.rows)

    def telling(self, columns: list[Column]) -> "Upcoming":
        """Without the rows of an evaluated table that hold nothing to predict from."""
        if self.are_asked_for or not len(self):
            return self
        is_filled = np.zeros(len(self), bool)
        for column in columns:
            is_filled |= ~column.missing[self.rows]
        return replace(self, rows=self.rows[is_filled])

    def lacks(self, column: Column, *, is_suspect: bool) -> bool:
        """Whether it is filled in far less often than in the labelled rows. A suspect needs less proof."""
        usual = int(np.count_nonzero(~column.missing[self.labelled])) / len(self.labelled)
        if not len(self) or usual == 0:
            return False
        if not self.has(column):
            return not self._is_renamed(column)
        try:
            cells = self.cells(column)
        except InputError:
            # That is reported if the column turns out to be needed.
            return False
        filled = int(np.count_nonzero(~cells.missing))
        if is_suspect and (filled == 0 or self._holds_a_placeholder(column, cells)):
            return True
        return (
            len(self) >= _FEWEST_STRAYS
            and 2 * filled <= usual * len(self)
            and _is_too_few(filled, len(self), usual)
        )

    def shortfall(self, column: Column) -> Mask:
        """Which of them lack it, if it is nearly always known and many lack it while many others have it."""
        usual = int(np.count_nonzero(~column.missing[self.labelled])) / len(self.labelled)
        with suppress(InputError):
            missing = self.cells(column).missing
            lacking = int(np.count_nonzero(missing))
            is_mixed = min(lacking, len(self) - lacking) >= _FEWEST_STRAYS and 10 * lacking >= len(self)
            if is_mixed and usual >= _NEARLY_ALWAYS and _is_too_few(len(self) - lacking, len(self), usual):
                return missing
        return np.zeros(len(self), bool)

    def new_by_chance(self, column: Column) -> float:
        """How many new values rows like the labelled ones could well bring, going by those seen only once."""
        counts = np.unique(column.stored[self.labelled], return_counts=True)[1]
        return _FEWEST_STRAYS - 1 + 2 * len(self) * int(np.count_nonzero(counts == 1)) / len(self.labelled)

    def are_new(self, *columns: Column) -> Mask:
        """Which of them have a value, or a combination of values, that no labelled row has."""
        theirs = hash_rows([self.cells(column) for column in columns], len(self))
        return ~np.isin(theirs, hash_rows(columns, self.table.rows)[self.labelled])

    def returns(self, column: Column) -> bool:
        """Whether most of them have a value that a labelled row has, so that it can be looked up."""
        try:
            is_known = ~self.are_new(column) & ~self.cells(column).missing
        except InputError:
            return False
        return 2 * int(np.count_nonzero(is_known)) > max(len(self), _FEWEST_STRAYS)

    def times(self, clock: Clock) -> Floats:
        return (clock.times if self.second is None else clock.times_in(self.second))[self.rows]

    def are_later(self, clock: Clock) -> Mask:
        """Which of them come after the labelled rows, but for the few that do so among scattered blanks."""
        known = np.sort(clock.times[self.labelled][~np.isnan(clock.times[self.labelled])])
        times, edge = self.times(clock), known[int(_EARLY_SHARE * (len(known) - 1))]
        is_later: Mask = times >= edge
        by_chance = len(self) * (np.count_nonzero(known > edge) + 1) / (len(known) + 1)
        if (count := np.count_nonzero(times > edge)) and (is_later.all() or count > 3 + 3 * by_chance):
            return is_later
        is_far: Mask = times > known[-1] + (edge - known[0]) / 10
        return is_far

    def _is_renamed(self, column: Column) -> bool:
        """Then leaving it out would hide a slip that is easy to mend."""
        assert self.second is not None
        own, theirs = ({fold(each.name) for each in table.columns} for table in (self.table, self.second))
        return bool(get_close_matches(fold(column.name), theirs - own, n=1, cutoff=0.8))

    def _holds_a_placeholder(self, column: Column, cells: Column) -> bool:
        """One word in all of them that no labelled row has, such as "pending"."""
        is_uniform = column.is_coded and len(self) >= _FEWEST_STRAYS and (cells.codes == cells.codes[0]).all()
        return bool(is_uniform and self.are_new(column).all())


def _is_too_few(found: int, trials: int, usual: float) -> bool:
    """Whether chance seldom gives so few at the usual rate, by Chernoff's bound."""
    shares = np.array([found, trials - found]) / trials
    ratios = np.where(shares > 0, shares, 1) / np.maximum([usual, 1 - usual], 1e-9)
    surprise = shares * log(ratios)
    return bool(trials * (surprise[0] + surprise[1]) > -log(np.array([_BY_CHANCE]))[0])
