"""The metrics of numbers. `actual` and `predicted` hold a number for each row."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from foldwise.aliases import Floats
from foldwise.errors import InputError
from foldwise.metrics.definition import MetricFamily, Scale, once
from foldwise.metrics.forecast import History, NaiveScale
from foldwise.metrics.inputs import (
    Labels,
    as_numbers,
    as_weights,
    refuse_rows,
    require_same_length,
    require_whole,
)
from foldwise.metrics.scores import UndefinedError
from foldwise.numerics import log1p, mean

NUMBERS = MetricFamily("numbers")


class Pairs:
    """An actual and a predicted number for each row."""

    def __init__(self, actual: ArrayLike, predicted: ArrayLike) -> None:
        self.actual, self.predicted = as_numbers(actual, "actual"), as_numbers(predicted, "predicted")
        require_same_length(actual=self.actual, predicted=self.predicted)
        self.rows = len(self.actual)

    @cached_property
    def errors(self) -> Floats:
        return self.predicted - self.actual


class PredictedIntervals:
    """An interval for each row, which includes both of its ends."""

    def __init__(self, actual: Floats, low: ArrayLike | None, high: ArrayLike | None) -> None:
        if low is None or high is None:
            raise InputError("An interval needs both ends. Give `low` and `high`.")
        self.actual, self.low, self.high = actual, as_numbers(low, "low"), as_numbers(high, "high")
        require_same_length(actual=actual, low=self.low, high=self.high)
        refuse_rows(self.low > self.high, "`low` is above `high`", "Are the two swapped?")


def _read_pairs(
    actual: ArrayLike, predicted: ArrayLike, *, weights: ArrayLike | None = None
) -> tuple[Pairs, Floats | None]:
    pairs = Pairs(actual, predicted)
    # These formulas are so short that multiplying by ones would double their time.
    return pairs, None if weights is None else as_weights(weights, pairs.rows)


def _read_features(
    actual: ArrayLike, predicted: ArrayLike, *, features: int, weights: ArrayLike | None = None
) -> tuple[Pairs, Floats | None, int]:
    require_whole(features, "features", least=0)
    return *_read_pairs(actual, predicted, weights=weights), features


def _read_history(
    actual: ArrayLike,
    predicted: ArrayLike,
    *,
    history: History,
    series: ArrayLike | None = None,
    weights: ArrayLike | None = None,
) -> tuple[Pairs, Floats, NaiveScale]:
    pairs = Pairs(actual, predicted)
    return pairs, as_weights(weights, pairs.rows), NaiveScale(history, series, pairs.rows)


def _read_intervals(
    actual: ArrayLike, low: ArrayLike, high: ArrayLike, *, weights: ArrayLike | None = None
) -> tuple[PredictedIntervals, Floats]:
    values = as_numbers(actual, "actual")
    return PredictedIntervals(values, low, high), as_weights(weights, len(values))


@NUMBERS.metric(
    _read_pairs,
    title="MSE",
    formula="mean of (predicted − actual)²",
    scale=Scale("lower", low=0, unit="target_squared"),
    use="Errors are to be added up or decomposed.",
    pitfall="Its units are squared, and a few large misses dominate it.",
)
def mse(pairs: Pairs, weights: Floats | None) -> float:
    """Compute the mean squared error; best at 0."""
    return mean(_squared_errors(pairs), weights)


@once
def _squared_errors(pairs: Pairs) -> Floats:
    errors = pairs.predicted - pairs.actual
    return np.square(errors, out=errors)


@NUMBERS.metric(
    _read_pairs,
    title="RMSE",
    formula="√MSE",
    scale=Scale("lower", low=0, unit="target"),
    use="One overall error is wanted, with large misses counting most.",
    pitfall="Outliers dominate it, and it does not compare across targets of different scale.",
)
def rmse(pairs: Pairs, weights: Floats | None) -> float:
    """Compute the root of the mean squared error, in the target's units; best at 0."""
    return math.sqrt(mse.compute(pairs, weights))


@NUMBERS.metric(
    _read_pairs,
    title="MAE",
    formula="mean of |predicted − actual|",
    scale=Scale("lower", low=0, unit="target"),
    use="The error must read plainly, or the target has outliers.",
    pitfall="It favours predicting the median, and hides rare large misses.",
)
def mae(pairs: Pairs, weights: Floats | None) -> float:
    """Compute the mean absolute error, in the target's units; best at 0."""
    return mean(np.abs(pairs.errors), weights)


@NUMBERS.metric(
    _read_pairs,
    title="MAPE",
    formula="100 × mean of |predicted − actual| / |actual|",
    scale=Scale("lower", low=0, unit="percent"),
    use="Relative error matters, and the values stay well away from 0.",
    pitfall="It is undefined when an actual value is 0, explodes near 0, and favours predicting too low.",
)
def mape(pairs: Pairs, weights: Floats | None) -> float:
    """Compute the mean absolute error in percent (5.0 is 5%); best at 0. None if an actual value is 0."""
    zero = pairs.actual == 0
    if _counted(zero, weights).any():
        raise UndefinedError("an actual value is 0")
    return 100 * mean(np.abs(pairs.errors / np.where(zero, 1.0, pairs.actual)), weights)


