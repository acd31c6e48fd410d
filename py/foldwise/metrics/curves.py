"""Curves of the positive class against the rest. Their functions take the arguments of `roc_auc`.

A curve is a dict of columns of equal length, ready for a data frame. NaN marks an undefined point.
"""

import numpy as np
from numpy.typing import ArrayLike

from foldwise.aliases import Floats, Mask
from foldwise.errors import InputError
from foldwise.metrics.class_arguments import read_probabilities, read_scores
from foldwise.metrics.classification import RATES
from foldwise.metrics.confusion import Counts
from foldwise.metrics.inputs import as_numbers, require_whole
from foldwise.metrics.per_class import PerClass, Which
from foldwise.metrics.report import (
    CalibrationCurve,
    ClassCurves,
    PrecisionRecallCurve,
    RocCurve,
    ThresholdCurve,
)
from foldwise.metrics.scores import json_columns, ratios
from foldwise.metrics.thresholds import Sweep
from foldwise.numerics import totals_by

Curve = dict[str, Floats]

CALIBRATION_BINS = 10
REPORTED_POINTS = 100
REPORTED_THRESHOLDS = np.arange(1, 20) / 20


def roc_curve(
    actual: ArrayLike,
    scores: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    positive: object = None,
    classes: ArrayLike | None = None,
) -> Curve:
    """Give `threshold`, `false_positive_rate` and `true_positive_rate`, from the origin onwards."""
    return roc_points(_sweep(actual, scores, weights, positive, classes))


def roc_points(sweep: Sweep) -> Curve:
    """Start at the origin, where the threshold is infinite and no row is flagged."""
    tp, fp = np.append(0.0, sweep.tp), np.append(0.0, sweep.fp)
    return {
        "threshold": np.append(np.inf, sweep.thresholds),
        "false_positive_rate": ratios(fp, np.full_like(fp, sweep.negatives)),
        "true_positive_rate": ratios(tp, np.full_like(tp, sweep.positives)),
    }


def precision_recall_curve(
    actual: ArrayLike,
    scores: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    positive: object = None,
    classes: ArrayLike | None = None,
) -> Curve:
    """Give `threshold`, `recall` and `precision` at each distinct score, from the highest down."""
    return precision_recall_points(_sweep(actual, scores, weights, positive, classes))


def precision_recall_points(sweep: Sweep) -> Curve:
    return {
        "threshold": sweep.thresholds,
        "recall": ratios(sweep.tp, np.full_like(sweep.tp, sweep.positives)),
        "precision": ratios(sweep.tp, sweep.tp + sweep.fp),
    }


def calibration_curve(
    actual: ArrayLike,
    probabilities: ArrayLike,
    *,
    bins: int = CALIBRATION_BINS,
    weights: ArrayLike | None = None,
    positive: object = None,
    classes: ArrayLike | None = None,
) -> Curve:
    """Give each occupied bin's `low`, `high`, `rows`, mean `predicted` chance and `observed` share."""
    require_whole(bins, "bins", least=1)
    rows, checked = read_probabilities(
        actual, probabilities, weights=weights, positive=positive, classes=classes
    )
    position = _one_class(rows.positive)
    return calibration_points(rows.members(position), rows.column(position), checked, bins)


def calibration_points(members: Mask, probabilities: Floats, weights: Floats, bins: int) -> Curve:
    """Sort rows into bins of equal width that include their upper edge. Empty bins are left out."""
    edges = np.arange(bins + 1) / bins
    bin_of_row = np.searchsorted(edges[1:-1], probabilities)
    rows = totals_by(bin_of_row, weights, bins)
    columns = {
        "low": edges[:-1],
        "high": edges[1:],
        "rows": rows,
        "predicted": ratios(totals_by(bin_of_row, weights * probabilities, bins), rows),
        "observed": ratios(totals_by(bin_of_row, weights * members, bins), rows),
    }
    return {name: column[rows > 0] for name, column in columns.items()}


def threshold_curve(
    actual: ArrayLike,
    scores: ArrayLike,
    *,
    thresholds: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    positive: object = None,
    classes: ArrayLike | None = None,
) -> Curve:
    """Give the four counts and their metrics at each threshold; by default, at every distinct score."""
    sweep = _sweep(actual, scores, weights, positive, classes)
    return threshold_points(
        sweep, sweep.thresholds if thresholds is None else as_numbers(thresholds, "thresholds")
    )


def threshold_points(sweep: Sweep, thresholds: Floats) -> Curve:
    """Score the flagging of each row whose score is at least the threshold."""
    reached = np.searchsorted(-sweep.thresholds, -thresholds, side="right")
    tp, fp = np.append(0.0, sweep.tp)[reached], np.append(0.0, sweep.fp)[reached]
    fn, tn = sweep.positives - tp, sweep.negatives - fp
    return {
        "threshold": thresholds,
        "tp": tp,
        "fp": fp,
        "fn": fn,
        "tn": tn,
        **{name: ratios(*rate.fraction(Counts(tp, fp, fn, tn))) for name, rate in RATES.items()},
        "accuracy": (tp + tn) / (sweep.positives + sweep.negatives),
        "mcc": ratios(tp * tn - fp * fn, np.sqrt((tp + fp) * (fn + tn) * sweep.positives * sweep.negatives)),
    }


def curves_json(per_class: PerClass, position: int) -> ClassCurves:
    """Give all four curves of a class, at a size that a report can hold."""
    sweep = per_class.sweep(position)
    members, probabilities = per_class.predictions.members(position), per_class.predictions.column(position)
    calibration = calibration_points(members, probabilities, per_class.weights, CALIBRATION_BINS)
    return {
        "roc": json_columns(RocCurve, roc_points(_thinned(sweep))),
        "precision_recall": json_columns(PrecisionRecallCurve, precision_recall_points(_thinned(sweep))),
        "calibration": json_columns(CalibrationCurve, calibration),
        "thresholds": json_columns(ThresholdCurve, threshold_points(sweep, REPORTED_THRESHOLDS)),
    }


def _thinned(sweep: Sweep) -> Sweep:
    """Keep points at even steps along the ROC curve, so that a rare class keeps its steep start."""
    if len(sweep.tp) <= REPORTED_POINTS:
        return sweep
    travelled = sweep.tp / (sweep.positives or 1.0) + sweep.fp / (sweep.negatives or 1.0)
    stops = np.arange(REPORTED_POINTS - 1) / (REPORTED_POINTS - 1) * travelled[-1]
    kept = np.unique(np.append(np.searchsorted(travelled, stops), len(travelled) - 1))
    return Sweep(sweep.thresholds[kept], sweep.tp[kept], sweep.fp[kept])


def _sweep(
    actual: ArrayLike,
    scores: ArrayLike,
    weights: ArrayLike | None,
    positive: object,
    classes: ArrayLike | None,
) -> Sweep:
    per_class, which = read_scores(actual, scores, weights=weights, positive=positive, classes=classes)
    return per_class.sweep(_one_class(which))


def _one_class(which: Which | None) -> int:
    if not isinstance(which, int):
        raise InputError("A curve sets one class against the rest. Name it with `positive`.")
    return which
