"""How large a miss to expect of each series at any lead, going by how its smoothing has missed."""

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.learners.series.ets import Weighed
from foldwise.learners.series.panel import Panel
from foldwise.numerics import row_totals

_FITTED_NUMBERS = 2
"""Besides the season: a level, and about one more for the slope and the rates."""
_TOO_SHORT, _MISS_IF_TOO_SHORT = 4, 0.15
_LEAST_LASTING = 0.04
"""However steady a series has been, it may yet shift."""
_SLOPE_LASTS = 4.0
"""Periods, in effect, for which a miss that has bent the slope goes on counting."""


def usual_misses(panel: Panel, ets: Weighed, series: Ints, leads: Ints, values: Floats) -> Floats:
    """Give the mean absolute miss of these forecast `values`.

    Its square grows with the lead by the share of each miss that lasts, and by the doubt in any slope.
    """
    counts, level = panel.counts[series], np.abs(ets.forms[-1].parts.trend[series, -1])
    first = np.zeros(len(series))
    for form, share, weights in zip(ets.forms, ets.shares, ets.weights, strict=True):
        # Numbers that were fitted to the history flatter its misses, and add errors of their own.
        fitted = form.parts.freedom[series] + _FITTED_NUMBERS
        flattery = np.sqrt((counts + fitted) / np.maximum(counts - fitted, 1))
        unit = np.maximum(values, level / 2) if form.parts.multiplies else 1.0
        first += (share * row_totals(weights * form.misses))[series] * flattery * unit
    first = np.maximum(first, (counts < _TOO_SHORT) * _MISS_IF_TOO_SHORT * level)
    rates, later = ets.forms[0].grid.rates, leads - 1.0
    taken_up = rates.level + _SLOPE_LASTS * rates.slope
    lasting = np.maximum(ets.mean(taken_up * taken_up)[series], _LEAST_LASTING) + 1 / counts
    misses: Floats = first * np.sqrt(1 + later * lasting * (1 + later / counts))
    return misses