@NUMBERS.metric(
    _read_pairs,
    title="RMSLE",
    formula="√mean of (ln(1 + predicted) − ln(1 + actual))²",
    scale=Scale("lower", low=0),
    use="The target spans orders of magnitude, as counts and prices do.",
    pitfall="It is undefined for a value of −1 or less, and punishes too low more than too high.",
)
def rmsle(pairs: Pairs, weights: Floats | None) -> float:
    """Compute the RMSE of ln(1 + value); best at 0. None if a value is −1 or less."""
    for values, name in ((pairs.actual, "an actual"), (pairs.predicted, "a predicted")):
        if _counted(values, weights).min() <= -1:
            raise UndefinedError(f"{name} value is −1 or less")
    return math.sqrt(mean(_squared_log_errors(pairs), weights))


@once
def _squared_log_errors(pairs: Pairs) -> Floats:
    errors = log1p(pairs.predicted) - log1p(pairs.actual)
    return np.where(np.isfinite(errors), errors * errors, 0.0)


@NUMBERS.metric(
    _read_pairs,
    title="R²",
    formula="1 − Σ (predicted − actual)² / Σ (actual − mean actual)²",
    scale=Scale("higher", high=1),
    use="The share of variance explained is wanted. Predicting the mean scores 0.",
    pitfall="It can be negative, and is undefined when every actual value is the same.",
)
def r2(pairs: Pairs, weights: Floats | None) -> float:
    """Compute the share of variance explained; best at 1. None if every actual value is the same."""
    # Compared directly, because rounding leaves 0.1, 0.1, 0.1 with a tiny variance.
    counted = _counted(pairs.actual, weights)
    if counted.min() == counted.max():
        raise UndefinedError("every actual value is the same")
    deviations = pairs.actual - mean(pairs.actual, weights)
    variance = mean(np.square(deviations, out=deviations), weights)
    return 1.0 - float(np.divide(mse.compute(pairs, weights), variance))


@NUMBERS.metric(
    _read_features,
    title="Adjusted R²",
    formula="1 − (1 − R²)(rows − 1) / (rows − features − 1)",
    scale=Scale("higher", high=1),
    use="Models with different numbers of features are scored on the rows that they were fitted to.",
    pitfall="Held-out rows already expose useless features, so there it penalises them twice.",
)
def adjusted_r2(pairs: Pairs, weights: Floats | None, features: int) -> float:
    """Compute R² less an allowance for the number of features; best at 1. None without features + 2 rows."""
    freedom = pairs.rows - features - 1
    if freedom < 1:
        raise UndefinedError(f"{features} features need at least {features + 2} rows")
    return 1.0 - (1.0 - r2.compute(pairs, weights)) * (pairs.rows - 1) / freedom


@NUMBERS.metric(
    _read_history,
    title="MASE",
    formula="MAE / MAE of repeating the value one season earlier on the training rows, averaged over series",
    scale=Scale("lower", low=0),
    use="Forecasts are compared across series of different scale. Below 1 beats the naive forecast.",
    pitfall="The naive forecast looks one season ahead, so a good long-range forecast can score above 1.",
)
def mase(pairs: Pairs, weights: Floats, naive: NaiveScale) -> float:
    """Compute MAE over the naive forecast's MAE on `history`; best at 0.

    With `series`, each is scaled by its own history. None if no series has a naive error above 0.
    """
    shares = naive.shares * weights
    if not shares.any():
        raise UndefinedError(naive.lack)
    return mean(np.abs(pairs.errors) / naive.scales, shares)


@NUMBERS.metric(
    _read_intervals,
    title="Interval coverage",
    formula="share of rows with low ≤ actual ≤ high",
    scale=Scale("target", low=0, high=1),
    use="Predicted intervals claim a level, such as 80%, and the claim is to be checked.",
    pitfall="A wide enough interval covers everything, so read it beside the width.",
)
def interval_coverage(intervals: PredictedIntervals, weights: Floats) -> float:
    """Compute the share of rows with low ≤ actual ≤ high; best at the level that the intervals claim."""
    return mean((intervals.low <= intervals.actual) & (intervals.actual <= intervals.high), weights)


@NUMBERS.metric(
    _read_intervals,
    title="Interval width",
    formula="mean of high − low",
    scale=Scale("lower", low=0, unit="target"),
    use="Intervals of equal coverage are compared.",
    pitfall="A narrow interval is worthless if its coverage falls short.",
)
def interval_width(intervals: PredictedIntervals, weights: Floats) -> float:
    """Compute the mean of high − low; at equal coverage, lower is better."""
    return mean(intervals.high - intervals.low, weights)


def _counted(values: Labels, weights: Floats | None) -> Labels:
    """Drop the rows without weight, which cannot make a metric undefined."""
    return values if weights is None or weights.all() else values[weights > 0]
