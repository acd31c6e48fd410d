"""Each series' history, backtest and forecast, for whoever may see its cells."""

import json
import math
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.jobs.evaluate.verdict import figure
from foldwise.jobs.forecast.fields import SeriesChart, SeriesCharts, SeriesList, Stretch
from foldwise.jobs.forecast.judgement import Judgement
from foldwise.jobs.forecast.roster import Roster
from foldwise.learners.learner import Fold
from foldwise.numerics import totals_by
from foldwise.splits.counting import positions, stable_order, tally

MOST_PERIODS = 1_500
"""Of the history, whose latest are drawn. A forecast has as many again."""
MOST_BYTES_IN_A_REPORT = 4_000_000
_DIGITS, _DIGITS_OF_A_CELL = 4, 9
_NO_ROWS = np.empty(0, np.int64)


class Ahead(NamedTuple):
    """Each array has an entry for every row that is forecast."""

    series: Ints
    times: Floats
    values: Floats
    low: Floats
    high: Floats

    @classmethod
    def of(cls, roster: Roster, fold: Fold, values: Floats, ranges: Floats) -> "Ahead":
        """The fold has the rows to forecast below those of the table."""
        assert fold.times is not None
        series = roster.numbered(fold.groups, len(fold.times))[fold.test]
        return cls(series, fold.times[fold.test], roster.shown(values), *roster.shown(ranges).T)


@dataclass(frozen=True, eq=False)
class _BySeries:
    """Rows that are on the axis, with those of each series together."""

    rows: Ints
    places: Ints
    bounds: Ints

    @classmethod
    def of(cls, series: Ints, times: Floats, axis: Floats, count: int) -> "_BySeries":
        rows = positions((series >= 0) & np.isin(times, axis))
        rows = rows[stable_order(series[rows])]
        bounds = np.append(0, np.cumsum(tally(series[rows], count)))
        return cls(rows, np.searchsorted(axis, times[rows]).astype(np.int64), bounds)

    def __getitem__(self, series: int) -> tuple[Ints, Ints]:
        own = slice(self.bounds[series], self.bounds[series + 1])
        return self.rows[own], self.places[own]


class Charting:
    def __init__(self, judgement: Judgement, ahead: Ahead | None = None) -> None:
        self.judgement, self._roster = judgement, judgement.roster
        self._ahead = ahead or Ahead(_NO_ROWS, *np.empty((4, 0)))

    def series_list(self) -> SeriesList:
        roster, judgement = self._roster, self.judgement
        within, baseline_within = zip(*map(judgement.phrases.cells, judgement.by_series), strict=True)
        return {
            "periods": [roster.history.clock.label(time) for time in self._axis.tolist()],
            "names": [roster.name(series) for series in range(len(roster))],
            "averages": [figure(each) + "%" * (roster.unit == "%") for each in roster.averages.tolist()],
            "within": list(within),
            "baseline_within": list(baseline_within),
            "orders": judgement.orders,
        }

    def chart(self, series: int) -> SeriesChart:
        roster, ahead = self._roster, self._ahead
        rows, places = self._known[series]
        values, is_used = roster.values[rows], self._is_used[rows] > 0
        decimals = _decimals(values[is_used])
        of_cells = decimals + _DIGITS_OF_A_CELL - _DIGITS
        coming, at = self._coming[series]
        return {
            "sentence": self.judgement.sentence(self.judgement.by_series[series]),
            "history": _stretch(places[is_used], values[is_used], of_cells),
            "set_aside": _stretch(places[~is_used], values[~is_used], of_cells),
            "backtest": self._windows(series, decimals),
            "forecast": _stretch(at, ahead.values[coming], decimals),
            "low": _stretch(at, ahead.low[coming], decimals),
            "high": _stretch(at, ahead.high[coming], decimals),
        }

    def for_a_report(self) -> SeriesCharts:
        """Where all would make too large a file, the worst and the largest series take turns."""
        count, orders = len(self._roster), self.judgement.orders
        charts: list[SeriesChart | None] = [None] * count
        room = MOST_BYTES_IN_A_REPORT
        for series in dict.fromkeys(chain(*zip(orders["worst"], orders["largest"], strict=True))):
            charts[series] = chart = self.chart(series)
            if (room := room - len(json.dumps(chart, separators=(",", ":")))) < 0:
                break
        drawn = count - charts.count(None)
        if drawn < count:
            held = f"the names of {count:,} series, and the values of the {drawn:,} worst and largest"
        else:
            held = f"the names and the values of {count:,} series" if count > 1 else "the series' values"
        notice = f"It holds {held}, so pass it on only to those who may see the table."
        return {"series": self.series_list(), "charts": charts, "notice": notice}

    @cached_property
    def _axis(self) -> Floats:
        """The times that are drawn. A period that no row has keeps its place."""
        history, coming = self._roster.history, self._ahead.times
        cadence, latest = history.cadence, history.times.max()
        times = np.unique(np.concatenate([history.times, coming[~np.isnan(coming)]]))
        if cadence.is_even:
            periods = cadence.periods(times)
            every = np.arange(max(periods[0], -MOST_PERIODS), min(periods[-1], MOST_PERIODS) + 1)
            times = np.union1d(times, cadence.times(np.setdiff1d(every, periods).astype(np.int64)))
        times = times if history.unfinished is None else np.union1d(times, [history.unfinished])
        known = int(np.searchsorted(times, latest, "right"))
        return times[max(known - MOST_PERIODS, 0) : known + MOST_PERIODS]

    @cached_property
    def _is_used(self) -> Ints:
        return tally(self._roster.rows, self._roster.problem.table.rows)

    @cached_property
    def _known(self) -> _BySeries:
        roster, history = self._roster, self._roster.history
        has_value = np.zeros(len(roster.codes), bool)
        has_value[[*history.left_out]] = has_value[roster.problem.layout.rows] = True
        return self._by_series(np.where(has_value, roster.codes, -1), history.clock.times)

    @cached_property
    def _tested(self) -> _BySeries:
        assert self.judgement.accuracy is not None
        return self._by_series(self.judgement.accuracy.tested.series, self.judgement.accuracy.tested.times)

    @cached_property
    def _coming(self) -> _BySeries:
        return self._by_series(self._ahead.series, self._ahead.times)

    def _by_series(self, series: Ints, times: Floats) -> _BySeries:
        return _BySeries.of(series, times, self._axis, len(self._roster))

    def _windows(self, series: int, decimals: int) -> list[Stretch]:
        if (accuracy := self.judgement.accuracy) is None:
            return []
        rows, places = self._tested[series]
        windows, values = accuracy.tested.windows[rows], accuracy.tested.guesses[accuracy.model][rows]
        return [_stretch(places[windows == at], values[windows == at], decimals) for at in np.unique(windows)]


def _stretch(places: Ints, values: Floats, decimals: int) -> Stretch:
    """A period without a value is None, and one with several rows has their mean."""
    if not len(places):
        return {"start": 0, "values": []}
    start = int(places.min())
    sums, counts = totals_by(places - start, values).tolist(), tally(places - start).tolist()
    means = (
        round(each / rows, decimals) + 0.0 if rows else None for each, rows in zip(sums, counts, strict=True)
    )
    # Whole numbers are shorter in JSON without their ".0".
    return {"start": start, "values": [int(each) if each and each % 1 == 0 else each for each in means]}


def _decimals(values: Floats) -> int:
    """Count those that show how a series moves."""
    size = float(np.abs(values).max(initial=0))
    spread = min(size, 10 * float(np.ptp(values))) if len(values) else 0
    return max(0, _DIGITS - 1 - math.floor(math.log10(spread or size or 1)))
