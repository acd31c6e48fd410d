"""Prediction intervals for any model, from how it missed held-out training rows like the one predicted."""

from dataclasses import dataclass

import numpy as np

from foldwise.aliases import Floats
from foldwise.learners.bounds import Bounds
from foldwise.learners.learner import Fold, Prediction, Rows
from foldwise.learners.ranges import ranges
from foldwise.learners.spread import Spread, stretches
from foldwise.numerics import mean, sample_variance, totals_by
from foldwise.splits.counting import number_by_value

DEFAULT_LEVEL = 0.8
_MISSES_IN_EACH_TAIL = 12
_KNOTS = 9
_SURE_OF_A_TREND = 16
"""A mean drift counts from four standard errors, since one stretch resembles the next."""


@dataclass(frozen=True, eq=False)
class Intervals:
    spread: Spread
    guesses: Floats
    misses: Floats
    bounds: Bounds

    @classmethod
    def fit(cls, fold: Fold, held_out: Floats | None) -> "Intervals | None":
        """Learn from held-out predictions. There are none for classes, or with nothing held out."""
        if fold.classes or held_out is None or np.isnan(held_out).all():
            return None
        held = ~np.isnan(held_out)
        rows, guesses = fold.train[held], held_out[held]
        misses = fold.labels[held] - guesses
        spread = Spread.fit(fold, rows, guesses, misses)
        misses = misses / spread.of(fold.rows(rows), guesses)
        if fold.times is not None:
            guesses, misses = np.tile(guesses, 2), _with_drift_mirrored(misses, fold.times[rows])
        return cls(spread, guesses, misses, Bounds.of(fold))

    def around(self, rows: Rows, values: Floats, level: float) -> Floats:
        """Give (rows, 2) of low and high, around the values that were predicted for these rows."""
        tail, sizes = (1 - level) / 2, self.spread.of(rows, values)
        knots = np.quantile(self.guesses, (np.arange(_KNOTS) + 0.5) / _KNOTS)
        offsets = np.array(
            [_quantiles(self.misses, _nearness(self.guesses, knot, tail), tail) for knot in knots]
        )
        low = values + sizes * np.minimum(np.interp(values, knots, offsets[:, 0]), 0)
        high = values + sizes * np.maximum(np.interp(values, knots, offsets[:, 1]), 0)
        return self.bounds.clip(np.stack([low, high], axis=1))


def prediction_intervals(fold: Fold, prediction: Prediction, level: float) -> Floats | None:
    if prediction.sizes is not None and prediction.multiples is not None:
        return Bounds.of(fold).clip(ranges(prediction.values, prediction.sizes, prediction.multiples, level))
    intervals = Intervals.fit(fold, prediction.held_out)
    return intervals.around(fold.rows(fold.test), prediction.values, level) if intervals else None


def _with_drift_mirrored(misses: Floats, times: Floats) -> Floats:
    """A stretch of time may as well miss the other way, but for what all stretches agree on: a trend."""
    runs = number_by_value(stretches(times))
    drift = totals_by(runs, misses) / totals_by(runs, None)
    usual, doubt = (
        mean(drift),
        _SURE_OF_A_TREND * sample_variance(drift) / len(drift) if drift[1:].size else 0,
    )
    trend = usual * max(1 - doubt / (usual * usual), 0) if usual * usual else 0.0
    return np.concatenate([misses, misses - 2 * (drift[runs] - trend)])


def _nearness(guesses: Floats, knot: float, tail: float) -> Floats:
    """Weights that fade to 0, so that a last bit of a guess cannot swing a row in or out."""
    distances = np.abs(guesses - knot)
    wanted = max(int(1.5 * _MISSES_IN_EACH_TAIL / tail), len(guesses) // 4)
    if wanted >= len(guesses):
        return np.ones(len(guesses))
    # Where many guesses tie, the nearest may be as far as any.
    reach = max(float(np.partition(distances, wanted)[wanted]), 2 * float(distances.min()))
    weights: Floats = np.clip(2 - 2 * distances / reach, 0, 1) if reach > 0 else 1.0 * (distances == 0)
    return weights


def _quantiles(misses: Floats, weights: Floats, tail: float) -> Floats:
    """A new row is as likely to fall in any of the n + 1 gaps that n misses leave."""
    order = np.flatnonzero(weights)[np.argsort(misses[weights > 0], kind="stable")]
    places = (np.cumsum(weights[order]) - weights[order] / 2 + 0.5) / (weights.sum() + 1)
    # Where a few large misses pull the mean out of the middle share, the interval slides to hold it.
    level, of_zero = 1 - 2 * tail, np.interp(0, misses[order], places)
    start = np.clip(tail, of_zero - level, of_zero)
    return np.asarray(np.interp([start, start + level], places, misses[order]))
