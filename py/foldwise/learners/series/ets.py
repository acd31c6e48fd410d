"""Exponential smoothing and Theta, as means over a grid of settings, weighed by how well each has predicted.

That needs no optimiser, whose path would differ between hosts, and a short history cannot pick a freak.
Theta is smoothing with half the slope of the series' line (Hyndman and Billah, 2003), so it shares the grid.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

import numpy as np

from foldwise.aliases import Floats, Ints, Mask
from foldwise.learners.series.panel import Panel, over_time
from foldwise.learners.series.paths import DAMPINGS, Path
from foldwise.learners.series.seasons import Parts
from foldwise.learners.series.smoothing import Judge, Rates, States, smooth
from foldwise.numerics import exp, log, row_totals
from foldwise.steps import Steps

_SLOW_LEVEL_RATES = (0.0, 0.02, 0.07, 0.15, 0.25)
_LEVEL_RATES = (*_SLOW_LEVEL_RATES[1:], 0.4, 0.55, 0.75, 0.9, 1.0)
_THETA = 0.5
# The share of the series' line that the slope starts as, its rate as a share of the level's, and its damping.
_NO_TREND = (0.0, 0.0, 1.0)
_TRENDS = (
    _NO_TREND,
    (_THETA, 0.0, 1.0),
    (1.0, 0.0, 1.0),
    *((1.0, rate, 0.98) for rate in (0.03, 0.1, 0.3)),
    *((1.0, rate, 0.9) for rate in (0.1, 0.3)),
    *((1.0, rate, 0.8) for rate in (0.3, 0.7)),
)
_SEASON_RATES = (0.0, 0.15, 0.35, 0.6)
"""As shares of what the level leaves of a miss."""
_TEMPER = 1.5
"""Misses are not independent, so they count as this many times fewer."""
_FLUKE = 4.0
"""In usual changes from one period to the next."""
_LEAST_LOSS = 1e-12
_MISS_PER_DEVIATION = 0.8


@dataclass(frozen=True, eq=False)
class Grid:
    rates: Rates
    slope_shares: Floats

    @classmethod
    def of(cls, *, seasonal: bool) -> "Grid":
        return cls._of(product(_LEVEL_RATES, _TRENDS, _SEASON_RATES if seasonal else [0.0]))

    @classmethod
    def of_slow_levels(cls) -> "Grid":
        return cls._of(product(_SLOW_LEVEL_RATES, [_NO_TREND], [0.0]))

    @classmethod
    def _of(cls, choices: Iterable[tuple[float, tuple[float, float, float], float]]) -> "Grid":
        settings = [
            (level, level * slope, (1 - level) * season, damping, share)
            for level, (share, slope, damping), season in choices
        ]
        *rates, shares = np.array(settings).T.copy()
        return cls(Rates(*rates), shares)


@dataclass(frozen=True, eq=False)
class Smoothed:
    """A panel under every setting, with a season that is either added or multiplied."""

    grid: Grid
    parts: Parts
    states: States
    misses: Floats
    """(series, settings): the mean absolute miss, as a share of the value if the season multiplies."""
    surprise: Floats
    """(series, settings): minus the log-likelihood, and Akaike's price of a trend."""

    @classmethod
    def of(cls, panel: Panel, parts: Parts, grid: Grid, *, squares: bool) -> Steps["Smoothed"]:
        """Absolute misses forgive an outlier. Rare counts need `squares`, or 0 would always do best."""
        states, sizes = _first_states(panel, parts, grid), parts.sizes(panel)
        changes = np.abs(panel.changes(parts.adjusted(panel), 1)) / (parts.trend if parts.multiplies else 1)
        limits = np.full_like(sizes, np.inf) if squares else _FLUKE * panel.mean(changes)[:, None] * sizes
        steps = smooth(panel, grid.rates, states, Judge(sizes, limits, squares), multiplies=parts.multiplies)
        losses = yield from steps
        counts, price = panel.counts[:, None], 1.0 * (grid.slope_shares > 0) + (grid.rates.slope > 0)
        misses = _MISS_PER_DEVIATION * np.sqrt(losses / counts) if squares else losses / counts
        # Any line fits two values.
        tests = np.maximum(counts - 2, 0)
        surprise = tests * (log(misses + _LEAST_LOSS) + panel.mean(log(sizes))[:, None]) + price
        return cls(grid, parts, states, misses, surprise)

    def path(self, weights: Floats) -> Path:
        states, damping = self.states, self.grid.rates.damping
        slopes = row_totals((weights * states.slope)[:, None] * (damping == DAMPINGS[:, None]))
        profile = row_totals(weights * states.profile).T
        return Path(row_totals(weights * states.level), slopes, profile, self.parts.multiplies)


@dataclass(frozen=True, eq=False)
class Weighed:
    forms: list[Smoothed]
    weights: Floats
    """(forms, series, settings), with a sum of 1 over the settings."""
    shares: Floats
    """(forms, series), with a sum of 1 over the forms."""
    surprise: Floats
    """Of each series' best setting."""

    @classmethod
    def of(cls, forms: list[Smoothed], *, theta: bool = False) -> "Weighed":
        allowed: Mask = (forms[0].grid.slope_shares == _THETA) == theta
        surprise = np.where(allowed, np.stack([form.surprise for form in forms]), np.inf) / _TEMPER
        least = surprise.min(axis=2)
        weights = exp(least[:, :, None] - surprise)
        totals = row_totals(weights)
        shares = totals * exp(least.min(axis=0) - least)
        return cls(forms, weights / totals[:, :, None], shares / row_totals(shares.T), least.min(axis=0))

    def at(self, series: Ints, leads: Ints) -> Floats:
        values = [
            form.path(own).at(series, leads) for form, own in zip(self.forms, self.weights, strict=True)
        ]
        return row_totals((self.shares[:, series] * values).T)

    def mean(self, of_settings: Floats) -> Floats:
        """For each series."""
        return row_totals((self.shares * row_totals(self.weights * of_settings)).T)


def _first_states(panel: Panel, parts: Parts, grid: Grid) -> States:
    """The level starts as the earliest values are, looking as far ahead as its rate looks back."""
    adjusted, width = parts.adjusted(panel), panel.values.shape[1]
    slope = panel.slope(adjusted)[:, None] * grid.slope_shares
    ages = np.maximum(np.arange(width) - panel.starts[:, None], 0)
    rates, rate = np.unique(grid.rates.level, return_inverse=True)
    fading = np.cumprod(np.where(np.arange(width)[:, None] > 0, 1 - rates, 1.0), axis=0)
    weights = fading[ages] * panel.known[:, :, None]
    weights /= over_time(weights)[:, None]
    value, age = (over_time(weights * each[:, :, None]) for each in (np.nan_to_num(adjusted), ages + 1.0))
    profile = np.repeat(parts.profile.T[:, :, None], len(rate), axis=2)
    return States(value[:, rate] - slope * age[:, rate], slope, profile)
