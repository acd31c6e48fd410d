"""Counts that are often 0, by Teunter, Syntetos and Babai's method: the chance of a demand times its size."""

import numpy as np

from foldwise.aliases import Floats, Mask
from foldwise.learners.series.ets import Grid, Smoothed, Weighed
from foldwise.learners.series.panel import Panel, over_time
from foldwise.learners.series.seasons import Parts
from foldwise.steps import Steps

_LEAST_ZEROS = 0.25
"""Syntetos and Boylan's line: more than 1.32 periods from one demand to the next."""
_UNLIKELY_SILENCE = 0.02


def are_intermittent(panel: Panel) -> Mask:
    """Go by the later half, since a series may begin with the zeros from before its launch."""
    is_late = panel.known & (2 * panel.times >= panel.times[panel.starts][:, None])
    zeros = over_time(is_late & (panel.values == 0)) / over_time(is_late)
    return (zeros >= _LEAST_ZEROS) & (panel.least[:, 0] >= 0)


def demand(panel: Panel) -> Steps[Floats]:
    """Give each series' mean for any period to come."""
    occurs = np.where(panel.known, panel.values != 0, np.nan)
    has_none = panel.mean(occurs) == 0
    sizes = np.where((occurs > 0) | has_none[:, None], panel.values, np.nan)
    goes_on = np.minimum(_chance_of_silence(panel) / _UNLIKELY_SILENCE, 1.0)
    return goes_on * (yield from _level(occurs)) * (yield from _level(sizes))


def _chance_of_silence(panel: Panel) -> Floats:
    """How likely the closing zeros are if the series goes on as before, by Laplace's rule of succession.

    The slow rates that suit rare counts would take years to notice that a shop has closed.
    """
    is_zero, demands = panel.values == 0, np.cumsum(panel.known & (panel.values != 0), axis=1)
    is_closing = is_zero & (demands == demands[:, -1:])
    # Each closing zero counts itself, which is the rule's one more.
    zeros, periods = (np.cumsum(each & (demands > 0), axis=1) for each in (is_zero, panel.known))
    return np.cumprod(np.where(is_closing, zeros / (periods + 1), 1.0), axis=1, dtype=np.float64)[:, -1]


def _level(values: Floats) -> Steps[Floats]:
    """Smooth series that come in any order, without a trend or a season."""
    order = np.argsort(np.isnan(values).argmin(axis=1), kind="stable")
    panel, grid = Panel(values[order]), Grid.of_slow_levels()
    smoothed = yield from Smoothed.of(panel, Parts.of(panel, 1, (), multiplies=False), grid, squares=True)
    return Weighed.of([smoothed]).mean(smoothed.states.level)[np.argsort(order, kind="stable")]
