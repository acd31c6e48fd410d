"""A last period that was still running when the table was saved, and so looks like a collapse."""

from dataclasses import replace

import numpy as np

from foldwise.aliases import Floats
from foldwise.findings import Action, Finding
from foldwise.jobs.history.model import History
from foldwise.numerics import totals_by
from foldwise.wording import mention

_FEWEST_PERIODS, _MOST_PERIODS = 8, 400
_SHORT = 0.75
"""The share of what was expected below which a period may be unfinished."""
_BEYOND_THE_WORST, _USUAL_MISSES = 0.85, 4


def without_unfinished(history: History, said: str) -> History:
    """`said` is the user's word on the last period."""
    if said == "finished" or history.unfinished is not None or history.periods.min() == 0:
        return history
    if said == "unfinished":
        return leaving_out_the_last(history, "is unfinished, as you said")
    if history.has_amounts and history.cadence.is_even and _falls_short(history):
        return leaving_out_the_last(history, "is far below what came before, as if unfinished")
    return history


def leaving_out_the_last(history: History, why: str) -> History:
    is_last = history.periods == 0
    rows, time = history.rows[is_last], float(history.times[is_last].max())
    where = "" if history.is_wide or len(rows) > 1 else f" ({history.listed(rows)})"
    finding = Finding(
        "unfinished_period",
        f"The last {history.cadence.noun}, {history.clock.label(time)}{where}, {why}. "
        "It is left out, and the forecast starts after it.",
        history.target,
        f"If it is complete, give {mention('last_period', 'finished')}.",
        history.in_sheet(rows),
        (Action("It is complete", "last_period", "finished"),),
    )
    return replace(history.without(rows), unfinished=time).noting(finding)


def _falls_short(history: History) -> bool:
    """Whether the series together fell further than they ever have, with and without their season."""
    if (history.values < 0).any() or len(levels := _levels(history)) < _FEWEST_PERIODS:
        return False
    recent = np.median([levels[2:-1], levels[1:-2], levels[:-3]], axis=0)
    actual, moves = levels[3:], _ratios(levels[3:], recent)
    expectations = [recent]
    for season in (each for each in history.cadence.seasons if each < len(moves)):
        if moves[-1] >= _BEYOND_THE_WORST * moves[-1 - season] and moves[-1 - season] < _SHORT:
            return False
        if len(moves) >= season + _FEWEST_PERIODS:
            expectations.append(recent[season:] * moves[:-season])

    def usual_miss(expected: Floats) -> float:
        return float(np.nanmedian(np.abs(_ratios(actual[-len(expected) :], expected)[:-1] - 1)))

    usable = [each for each in expectations if np.count_nonzero(each[:-1] > 0) >= _FEWEST_PERIODS // 2]
    if not usable or not (expected := min(usable, key=usual_miss))[-1] > 0:
        return False
    shares, misses = _ratios(actual[-len(expected) :], expected), np.abs(actual[-len(expected) :] - expected)
    is_far = misses[-1] > _USUAL_MISSES * np.nanmedian(misses[-25:-1])
    return bool(
        is_far and moves[-1] < 1 and shares[-1] < min(_SHORT, _BEYOND_THE_WORST * np.nanmin(shares[:-1]))
    )


def _levels(history: History) -> Floats:
    """Average the series that reach the last period, each on its own scale. NaN where none has a value."""
    series, periods, values = history.series, history.periods, history.values
    count = int(series.max()) + 1
    scales = totals_by(series, values, count) / totals_by(series, None, count)
    used = np.isin(series, series[periods == 0]) & (scales[series] > 0) & (periods > -_MOST_PERIODS)
    at = periods[used] - periods[used].min(initial=0)
    size = int(at.max(initial=-1)) + 1
    return _ratios(totals_by(at, values[used] / scales[series[used]], size), totals_by(at, None, size))


def _ratios(values: Floats, bases: Floats) -> Floats:
    return values / np.where(bases > 0, bases, np.nan)
