"""A log of transactions as a table of its own, with a row for each series and period."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from foldwise.aliases import Floats, Ints, Mask
from foldwise.errors import InputError
from foldwise.findings import Finding
from foldwise.jobs.history.absences import MOST_CELLS, absent_finding
from foldwise.jobs.history.model import History
from foldwise.jobs.history.new_sheet import new_sheet
from foldwise.jobs.history.unfinished import leaving_out_the_last
from foldwise.learners.cadence import WEEK, Cadence
from foldwise.numerics import totals_by
from foldwise.numerics.months import first_day_of, month_of
from foldwise.splits.counting import positions, tally
from foldwise.splits.spans import MONTHS, SECONDS
from foldwise.table.labels import SECONDS_PER_DAY, counted
from foldwise.table.model import Column, Reading
from foldwise.wording import mention

_FIRST_MONDAY = 4 * SECONDS_PER_DAY
_ROWS_OF_A_SILENCE = 20
_NEARLY_ALWAYS, _MATERIAL = 0.9, 0.03


@dataclass(frozen=True, eq=False)
class _Log:
    history: History
    every: str | None

    def start_of(self, times: Floats, ahead: int = 0) -> Floats:
        """Give the start of the period that each time falls in, or of one `ahead` of that."""
        if self.every is None:
            cadence = self.history.cadence
            distinct, of_time = np.unique(cadence.periods(times), return_inverse=True)
            return cadence.times(distinct + ahead)[of_time]
        if months := MONTHS.get(self.every):
            days = first_day_of((month_of(times // SECONDS_PER_DAY) // months + ahead) * months)
            return days.astype(np.float64) * SECONDS_PER_DAY
        return ((times - _FIRST_MONDAY) // SECONDS[self.every] + ahead) * SECONDS[self.every] + _FIRST_MONDAY

    @cached_property
    def starts(self) -> Floats:
        return self.start_of(self.history.times)

    @cached_property
    def cadence(self) -> Cadence:
        """Of the totals. Nothing is closed in it, since what was sold on the odd Sunday has a total too."""
        return Cadence.every(self.every, float(self.starts.max())) if self.every else self.history.cadence

    def is_cut_short(self, *, at_end: bool) -> bool:
        """Whether the rows stop before the last period does, or begin after the first has."""
        history, sign = self.history, 1 if at_end else -1
        is_edge = self.starts == (self.starts.max() if at_end else self.starts.min())
        if self.every is None or is_edge.all():
            return False
        known = np.unique(history.periods)
        if history.cadence.is_even and len(known) >= _NEARLY_ALWAYS * (np.ptp(known) + 1):
            beyond = history.cadence.times(known[[-1 if at_end else 0]] + sign)
            return bool(self.start_of(beyond)[0] == self.starts[is_edge][0])
        margins = sign * (self.start_of(history.times, int(at_end)) - history.times)
        is_beyond = (margins < margins[is_edge].min())[~is_edge]
        others = self.starts[~is_edge]
        is_usual = len(np.unique(others[is_beyond])) >= _NEARLY_ALWAYS * len(np.unique(others))
        return bool(is_usual and is_beyond.mean() >= _MATERIAL)


def totalled(history: History, how: str, every: str | None, absent: str, last_period: str) -> History:
    """The last two are the user's words on periods without rows, and on the last one."""
    log = _Log(history, _period(history, how, every))
    series, periods = history.series, log.cadence.periods(log.starts)
    count, span = int(series.max()) + 1, 1 - int(periods.min())
    if count * span > MOST_CELLS:
        raise InputError(f"That makes {count * span:,} totals. Take a longer period with {mention('every')}.")
    cells = (periods + span - 1) * count + series
    sizes = tally(cells, count * span)
    values = sizes.astype(np.float64) if how == "count" else totals_by(cells, history.values, len(sizes))
    values = values / np.maximum(sizes, 1) if how == "mean" else values
    is_zero = _are_zero(
        log, sizes.reshape(span, count), "unknown" if how == "mean" and absent == "auto" else absent
    )
    times = log.cadence.times(np.arange(1 - span, 1, dtype=np.int64))
    is_zero &= ~np.repeat(log.cadence.without_closed(log.starts).is_closed(times), count)
    kept = positions((sizes > 0) | is_zero)
    firsts = history.rows[np.unique(series, return_index=True)[1]]
    totals = new_sheet(
        history, firsts[kept % count], times[kept // count], _amounts(history, values[kept], how), log.every
    )
    noun = log.cadence.noun
    totals = totals.noting(_made(history, how, noun, totals.table.rows))
    if zeros := int(np.count_nonzero(is_zero)):
        totals = totals.noting(absent_finding(totals, zeros, noun, "zero", "since no row falls there"))
    return totals if how == "mean" else _without_part_periods(totals, log, last_period)


def _amounts(history: History, values: Floats, how: str) -> Column:
    reading = Reading() if how == "count" else history.table.column(history.target).reading
    # A sum of floats has noise in its last digits.
    rounded = np.array([float(f"{value:.12g}") for value in values.tolist()])
    return Column(history.target, "number", rounded, reading=reading)


def _period(history: History, how: str, every: str | None) -> str | None:
    """Give None to keep the table's own periods."""
    cadence, name = history.cadence, history.clock.name
    if how != "count" and not history.has_amounts:
        raise InputError(
            f'"{history.target}" holds no numbers, so it has no {how}. '
            f"Choose another column, or count the rows with {mention('aggregate', 'count')}."
        )
    if not history.clock.dated and (every or not cadence.is_even):
        raise InputError(f'"{name}" holds no dates, so its rows cannot be totalled by {every or "day"}.')
    if every is None or cadence.noun == every:
        is_own = cadence.is_even and (cadence.days or cadence.step >= 60 or not history.clock.dated)
        return None if is_own and cadence.noun != "day" else every or "day"
    own = np.diff(cadence.times(np.arange(2, dtype=np.int64)))[0]
    if cadence.is_even and own > 1.2 * (SECONDS.get(every) or MONTHS[every] * 31 * SECONDS_PER_DAY):
        raise InputError(
            f'"{name}" has a row each {cadence.noun}, which cannot be cut into {every}s. '
            f"Give a longer period, or leave out {mention('every')}."
        )
    return every


def _are_zero(log: _Log, sizes: Ints, said: str) -> Mask:
    """Mark the empty cells (periods, series) that follow a series' first row."""
    is_zero: Mask = (sizes == 0) & (np.cumsum(sizes, axis=0) > 0) & (said != "unknown")
    if said == "auto":
        is_zero[_silences(log, sizes.sum(axis=1))] = False
    return is_zero.ravel()


def _silences(log: _Log, rows: Ints) -> Sequence[int]:
    """Find where a busy log has nothing for a week or more, as if a part was not exported."""
    busy, usual = np.flatnonzero(rows), float(np.median(rows))
    times = log.cadence.times(np.arange(1 - len(rows), 1, dtype=np.int64))
    pauses = np.flatnonzero((np.diff(busy) - 1) * usual >= _ROWS_OF_A_SILENCE)
    runs = (range(busy[at] + 1, busy[at + 1]) for at in pauses.tolist())
    return [period for run in runs if times[run.stop] - times[run.start] >= WEEK for period in run]


def _without_part_periods(totals: History, log: _Log, last_period: str) -> History:
    label, noun = log.history.clock.label, log.cadence.noun
    if last_period == "auto" and log.is_cut_short(at_end=True):
        totals = leaving_out_the_last(
            totals, f"is unfinished: the rows end with {label(log.history.times.max())}"
        )
    if log.is_cut_short(at_end=False) and totals.periods.min() < 0:
        rows = totals.rows[totals.periods == totals.periods.min()]
        message = f"The rows begin part of the way through their first {noun}, so its total is left out."
        totals = totals.without(rows).noting(Finding("partial_period", message, rows=totals.in_sheet(rows)))
    return totals


def _made(history: History, how: str, noun: str, totals: int) -> Finding:
    what = "their number" if how == "count" else f'the {how} of "{history.target}"'
    message = (
        f"{counted(len(history.rows), 'row')} became {totals:,}, with {what} for each {noun}"
        f"{' and series' * bool(history.keys)}. The output holds these, and other notes count its rows."
    )
    lacking = history.table.rows - len(history.rows) - len(history.left_out)
    remedy = f"{counted(lacking, 'row')} without a time or a value did not count." if lacking else None
    return Finding("totals", message, history.target, remedy)
