"""The rows that each series will have over the horizon."""

import re

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.errors import InputError
from foldwise.jobs.problem import Problem
from foldwise.learners.cadence import WEEK, Cadence
from foldwise.learners.past import Reach
from foldwise.splits.spans import STEP, Span
from foldwise.table.created import CreatedRows
from foldwise.table.labels import number_label
from foldwise.wording import mention

MOST_CREATED_ROWS = 1_000_000
_DATE_AS_NUMBER = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])([0-3]\d)?")


def future_times(problem: Problem, reach: Reach) -> Floats:
    layout = problem.layout
    assert layout.times is not None
    known = np.unique(layout.times[layout.rows])
    if not layout.dated and all(_DATE_AS_NUMBER.fullmatch(number_label(time)) for time in known.tolist()):
        raise InputError(
            f'"{layout.origin.time}" holds dates as numbers, such as {known[-1]:.0f}, whose next ones are '
            "not known. Write them as dates, such as 2024-03 or 2024-03-31."
        )
    cadence = Cadence.of(known, dated=layout.dated)
    if not cadence.is_even:
        raise InputError(
            f'The times in "{layout.origin.time}" are not evenly spaced, so the next ones are not known. '
            f"Total the rows by day, week or month, or give the future rows with {mention('rows')}."
        )
    start = cadence.periods_in(reach.gap) if reach.gap else 0
    if reach.gap and reach.gap.unit == STEP:
        start = int(_periods_after(0, reach.gap, cadence, known).max(initial=0))
    periods = _periods_after(start, reach.horizon, cadence, known)
    if len(periods) == 0:
        raise InputError(
            f'A horizon of {reach.horizon} ends before the next "{layout.origin.time}". Give a longer one.'
        )
    return cadence.times(periods)


def created_rows(problem: Problem, times: Floats, copied: tuple[str, ...]) -> CreatedRows:
    """One for each series and time, unless the table has it already."""
    layout, table = problem.layout, problem.table
    assert layout.times is not None
    series = np.zeros(table.rows, np.int64) if layout.groups is None else layout.groups
    latest_first = layout.rows[np.argsort(layout.times[layout.rows], kind="stable")][::-1]
    latest = np.sort(latest_first[np.unique(series[latest_first], return_index=True)[1]])
    if layout.origin.group:
        # Rows that lack the whole key are no series that goes on.
        unnamed = np.logical_and.reduce([table.column(key).missing[latest] for key in layout.origin.group])
        latest = latest if unnamed.all() else latest[~unnamed]
    if len(latest) * len(times) > MOST_CREATED_ROWS:
        raise InputError(
            f"That horizon makes {len(latest) * len(times):,} rows, and the most is {MOST_CREATED_ROWS:,}."
        )
    like, when = np.tile(latest, len(times)), np.repeat(times, len(latest))
    later = layout.times >= times[0]
    present = set(zip(series[later].tolist(), layout.times[later].tolist(), strict=True))
    is_new = np.array(
        [pair not in present for pair in zip(series[like].tolist(), when.tolist(), strict=True)]
    )
    return CreatedRows(like[is_new], copied, table.column(str(layout.origin.time)), when[is_new])


def _periods_after(start: int, span: Span, cadence: Cadence, known: Floats) -> Ints:
    """Without the weekdays or hours that two weeks or more of rows never have, such as weekends."""
    count = cadence.periods_in(span)
    is_weekly = cadence.dated and not cadence.monthly and WEEK % cadence.step == 0
    in_week = int(WEEK // cadence.step) if is_weekly and np.ptp(known) >= 2 * WEEK - cadence.step else 1
    used = np.unique(cadence.periods(known) % in_week)
    tried = (count // len(used) + 1) * in_week if span.unit == STEP else count
    periods = start + 1 + np.arange(tried, dtype=np.int64)
    return periods[np.isin(periods % in_week, used)][:count]
