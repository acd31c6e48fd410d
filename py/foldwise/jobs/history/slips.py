"""Times that would steer a forecast and should not: a mistyped year, and rows off the beat."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from foldwise.aliases import Floats, Ints, Mask
from foldwise.findings import Action, Finding
from foldwise.jobs.history.model import History
from foldwise.learners.cadence import WEEK
from foldwise.numerics.months import first_day_of, month_of, weekday_of
from foldwise.periods.labels import Labels
from foldwise.periods.zones import HOUR
from foldwise.splits.counting import positions, stable_order, tally
from foldwise.table.labels import SECONDS_PER_DAY
from foldwise.wording import mention

_YEAR = 365.2425 * SECONDS_PER_DAY
_JUMP = 300 * SECONDS_PER_DAY
_STEPS_TO_A_STRAY = 8
_FEW = 0.1
_SUNDAY = 6


def with_years_mended(history: History) -> History:
    """Move a row to the year that its place in the table or a hole in its series shows. Else leave it out."""
    given = history.times
    if not history.clock.dated or len(distinct := np.unique(given)) < 6:
        return history
    step, times = float(np.median(np.diff(distinct))), given.copy()
    order = stable_order(history.series)
    for rows in np.split(order, np.cumsum(tally(history.series))[:-1]):
        for run, mended in _out_of_sequence(history, given[rows], step):
            times[rows[run]] = mended
    is_stray = _are_far_off(times, step)
    lost = _into_holes(history, times, is_stray, step) if is_stray.any() else is_stray
    moved = positions(times != given)
    if len(moved):
        everywhere = history.clock.times.copy()
        everywhere[history.rows] = times
        outcome = f"taken as {'from ' * (len(moved) > 1)}{history.clock.label(times[moved].min())}"
        finding = _mistyped(history, history.rows[moved], outcome)
        history = replace(history, clock=replace(history.clock, times=everywhere)).noting(finding)
    if 0 < np.count_nonzero(lost) <= max(2, _FEW * len(lost) / 2):
        rows = history.rows[lost]
        history = history.without(rows).noting(_mistyped(history, rows, "left out"))
    return history


def on_the_beat(history: History) -> History:
    """Leave out the odd row on a day that is otherwise closed, and the hour that autumn repeats."""
    cadence, times = history.cadence, history.times
    if (is_closed := cadence.is_closed(times)).any():
        return on_the_beat(_off_the_beat(history, is_closed, "falls when there are hardly ever rows"))
    if history.clock.dated and not cadence.days and cadence.step <= HOUR and history.is_shared.any():
        days, hours = np.divmod(times[history.is_shared] // HOUR, 24)
        is_autumn = np.isin(month_of(days) % 12 + 1, (4, 10, 11)) & (weekday_of(days) == _SUNDAY)
        if (is_autumn & (hours >= 1) & (hours <= 3)).all():
            is_again = np.ones(len(times), np.bool_)
            is_again[np.unique(history.cells, return_index=True)[1]] = False
            return _off_the_beat(history, is_again, "comes a second time as the clocks go back")
    return history


def _off_the_beat(history: History, which: Mask, why: str) -> History:
    rows, clock = history.rows[which], history.clock
    message = f'The time in {history.listed(rows)} of "{clock.name}" {why}, so it is left out.'
    remedy = f"To count it, total the rows ({mention('aggregate', 'sum')} with {mention('every')})."
    return history.without(rows).noting(
        Finding("off_beat", message, clock.columns[0], remedy, history.in_sheet(rows))
    )


def _mistyped(history: History, rows: Ints, outcome: str) -> Finding:
    clock = history.clock
    where = "a heading" if history.is_wide else f'{history.listed(rows)} of "{clock.name}"'
    said = f"The year in {where} looks mistyped"
    return Finding(
        "mistyped_year",
        f"{said}, so it is {outcome}.",
        None if history.is_wide else clock.columns[0],
        f"Correct it. If it is right, give {mention('limit_wild', False)}.",
        history.in_sheet(rows),
        (Action("Take it as written", "limit_wild", False),),
        f"{said}: {clock.label(clock.times[rows].min())} is {outcome}.",
    )


def _out_of_sequence(history: History, times: Floats, step: float) -> Iterator[tuple[slice, Floats]]:
    """Yield the short runs of one series' sorted rows that are years off, with the times that fit in."""
    gaps = np.diff(times)
    sign = 1 if np.count_nonzero(gaps >= 0) >= np.count_nonzero(gaps <= 0) else -1
    jumps = (np.flatnonzero(np.abs(sign * gaps - step) > _JUMP) + 1).tolist()
    if not 0 < len(jumps) <= 2 + _FEW * len(times) / 2 or np.count_nonzero(sign * gaps < 0) > len(jumps):
        return
    reach = max(3 * step, WEEK)
    for start, stop in pairwise([0, *jumps, len(times)]):
        before, after = times[:start][-1:], times[stop:][:1]
        if stop - start > max(1, _FEW * len(times)) or len(times) < 6:
            continue
        wanted = before[0] + sign * step if start else after[0] - sign * step * (stop - start)
        mended = _years_on(history, times[start:stop], round((wanted - times[start]) / _YEAR))
        around = sign * np.diff(np.concatenate([before, mended, after]))
        # At either end, a long pause is no slip unless the order breaks too.
        is_broken = (sign * np.diff(times[max(start - 1, 0) : stop + 1]) < 0).any()
        is_free = history.is_shared.mean() > _FEW or around.all()
        if is_broken and is_free and (around >= 0).all() and (around <= reach).all():
            yield slice(start, stop), mended


