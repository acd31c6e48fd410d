"""How a table's rows hang together: which can be split, and the group and time of each."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from foldwise.aliases import Floats, Ints, Mask
from foldwise.errors import InputError
from foldwise.periods.clock import Clock, read_clock, time_columns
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
    clock: Clock | None = field(default=None, repr=False)
    """Where `times` came from, and how to spell them."""

    @classmethod
    def of(
        cls, table: Table, target: Target, group: Sequence[str] = (), time: str | Clock | None = None
    ) -> "Layout":
        keys = list(dict.fromkeys(table.column(name) for name in group))
        names, groups = tuple(key.name for key in keys), combined_codes(keys) if keys else None
        origin = Origin(table.rows, table.digest, target.name, names)
        if time is None:
            check_roles(target.name, names, ())
            return cls(target, origin, target.labelled, groups)
        if isinstance(time, str):
            columns = time_columns(table, time)
            check_roles(target.name, names, [column.name for column in columns])
            _timed_rows(time, target, np.logical_or.reduce([column.missing for column in columns]))
        clock = read_clock(table, time) if isinstance(time, str) else time
        rows = _timed_rows(clock.name, target, np.isnan(clock.times))
        return cls(
            target, replace(origin, time=clock.name), rows, groups, clock.times, clock.dated, clock=clock
        )

    @property
    def time_columns(self) -> tuple[str, ...]:
        return self.clock.columns if self.clock else ()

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


def check_roles(target: str, group: Sequence[str], time: Sequence[str]) -> None:
    if target in (*group, *time):
        raise InputError(
            f'"{target}" is the column to predict, so it cannot also be the group or the time. '
            "Choose another column for that."
        )
    if both := [name for name in time if name in group]:
        raise InputError(f'"{both[0]}" is given as both the time and a group. Give it only as the time.')


def _timed_rows(name: str, target: Target, is_blank: Mask) -> Ints:
    rows = target.labelled[~is_blank[target.labelled]]
    if len(rows) == 0:
        raise InputError(
            f'"{name}" is blank in every row that has a target, so it cannot put them in order. '
            "Choose another time column."
        )
    return rows
