"""How close a backtest's forecasts usually came, in the measure that suits the series."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from foldwise.aliases import Floats, Ints, Mask
from foldwise.jobs.evaluate.verdict import SIGNIFICANCE
from foldwise.jobs.forecast.backtest import Backtest
from foldwise.jobs.forecast.fields import Measure
from foldwise.jobs.forecast.roster import SMALL_COUNT, Roster
from foldwise.numerics import mean, quantile, sample_variance, student_p_value, total, totals_by
from foldwise.splits.counting import number_by_value, tally

USUALLY, OUT_OF = 4, 5
_FEW_ZEROS, _MANY_ZEROS = 0.1, 0.3
_MOST = 0.8
_LIKE_SIZES = 4
_ROUNDING_NOISE = 1e-9


class Closeness(NamedTuple):
    """Of one series, or of all together."""

    measure: Measure
    periods: int
    """How many are summed before a miss is measured."""
    forecasts: int
    within: float
    baseline_within: float


@dataclass(frozen=True, eq=False)
class _Gauge:
    """One way to measure the misses of a backtest."""

    tested: Backtest
    measure: Measure
    sizes: Floats

    def misses(self, model: str) -> Floats:
        """Any miss of a zero is an endless percentage, which counts as a forecast that was not close."""
        tested = self.tested
        misses, actual = np.abs(tested.guesses[model] - tested.actual), np.abs(tested.actual)
        misses = np.where(misses > _ROUNDING_NOISE * actual, misses, 0)
        if self.measure == "units":
            return misses
        bases = actual if self.measure == "percent" else self.sizes[tested.series] * tested.periods
        return ratios(100 * misses, bases)

    def usual(self, model: str) -> float:
        return float(_usual_by(np.zeros(len(self.tested), np.int64), self.misses(model), 1)[0])

    def by_series(self, model: str, baseline: str) -> list[Closeness]:
        series, count = self.tested.series, len(self.sizes)
        periods = np.zeros(count, np.int64)
        np.maximum.at(periods, series.astype(np.intp), self.tested.periods)
        usual = (_usual_by(series, self.misses(name), count).tolist() for name in (model, baseline))
        columns = zip(periods.tolist(), tally(series, count).tolist(), *usual, strict=True)
        return [Closeness(self.measure, *each) for each in columns]


@dataclass(frozen=True, eq=False)
class Accuracy:
    roster: Roster
    tested: Backtest
    model: str

    @cached_property
    def baseline(self) -> str:
        """The hardest one to beat."""
        return min((name for name in self.tested.guesses if name != self.model), key=self._gauge.usual)

    @cached_property
    def overall(self) -> Closeness:
        gauge, tested = self._gauge, self._gauge.tested
        usual = gauge.usual(self.model), gauge.usual(self.baseline)
        return Closeness(gauge.measure, int(tested.periods.max()), len(tested), *usual)

    @cached_property
    def by_series(self) -> list[Closeness]:
        """Each in the measure that it would get alone. One that was never tested has no forecasts."""
        ways: list[tuple[Backtest, Measure]] = [
            (self._totals, "units"),
            (self.tested, "percent"),
            (self.tested, "units"),
        ]
        found = (_Gauge(*way, self.roster.sizes).by_series(self.model, self.baseline) for way in ways)
        return [
            total if is_sparse else percent if is_relative and percent.within < 100 else units
            for is_sparse, is_relative, total, percent, units in zip(
                (self._zeros >= _MANY_ZEROS).tolist(), self._takes_percent.tolist(), *found, strict=True
            )
        ]

    @cached_property
    def gains(self) -> Floats:
        """By how much the model came closer than the baseline in each window, on average."""
        # No forecast that was far out, and no zero, may decide a window.
        most = 2 * max(self.overall.within, self.overall.baseline_within) or 1.0
        own, other = (np.minimum(self._gauge.misses(name), most) for name in (self.model, self.baseline))
        windows = number_by_value(self._gauge.tested.windows)
        return totals_by(windows, other - own) / tally(windows)

    @property
    def is_beyond_luck(self) -> bool:
        gains = self.gains
        if len(gains) < 2 or mean(gains) <= 0:
            return False
        error = math.sqrt(sample_variance(gains) / len(gains))
        return error == 0 or student_p_value(mean(gains) / error, len(gains) - 1) / 2 < SIGNIFICANCE

    @property
    def judged(self) -> Backtest:
        """The forecasts that `overall` is about, or their totals."""
        return self._gauge.tested

    @cached_property
    def _zeros(self) -> Floats:
        """The share of each series' tested values."""
        series, count = self.tested.series, len(self.roster)
        shares: Floats = totals_by(series, 1.0 * (self.tested.actual == 0), count) / tally(
            series, count
        ).clip(1)
        return shares

    @cached_property
    def _takes_percent(self) -> Mask:
        return self.roster.takes_percentages & (self._zeros <= _FEW_ZEROS)

    @cached_property
    def _totals(self) -> Backtest:
        return self.tested.totalled()

    @cached_property
    def _gauge(self) -> _Gauge:
        tested, roster = self.tested, self.roster
        zeros, is_relative = mean(tested.actual == 0), self._takes_percent[tested.series]
        is_all = zeros <= _FEW_ZEROS and mean(roster.takes_percentages[tested.series]) >= _MOST
        # A tail of slow sellers should not hide how the series that matter do.
        matter = total(np.abs(tested.actual[is_relative])) > _MOST * total(np.abs(tested.actual))
        if is_all or matter:
            percent = _Gauge(tested if is_all else tested.only(is_relative), "percent", roster.sizes)
            if percent.usual(self.model) < 100:
                return percent
        # Period by period, nothing beats always saying 0, which is of no use to a planner.
        tested = self._totals if zeros >= _MANY_ZEROS else tested
        is_alike = roster.unit == "%" or _are_alike(roster.sizes, roster.values[roster.rows] % 1 == 0)
        return _Gauge(tested, "units" if is_alike else "level", roster.sizes)


def ratios(amounts: Floats, bases: Floats) -> Floats:
    """Nothing is no share of anything, and anything else an endless share of nothing."""
    return np.where(bases > 0, amounts / np.where(bases > 0, bases, 1), np.where(amounts > 0, np.inf, 0))


def _are_alike(sizes: Floats, is_whole: Mask) -> bool:
    """Whether one amount can describe the misses of series of these sizes."""
    if not len(sizes := sizes[sizes > 0]):
        return True
    small, large = quantile(sizes, 0.05), quantile(sizes, 0.95)
    return large <= _LIKE_SIZES * small or (large < SMALL_COUNT and bool(is_whole.all()))


def _usual_by(codes: Ints, misses: Floats, count: int) -> Floats:
    """Find the least miss that four in five of each code's stay within, or NaN where it has none."""
    sizes, ordered = tally(codes, count), misses[np.lexsort((misses, codes))]
    places = np.cumsum(sizes) - 1 - sizes * (OUT_OF - USUALLY) // OUT_OF
    return np.where(sizes > 0, ordered[places], np.nan)
