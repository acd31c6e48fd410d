"""Every metric of numbers at once, with the curves that a report draws."""

import numpy as np
from numpy.typing import ArrayLike

from foldwise.aliases import Floats
from foldwise.metrics.curves import CALIBRATION_BINS
from foldwise.metrics.forecast import History, NaiveScale
from foldwise.metrics.inputs import as_weights, require_whole
from foldwise.metrics.regression import (
    Pairs,
    PredictedIntervals,
    adjusted_r2,
    interval_coverage,
    interval_width,
    mae,
    mape,
    mase,
    mse,
    r2,
    rmse,
    rmsle,
)
from foldwise.metrics.report import CalibrationCurve, Details, ErrorHistogram, NumberCurves
from foldwise.metrics.scores import CALL_COST, Scores, json_columns, ratios
from foldwise.numerics import total, totals_by

ERROR_BINS = 20


class NumberPredictions(Pairs):
    """Predicted numbers, ready to be scored under any weights.

    `features` adds adjusted R², `history` (and `series`) MASE, and `low` with `high` interval coverage.
    """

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
        super().__init__(actual, predicted)
        self.cost = self.rows + CALL_COST
        if features is not None:
            require_whole(features, "features", least=0)
        self._features = features
        self._naive = None if history is None else NaiveScale(history, series, self.rows)
        self._intervals = None if low is None and high is None else PredictedIntervals(self.actual, low, high)

    def scores(self, weights: Floats) -> Scores:
        scores = Scores()
        for metric in (mse, rmse, mae, mape, rmsle, r2):
            scores.add(metric.__name__, metric.compute, self, weights)
        if self._features is not None:
            scores.add("adjusted_r2", adjusted_r2.compute, self, weights, self._features)
        if self._naive is not None:
            scores.add("mase", mase.compute, self, weights, self._naive)
            scores.note("mase", self._naive.note)
        if self._intervals is not None:
            scores.add("interval_coverage", interval_coverage.compute, self._intervals, weights)
            scores.add("interval_width", interval_width.compute, self._intervals, weights)
            scores.trials["interval_coverage"] = total(weights)
        return scores

    def details(self, weights: Floats) -> Details:
        """Bin the predictions, so that a report can draw the fit without holding any row."""
        with np.errstate(all="ignore"):
            calibration = json_columns(CalibrationCurve, self._calibration(weights))
            errors = json_columns(ErrorHistogram, self._histogram(weights))
        return {"curves": NumberCurves(calibration=calibration, errors=errors)}

    def _calibration(self, weights: Floats) -> dict[str, Floats]:
        """Set mean actual against mean predicted, in bins that hold equal numbers of predictions."""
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
        """Count the errors, predicted less actual, in bins of one width."""
        least, most = self.errors.min(), self.errors.max()
        bins = ERROR_BINS if least < most else 1
        edges = least + (most - least) * (np.arange(bins + 1) / bins)
        rows = totals_by(np.searchsorted(edges[1:-1], self.errors, side="right"), weights, bins)
        return {"low": edges[:-1], "high": edges[1:], "rows": rows}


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
    """Compute every metric of numbers. The arguments are `NumberPredictions`'."""
    predictions = NumberPredictions(
        actual, predicted, features=features, history=history, series=series, low=low, high=high
    )
    return predictions.scores(as_weights(weights, predictions.rows))
