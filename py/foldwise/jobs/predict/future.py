"""The rows that each series will have over the horizon."""

import numpy as np

from foldwise.aliases import Floats
from foldwise.errors import InputError
from foldwise.jobs.history.keys import shared_periods
from foldwise.jobs.history.model import History
from foldwise.learners.past import Reach
from foldwise.splits.layout import combined_codes
from foldwise.table import AmbiguousError
from foldwise.table.created import CreatedRows
from foldwise.wording import mention

MOST_CREATED_ROWS = 1_000_000


def future_times(history: History, reach: Reach) -> Floats:
    cadence, name = history.cadence, history.clock.name
    if not cadence.is_even:
        if np.nanmin(history.clock.times) == np.nanmax(history.clock.times):
            raise InputError(f'"{name}" has only one time, so the next ones are not known. Add earlier rows.')
        total = (
            f"Total the rows with {mention('aggregate')} and {mention('every')}, or give"
            if cadence.dated
            else "Give"
        )
        raise InputError(
            f'The times in "{name}" are not evenly spaced, so the next ones are not known. '
            f"{total} the future rows with {mention('rows')}."
        )
    if history.unfinished is not None:
        cadence = cadence.moved_to(history.unfinished)
    gaps = [reach.gap] if reach.gap else []
    start, stop = cadence.periods_in(*gaps), cadence.periods_in(*gaps, reach.horizon)
    if stop <= start:
        raise InputError(f'A horizon of {reach.horizon} ends before the next "{name}". Give a longer one.')
    _refuse_too_many(stop - start)
    return cadence.times(np.arange(start + 1, stop + 1, dtype=np.int64))


def created_rows(history: History, times: Floats, copied: tuple[str, ...]) -> CreatedRows:
    """One for each series and time, unless the table has it already."""
    table, clock, keys = history.table, history.clock, list(map(history.table.column, history.keys))
    series = combined_codes(keys) if keys else np.zeros(table.rows, np.int64)
    latest_first = history.rows[np.argsort(history.times, kind="stable")][::-1]
    latest = latest_first[np.unique(series[latest_first], return_index=True)[1]]
    latest = latest[
        np.argsort(latest if history.sheet_rows is None else history.sheet_rows[latest], kind="stable")
    ]
    if keys:
        # Rows that lack the whole key are no series that goes on.
        unnamed = np.logical_and.reduce([key.missing[latest] for key in keys])
        latest = latest if unnamed.all() else latest[~unnamed]
    _refuse_too_many(len(latest) * len(times))
    like, when = np.tile(latest, len(times)), np.repeat(times, len(latest))
    later, periods = clock.times > history.times.max(), history.cadence.periods
    present = set(zip(series[later].tolist(), periods(clock.times[later]).tolist(), strict=True))
    is_new = np.array(
        [pair not in present for pair in zip(series[like].tolist(), periods(when).tolist(), strict=True)]
    )
    if is_new.any() and (shared := shared_periods(history)):
        ways = [str(action.value) for action in shared.actions]
        raise AmbiguousError(f"{shared.message} {shared.remedy}", "aggregate", ways)
    spelled = {time: clock.cells(time) for time in times.tolist()}
    cells = {
        name: [spelled[time][at] for time in when[is_new].tolist()] for at, name in enumerate(clock.columns)
    }
    return CreatedRows(like[is_new], copied, cells, when[is_new])


def _refuse_too_many(rows: int) -> None:
    if rows > MOST_CREATED_ROWS:
        raise InputError(f"That horizon makes {rows:,} rows, and the most is {MOST_CREATED_ROWS:,}.")
