"""The whole panel for predictions of a number."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from foldwise.aliases import Floats
from foldwise.errors import InputError
from foldwise.metrics.forecast import History, NaiveScale
from foldwise.metrics.inputs import (
    Labels,
    as_numbers,
    as_weights,
    refuse_rows,
    require_same_length,
    require_whole,
)
from foldwise.metrics.report import CalibrationCurve, Details, ErrorHistogram, NumberCurves
from foldwise.metrics.scores import CALL_COST, Scores, UndefinedError, json_columns, ratios
from foldwise.numerics import log1p, mean, total, totals_by

CALIBRATION_BINS = 10
ERROR_BINS = 20


class NumberPredictions:
    """`features` adds adjusted R², `history` (and `series`) MASE, and `low` with `high` interval coverage."""

    def __init__(
        self,
        actual: ArrayLike,
        predicted: ArrayLike,
        *,
        features: int | None = None,
        history: History | None = None,
        series: ArrayLike | None = None,
        low: ArrayLike | None = None,
        high: ArrayLike | None = None,
    ) -> None:
        self.actual, self.predicted = as_numbers(actual, "actual"), as_numbers(predicted, "predicted")
        require_same_length(actual=self.actual, predicted=self.predicted)
        self.rows = len(self.actual)
        self.cost = self.rows + CALL_COST
        if features is not None:
            require_whole(features, "features", least=0)
        self._features = features
        self._naive = None if history is None else NaiveScale(history, series, self.rows)
        self._bounds = None if low is None and high is None else Bounds(self.actual, low, high)

    def scores(self, weights: Floats) -> Scores:
        scores = Scores()
        for formula in (self.mse, self.rmse, self.mae, self.mape, self.rmsle, self.r2):
            scores.add(formula.__name__, formula, weights)
        if self._features is not None:
            scores.add("adjusted_r2", self.adjusted_r2, weights)
        if self._naive is not None:
            scores.add("mase", self.mase, weights)
            scores.note("mase", self._naive.note)
        if self._bounds is not None:
            scores.add("interval_coverage", self._bounds.coverage, weights)
            scores.add("interval_width", self._bounds.width, weights)
            scores.trials["interval_coverage"] = total(weights)
        return scores

    def details(self, weights: Floats) -> Details:
        """Binned, so that a report can draw the fit without holding any row."""
        with np.errstate(all="ignore"):
            calibration = json_columns(CalibrationCurve, self._calibration(weights))
            errors = json_columns(ErrorHistogram, self._histogram(weights))
        return {"curves": NumberCurves(calibration=calibration, errors=errors)}

    def mse(self, weights: Floats | None) -> float:
        return mean(self._squared_errors, weights)

    def rmse(self, weights: Floats | None) -> float:
        return math.sqrt(self.mse(weights))

    def mae(self, weights: Floats | None) -> float:
        return mean(np.abs(self._errors), weights)

    def mape(self, weights: Floats | None) -> float:
        zero = self.actual == 0
        if _counted(zero, weights).any():
            raise UndefinedError("an actual value is 0")
        return 100 * mean(np.abs(self._errors / np.where(zero, 1.0, self.actual)), weights)

    def rmsle(self, weights: Floats | None) -> float:
        for values, name in ((self.actual, "an actual"), (self.predicted, "a predicted")):
            if _counted(values, weights).min() <= -1:
                raise UndefinedError(f"{name} value is −1 or less")
        return math.sqrt(mean(self._squared_log_errors, weights))

    def r2(self, weights: Floats | None) -> float:
        # Compared directly, because rounding leaves 0.1, 0.1, 0.1 with a tiny variance.
        counted = _counted(self.actual, weights)
        if counted.min() == counted.max():
            raise UndefinedError("every actual value is the same")
        deviations = self.actual - mean(self.actual, weights)
        return 1.0 - float(np.divide(self.mse(weights), mean(np.square(deviations, out=deviations), weights)))

    def adjusted_r2(self, weights: Floats | None) -> float:
        assert self._features is not None
        freedom = self.rows - self._features - 1
        if freedom < 1:
            raise UndefinedError(f"{self._features} features need at least {self._features + 2} rows")
        return 1.0 - (1.0 - self.r2(weights)) * (self.rows - 1) / freedom

    def mase(self, weights: Floats) -> float:
        assert self._naive is not None
        return self._naive.mean_scaled_error(np.abs(self._errors), weights)

    @cached_property
    def _errors(self) -> Floats:
        return self.predicted - self.actual

    @cached_property
    def _squared_errors(self) -> Floats:
        errors = self.predicted - self.actual
        return np.square(errors, out=errors)

    @cached_property
    def _squared_log_errors(self) -> Floats:
        errors = log1p(self.predicted) - log1p(self.actual)
        return np.where(np.isfinite(errors), errors * errors, 0.0)

    def _calibration(self, weights: Floats) -> dict[str, Floats]:
        """Mean actual against mean predicted, in bins that hold equal numbers of predictions."""
        edges = np.sort(self.predicted)[
            [self.rows * at // CALIBRATION_BINS for at in range(CALIBRATION_BINS)]
        ]
        bin_of_row = np.searchsorted(edges, self.predicted, side="right")
        rows = totals_by(bin_of_row, weights)
        return {
            "rows": rows[rows > 0],
            "predicted": ratios(totals_by(bin_of_row, weights * self.predicted), rows)[rows > 0],
            "observed": ratios(totals_by(bin_of_row, weights * self.actual), rows)[rows > 0],
        }

    def _histogram(self, weights: Floats) -> dict[str, Floats]:
        """Of predicted less actual."""
        least, most = self._errors.min(), self._errors.max()
        bins = ERROR_BINS if least < most else 1
        edges = least + (most - least) * (np.arange(bins + 1) / bins)
        rows = totals_by(np.searchsorted(edges[1:-1], self._errors, side="right"), weights, bins)
        return {"low": edges[:-1], "high": edges[1:], "rows": rows}


class Bounds:
    """A predicted interval for each row, which includes both of its ends."""

    def __init__(self, actual: Floats, low: ArrayLike | None, high: ArrayLike | None) -> None:
        if low is None or high is None:
            raise InputError("An interval needs both ends. Give `low` and `high`.")
        self._low, self._high = as_numbers(low, "low"), as_numbers(high, "high")
        require_same_length(actual=actual, low=self._low, high=self._high)
        refuse_rows(self._low > self._high, "`low` is above `high`", "Are the two swapped?")
        self._covered = (self._low <= actual) & (actual <= self._high)

    def coverage(self, weights: Floats) -> float:
        return mean(self._covered, weights)

    def width(self, weights: Floats) -> float:
        return mean(self._high - self._low, weights)


def score_numbers(
    actual: ArrayLike,
    predicted: ArrayLike,
    *,
    features: int | None = None,
    history: History | None = None,
    series: ArrayLike | None = None,
    low: ArrayLike | None = None,
    high: ArrayLike | None = None,
    weights: ArrayLike | None = None,
) -> Scores:
    """Every metric of numbers. The arguments are `NumberPredictions`'."""
    predictions = NumberPredictions(
        actual, predicted, features=features, history=history, series=series, low=low, high=high
    )
    return predictions.scores(as_weights(weights, predictions.rows))


def _counted(values: Labels, weights: Floats | None) -> Labels:
    """A row without weight cannot make a metric undefined."""
    return values if weights is None or weights.all() else values[weights > 0]
