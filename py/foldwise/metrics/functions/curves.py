"""Curves of the positive class against the rest. The arguments are those of `roc_auc`.

A curve is a dict of columns of equal length, ready for a data frame. NaN marks an undefined point.
"""

from numpy.typing import ArrayLike

from foldwise.errors import InputError
from foldwise.metrics import curves
from foldwise.metrics.curves import CALIBRATION_BINS, Curve
from foldwise.metrics.functions.arguments import from_probabilities, from_scores
from foldwise.metrics.inputs import as_numbers, as_weights, require_whole
from foldwise.metrics.per_class import PerClass
from foldwise.metrics.thresholds import Sweep


def roc_curve(
    actual: ArrayLike,
    scores: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    positive: object = None,
    classes: ArrayLike | None = None,
) -> Curve:
    """`threshold`, `false_positive_rate` and `true_positive_rate`, from the origin to the lowest score."""
    return curves.roc_points(_sweep(*from_scores(actual, scores, weights, positive, classes)))


def precision_recall_curve(
    actual: ArrayLike,
    scores: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    positive: object = None,
    classes: ArrayLike | None = None,
) -> Curve:
    """`threshold`, `recall` and `precision` at each distinct score, from the highest down."""
    return curves.precision_recall_points(_sweep(*from_scores(actual, scores, weights, positive, classes)))


def threshold_curve(
    actual: ArrayLike,
    scores: ArrayLike,
    *,
    thresholds: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    positive: object = None,
    classes: ArrayLike | None = None,
) -> Curve:
    """The four counts and their metrics when scores from each threshold up are flagged; by default, all."""
    sweep = _sweep(*from_scores(actual, scores, weights, positive, classes))
    return curves.threshold_points(
        sweep, sweep.thresholds if thresholds is None else as_numbers(thresholds, "thresholds")
    )


def calibration_curve(
    actual: ArrayLike,
    probabilities: ArrayLike,
    *,
    bins: int = CALIBRATION_BINS,
    weights: ArrayLike | None = None,
    positive: object = None,
    classes: ArrayLike | None = None,
) -> Curve:
    """For each occupied bin: `low`, `high`, `rows`, the mean `predicted` chance and the `observed` share."""
    require_whole(bins, "bins", least=1)
    predictions = from_probabilities(actual, probabilities, weights, positive, classes)
    position = _required(predictions.positive)
    members, column = predictions.members(position), predictions.column(position)
    return curves.calibration_points(members, column, as_weights(weights, predictions.rows), bins)


def _sweep(per_class: PerClass, position: int | None) -> Sweep:
    return per_class.sweep(_required(position))


def _required(position: int | None) -> int:
    if position is None:
        raise InputError("A curve sets one class against the rest. Name it with `positive`.")
    return position
