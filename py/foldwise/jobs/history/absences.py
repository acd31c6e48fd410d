"""Periods in which a series has no row. Many systems write none for a zero, and many sheets lack some."""

from dataclasses import dataclass, replace

import numpy as np

from foldwise.aliases import Ints
from foldwise.errors import InputError
from foldwise.findings import Action, Finding
from foldwise.jobs.history.model import History, rows_of
from foldwise.numerics import totals_by
from foldwise.splits.counting import is_constant_within, positions
from foldwise.splits.layout import combined_codes
from foldwise.table import Column
from foldwise.table.labels import counted
from foldwise.wording import mention

MOST_CELLS = 5_000_000
_SPREADS_TO_ZERO = 2.5
_OFTEN = 0.02


@dataclass(frozen=True, eq=False)
class _Holes:
    series: Ints
    periods: Ints
    like: Ints
    """The first row of each one's series."""
    inner: int
    """How many lie before their series' last row."""


def with_absences_settled(history: History, said: str) -> History:
    """Add rows of 0, or leave the periods unknown, and say which. `said` is the user's word on that."""
    if not (history.has_amounts and history.cadence.is_even) or history.is_shared.any():
        return history
    if (holes := _holes(history, is_needed=said == "zero")) is None or not len(holes.series):
        return history
    noun = history.cadence.noun
    if said == "zero" or (said == "auto" and _are_zeros(history, holes)):
        why = (
            "as you said"
            if said == "zero"
            else f'since "{history.target}" comes near 0 and is never written as 0'
        )
        return _with_zeros(history, holes).noting(
            absent_finding(history, len(holes.series), noun, "zero", why)
        )
    return history.noting(absent_finding(history, holes.inner, noun, "unknown")) if holes.inner else history


def absent_finding(history: History, count: int, noun: str, taken: str, why: str = "") -> Finding:
    other, label = ("unknown", "Take them as unknown") if taken == "zero" else ("zero", "Take them as 0")
    meaning = "they are unknown" if taken == "zero" else "nothing happened then"
    lack = "blank" if history.is_wide else "missing"
    within = ", counted over all series," * bool(history.keys)
    outcome = f"taken as 0, {why}" if taken == "zero" else "taken as unknown, not as 0"
    return Finding(
        "absent_periods",
        f"{counted(count, noun)}{within} {'is' if count == 1 else 'are'} {lack}, and {outcome}.",
        history.target,
        f"If {meaning}, give {mention('absent', other)}.",
        actions=(Action(label, "absent", other),),
    )


def _holes(history: History, *, is_needed: bool) -> _Holes | None:
    """Each series runs from its first row to the table's last period. A blank or left-out row is no hole."""
    series, periods, count = history.series, history.periods, int(history.series.max()) + 1
    starts, ends = np.zeros(count, np.int64), np.full(count, periods.min())
    np.minimum.at(starts, series.astype(np.intp), periods)
    np.maximum.at(ends, series.astype(np.intp), periods)
    if (cells := int((1 - starts).sum())) > MOST_CELLS:
        if is_needed:
            raise InputError(
                f"Those zeros make {cells:,} rows. Take a longer period with {mention('every')}."
            )
        return None
    stops = np.cumsum(1 - starts)
    is_hole = np.ones(cells, np.bool_)
    is_hole[stops[series] - 1 + periods] = False
    firsts = history.rows[np.unique(series, return_index=True)[1]]
    is_hole[_of_other_rows(history, firsts, starts, stops)] = False
    at = positions(is_hole)
    own = np.searchsorted(stops, at, "right").astype(np.int64)
    when = at - stops[own] + 1
    return _Holes(own, when, firsts[own], int(np.count_nonzero(when < ends[own])))


def _of_other_rows(history: History, firsts: Ints, starts: Ints, stops: Ints) -> Ints:
    table, times = history.table, history.clock.times
    keys = (
        combined_codes([table.column(key) for key in history.keys])
        if history.keys
        else np.zeros(table.rows, int)
    )
    series_of = np.full(int(keys.max()) + 1, -1, np.int64)
    series_of[keys[firsts]] = np.arange(len(firsts))
    rows = np.setdiff1d(positions(~np.isnan(times) & (series_of[keys] >= 0)), history.rows)
    series, periods = series_of[keys[rows]], history.cadence.periods(times[rows])
    cells: Ints = (stops[series] - 1 + periods)[(periods >= starts[series]) & (periods <= 0)]
    return cells


def _are_zeros(history: History, holes: _Holes) -> bool:
    """Whether zeros were to be expected where the holes are, and yet the table has none."""
    series, values, count = history.series, history.values, int(history.series.max()) + 1
    if values.min() <= 0 or holes.inner < max(2, _OFTEN * len(values)):
        return False
    order = np.lexsort((history.periods, series))
    goes_on = np.diff(series[order]) == 0
    own, changes = series[order][1:][goes_on], np.abs(np.diff(values[order]))[goes_on]
    spreads = totals_by(own, changes, count) / np.maximum(totals_by(own, None, count), 1)
    means = totals_by(series, values, count) / totals_by(series, None, count)
    is_near = (means <= _SPREADS_TO_ZERO * spreads) | ((means <= 3) & bool((values % 1 == 0).all()))
    return 2 * int(np.count_nonzero(is_near[holes.series])) > len(holes.series)


def _with_zeros(history: History, holes: _Holes) -> History:
    known, clock = history.table.rows, history.clock
    rows = np.concatenate([np.arange(known, dtype=np.int64), holes.like])
    distinct, of_hole = np.unique(holes.periods, return_inverse=True)
    times = np.concatenate([clock.times, history.cadence.times(distinct)[of_hole]])
    table, is_new = rows_of(history.table, rows), np.arange(len(rows)) >= known

    def filled(column: Column) -> Column:
        if column.name == history.target:
            return replace(column, values=np.where(is_new, 0.0, column.values))
        if column.name == clock.columns[0]:
            return Column(column.name, "date" if clock.dated else "number", times)
        if is_constant_within(history.series, combined_codes([column])[history.rows]):
            return column
        if column.is_coded:
            return replace(column, codes=np.where(is_new, -1, column.codes).astype(np.int32))
        return replace(column, values=np.where(is_new, np.nan, column.values))

    return replace(
        history,
        table=replace(table, columns=tuple(map(filled, table.columns))),
        clock=replace(clock, times=times),
        sheet_rows=rows if history.sheet_rows is None else history.sheet_rows[rows],
    )
