"""Whether a target follows a trend, which no model of tables would carry on past its training rows."""

from dataclasses import replace

import numpy as np

from foldwise.learners.effects import Effects
from foldwise.learners.learner import Fold
from foldwise.learners.past import Past
from foldwise.learners.series.panel import divided
from foldwise.numerics import dot, log, quantile, totals_by
from foldwise.splits.counting import number_by_value

_FEWEST_ROWS, _FEWEST_IN_A_SERIES = 12, 8
_MOST_ERROR_LEFT = 0.7
_LEAST_EVIDENCE = 8.0
"""Twice the log-likelihood that the lines must gain, which noise seldom gives."""


def has_trend(fold: Fold) -> bool:
    """Say whether each series' line predicts the last quarter of the rows far better than its mean does.

    What the columns explain is left out, since the models of tables can follow that.
    """
    if fold.classes or fold.times is None or len(fold.train) < _FEWEST_ROWS:
        return False
    past = Past(replace(fold, labels=fold.labels / (np.abs(fold.labels).max() or 1)))
    keys, times = past.keys(past.train), fold.times[fold.train]
    series, labels = number_by_value(keys), past.labels[:, 0] - Effects.fit(past).of(past.train, keys)
    is_early, count = times <= quantile(times, 0.75), int(series.max()) + 1
    sizes = totals_by(series, is_early.astype(np.float64), count)
    tested = ~is_early & (sizes >= _FEWEST_IN_A_SERIES)[series]
    if 2 * np.count_nonzero(tested) <= np.count_nonzero(~is_early):
        return False
    times, labels = (
        each - divided(totals_by(series, each * is_early), sizes)[series] for each in (times, labels)
    )
    slopes = divided(*(totals_by(series, times * each * is_early) for each in (labels, times)))
    flat, sloped = (dot(each[tested], each[tested]) for each in (labels, labels - slopes[series] * times))
    is_far_better = sloped < _MOST_ERROR_LEFT * flat
    return is_far_better and bool(-np.count_nonzero(tested) * log(sloped / flat) > _LEAST_EVIDENCE)
