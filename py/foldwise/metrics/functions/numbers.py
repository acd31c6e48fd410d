"""Metrics of numbers, as plain functions. `actual` and `predicted` hold a number for each row."""

from numpy.typing import ArrayLike

from foldwise.aliases import Floats
from foldwise.metrics.forecast import History
from foldwise.metrics.inputs import as_numbers, as_weights
from foldwise.metrics.numbers import Bounds, NumberPredictions
from foldwise.metrics.scores import metric


@metric
def mse(actual: ArrayLike, predicted: ArrayLike, *, weights: ArrayLike | None = None) -> float:
    """The mean squared error; best at 0."""
    predictions = NumberPredictions(actual, predicted)
    return predictions.mse(_if_given(weights, predictions.rows))


@metric
def rmse(actual: ArrayLike, predicted: ArrayLike, *, weights: ArrayLike | None = None) -> float:
    """The root of the mean squared error, in the target's units; best at 0."""
    predictions = NumberPredictions(actual, predicted)
    return predictions.rmse(_if_given(weights, predictions.rows))


@metric
def mae(actual: ArrayLike, predicted: ArrayLike, *, weights: ArrayLike | None = None) -> float:
    """The mean absolute error, in the target's units; best at 0."""
    predictions = NumberPredictions(actual, predicted)
    return predictions.mae(_if_given(weights, predictions.rows))


@metric
def mape(actual: ArrayLike, predicted: ArrayLike, *, weights: ArrayLike | None = None) -> float:
    """The mean absolute error in percent (5.0 is 5%); best at 0. None if an actual value is 0."""
    predictions = NumberPredictions(actual, predicted)
    return predictions.mape(_if_given(weights, predictions.rows))


@metric
def rmsle(actual: ArrayLike, predicted: ArrayLike, *, weights: ArrayLike | None = None) -> float:
    """The RMSE of ln(1 + value); best at 0. None if a value is −1 or less."""
    predictions = NumberPredictions(actual, predicted)
    return predictions.rmsle(_if_given(weights, predictions.rows))


@metric
def r2(actual: ArrayLike, predicted: ArrayLike, *, weights: ArrayLike | None = None) -> float:
    """The share of variance explained; best at 1, and below 0 if the mean does better.

    None if every actual value is the same.
    """
    predictions = NumberPredictions(actual, predicted)
    return predictions.r2(_if_given(weights, predictions.rows))


@metric
def adjusted_r2(
    actual: ArrayLike, predicted: ArrayLike, *, features: int, weights: ArrayLike | None = None
) -> float:
    """R² less an allowance for the number of features; best at 1. None without features + 2 rows."""
    predictions = NumberPredictions(actual, predicted, features=features)
    return predictions.adjusted_r2(_if_given(weights, predictions.rows))


@metric
def mase(
    actual: ArrayLike,
    predicted: ArrayLike,
    *,
    history: History,
    series: ArrayLike | None = None,
    weights: ArrayLike | None = None,
) -> float:
    """MAE over the naive forecast's MAE on `history`; best at 0, and below 1 if it beats that forecast.

    With `series`, each is scaled by its own history. None if no series has a naive error above 0.
    """
    predictions = NumberPredictions(actual, predicted, history=history, series=series)
    return predictions.mase(as_weights(weights, predictions.rows))


@metric
def interval_coverage(
    actual: ArrayLike, low: ArrayLike, high: ArrayLike, *, weights: ArrayLike | None = None
) -> float:
    """The share of rows with low ≤ actual ≤ high; best at the level that the intervals claim."""
    values = as_numbers(actual, "actual")
    return Bounds(values, low, high).coverage(as_weights(weights, len(values)))


@metric
def interval_width(
    actual: ArrayLike, low: ArrayLike, high: ArrayLike, *, weights: ArrayLike | None = None
) -> float:
    """The mean of high − low; at equal coverage, lower is better."""
    values = as_numbers(actual, "actual")
    return Bounds(values, low, high).width(as_weights(weights, len(values)))


def _if_given(weights: ArrayLike | None, rows: int) -> Floats | None:
    """These formulas are so short that multiplying by ones would double their time."""
    return None if weights is None else as_weights(weights, rows)