def _are_far_off(times: Floats, step: float) -> Mask:
    """Find the few times at either end that a long silence parts from the rest."""
    distinct = np.unique(times)
    gaps, few = np.diff(distinct), max(1, int(_FEW * len(distinct) / 2))
    # Some series are silent for most of every year.
    inner = gaps[few:-few].max(initial=0)
    breaks = np.flatnonzero(gaps > max(_JUMP, _STEPS_TO_A_STRAY * step, 1.5 * inner))
    first, last = (
        breaks[breaks < few].max(initial=-1) + 1,
        breaks[breaks >= len(gaps) - few].min(initial=len(gaps)),
    )
    return np.asarray((times < distinct[first]) | (times > distinct[last]))


def _into_holes(history: History, times: Floats, is_stray: Mask, step: float) -> Mask:
    """Move each stray to the one year in which its series lacks it, and give those that have none."""
    lost, first, last = is_stray.copy(), times[~is_stray].min(), times[~is_stray].max()
    taken = set(zip(history.series.tolist(), times.tolist(), strict=True))
    for at in np.flatnonzero(is_stray).tolist():
        shifts = range(int((first - times[at]) // _YEAR), int((last - times[at]) // _YEAR) + 2)
        moved = (float(_years_on(history, times[at : at + 1], shift)[0]) for shift in shifts)
        near = [time for time in moved if first - 1.5 * step <= time <= last + 1.5 * step]
        holes = [time for time in near if (int(history.series[at]), time) not in taken]
        if len(holes) == 1:
            times[at], lost[at] = holes[0], False
    return lost


def _years_on(history: History, times: Floats, years: int) -> Floats:
    """Give the times that the same cells would have with another year in them."""
    days = times // SECONDS_PER_DAY
    months = month_of(days)
    moved: Floats = times + (first_day_of(months + 12 * years) - first_day_of(months)) * float(
        SECONDS_PER_DAY
    )
    notation = history.clock.notation
    if not (isinstance(notation, Labels) and (calendar := notation.calendar)):
        return moved
    return np.array([calendar.time(year + years, part) for year, part in map(calendar.place, times.tolist())])
