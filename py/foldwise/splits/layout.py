"""How a table's rows hang together: which can be split, and the group and time of each."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from foldwise.aliases import Floats, Ints
from foldwise.errors import InputError
from foldwise.splits.counting import number_by_combination, number_by_value
from foldwise.splits.model import Origin
from foldwise.table import Column, Table
from foldwise.table.target import Target

Cell = TypeVar("Cell", bound=np.generic)


@dataclass(frozen=True, eq=False)
class Layout:
    target: Target
    origin: Origin
    rows: Ints = field(repr=False)
    """The rows that splits may use: those with a target and, if the split is by time, a time."""
    groups: Ints | None = field(default=None, repr=False)
    """A number for the group of every table row. A blank counts as one more value."""
    times: Floats | None = field(default=None, repr=False)
    """The time of every table row, NaN where it is blank. Dates are seconds since 1970."""
    dated: bool = False
    copies: Ints | None = field(default=None, repr=False)
    """With `origin.copies`, a number for every table row, which it shares only with its copies."""

    @classmethod
    def of(cls, table: Table, target: Target, group: Sequence[str] = (), time: str | None = None) -> "Layout":
        keys = list(dict.fromkeys(table.column(name) for name in group))
        clock = None if time is None else table.column(time)
        if any(column.name == target.name for column in [*keys, clock] if column):
            raise InputError(
                f'"{target.name}" is the column to predict, so it cannot also be the group or the time. '
                "Choose another column for that."
            )
        if clock in keys:
            raise InputError(f'"{time}" is given as both the time and a group. Give it only as the time.')
        names = tuple(key.name for key in keys)
        origin = Origin(table.rows, table.digest, target.name, names, clock.name if clock else None)
        groups = combined_codes(keys) if keys else None
        if clock is None:
            return cls(target, origin, target.labelled, groups)
        rows = _timed_rows(clock, target)
        return cls(target, origin, rows, groups, clock.values, clock.type == "date")

    def used(self, cells: NDArray[Cell]) -> NDArray[Cell]:
        """The part of a column that belongs to `rows`."""
        return cells if len(cells) == len(self.rows) else cells[self.rows]

    def shuffled(self) -> "Layout":
        """The same rows, taken as independent."""
        return Layout(self.target, replace(self.origin, group=(), time=None, copies=False), self.rows)

    def with_copies(self, copies: Ints | None) -> "Layout":
        return replace(self, origin=replace(self.origin, copies=True), copies=copies)


def combined_codes(columns: Sequence[Column]) -> Ints:
    """A number from 0 for each row, equal where the rows agree in all of `columns`."""
    return number_by_combination(number_by_value(c.codes + 1 if c.is_coded else c.values) for c in columns)


def _timed_rows(clock: Column, target: Target) -> Ints:
    rows = target.labelled[~clock.missing[target.labelled]]
    if len(rows) == 0:
        raise InputError(
            f'"{clock.name}" is blank in every row that has a target, so it cannot put them in order. '
            "Choose another time column."
        )
    clock.require_known_date_order()
    if clock.is_coded:
        raise InputError(
            f'"{clock.name}" holds values such as "{clock.label(int(rows[0]))}", which have no order in '
            "time. Choose a column of dates or numbers as the time."
        )
    return rows
