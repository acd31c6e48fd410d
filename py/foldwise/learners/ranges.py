"""A forecast's ranges: each row's usual miss, times what earlier windows say that a share of misses reach."""

import math
from dataclasses import replace

import numpy as np

from foldwise.aliases import Floats
from foldwise.learners.learner import Prediction
from foldwise.learners.outlook import Outlook
from foldwise.numerics import log1p, total

_LEVELS = np.array(
    [0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 0.975, 0.99, 0.999, 0.9999]
)
# Until earlier windows say otherwise, misses are Laplace's, a little smaller than expected.
_PRIOR = -0.85 * log1p(-_LEVELS)
_PRIOR_MISSES = 20.0
_FEWEST_IN_A_TAIL = 3


def with_ranges(prediction: Prediction, outlook: Outlook) -> Prediction:
    misses, own = np.abs(outlook.misses(prediction)), np.abs(outlook.misses(outlook.prediction))
    is_held = ~np.isnan(misses)
    misses, own, multiples = misses[is_held], own[is_held], _PRIOR
    if len(misses):
        # A model that misses by half as much as the series' own does so whatever the luck of those windows.
        prior = _PRIOR * (total(np.minimum(misses, own + 10)) + 1) / (total(own) + 1)
        rows = outlook.judged[is_held]
        # The misses of one series in one window are much alike.
        evidence = math.sqrt(len(rows) * len(np.unique(outlook.runs[rows])))
        belief = evidence / (evidence + np.maximum(_PRIOR_MISSES, _FEWEST_IN_A_TAIL / (1 - _LEVELS)))
        multiples = np.maximum.accumulate(prior + belief * (np.quantile(misses, _LEVELS) - prior))
    return replace(prediction, sizes=outlook.test.sizes, multiples=multiples)


def ranges(values: Floats, sizes: Floats, multiples: Floats, level: float) -> Floats:
    """Give (rows, 2) of low and high."""
    margins = sizes * np.interp(level, _LEVELS, multiples)
    return np.stack([values - margins, values + margins], axis=1)
