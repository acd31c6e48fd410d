"""Metrics of classes, as plain functions.

`actual` and `predicted` hold a label for each row, or for several labels a row, matrices of 0 and 1.
`scores` and `probabilities` are the positive class's column, or a matrix with a column for each class.

- `classes` lists every class, in the order of those columns. By default: the labels that occur, sorted.
  A frame whose columns are named after the classes is matched by name instead.
- `positive` is the class to score against the rest. Of 0 and 1, −1 and 1, or booleans, it is by default
  1 or True even where that is the commoner, as in scikit-learn and unlike `score` and `evaluate`. Of any
  other two it is the rarer, though a single column of scores for such labels must be told whose it is.
- `average` is "micro", "macro" or "weighted". Without it the answer is the positive class's value if there
  is one, and otherwise the macro average. Averages leave out the classes that have no value.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from foldwise.aliases import Floats
from foldwise.errors import InputError
from foldwise.metrics import confusion
from foldwise.metrics.functions.arguments import area_of, from_probabilities, is_matrix, rate_of
from foldwise.metrics.inputs import Positions, as_weights
from foldwise.metrics.labels import EncodedClasses, encode_classes, same_labels
from foldwise.metrics.multilabel import LabelPredictions
from foldwise.metrics.per_class import PR_AUC, PRECISION, RECALL, ROC_AUC, SPECIFICITY, Average, f_rate
from foldwise.metrics.scores import metric
from foldwise.numerics import mean


@dataclass(frozen=True, eq=False)
class ConfusionMatrix:
    """`matrix[i, j]` counts the rows of class `classes[i]` that were predicted as `classes[j]`."""

    classes: list[str]
    matrix: Floats
    counts: confusion.Counts
    """TP, FP, FN and TN of each class against the rest."""


def confusion_matrix(
    actual: ArrayLike,
    predicted: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    classes: ArrayLike | None = None,
) -> ConfusionMatrix:
    """Rows are actual and columns predicted. A class in `classes` keeps its row even if it never occurs."""
    encoded = encode_classes(actual, predicted, classes=classes)
    pairs = _pairs(encoded, weights)
    return ConfusionMatrix(encoded.names, confusion.count_pairs(*pairs), confusion.count_classes(*pairs))


@metric
def accuracy(actual: ArrayLike, predicted: ArrayLike, *, weights: ArrayLike | None = None) -> float:
    """The share of rows that are right; best at 1. With several labels a row, all must be right."""
    if is_matrix(actual):
        labels = LabelPredictions(actual, predicted)
        return labels.accuracy(as_weights(weights, labels.rows))
    if weights is None:
        right = same_labels(actual, predicted)
        return np.count_nonzero(right) / len(right)
    return confusion.share_right(_counts(actual, predicted, weights))


@metric
def hamming_loss(actual: ArrayLike, predicted: ArrayLike, *, weights: ArrayLike | None = None) -> float:
    """The share of labels that are wrong; best at 0. With one class a row it is 1 − accuracy."""
    if is_matrix(actual):
        labels = LabelPredictions(actual, predicted)
        return labels.hamming_loss(as_weights(weights, labels.rows))
    if weights is None:
        wrong = ~same_labels(actual, predicted)
        return np.count_nonzero(wrong) / len(wrong)
    return confusion.share_wrong(_counts(actual, predicted, weights))


@metric
def balanced_accuracy(actual: ArrayLike, predicted: ArrayLike, *, weights: ArrayLike | None = None) -> float:
    """The mean recall of the classes that have rows; best at 1."""
    return rate_of(RECALL, actual, predicted, weights, None, "macro", None)


@metric
def mcc(actual: ArrayLike, predicted: ArrayLike, *, weights: ArrayLike | None = None) -> float:
    """Matthews' correlation; best at 1, and 0 by chance. None if only one class is present or predicted."""
    return confusion.matthews(_counts(actual, predicted, weights))


@metric
def kappa(actual: ArrayLike, predicted: ArrayLike, *, weights: ArrayLike | None = None) -> float:
    """Cohen's kappa; best at 1, and 0 by chance. None if both sides hold one and the same class."""
    return confusion.cohen(_counts(actual, predicted, weights))


@metric
def precision(
    actual: ArrayLike,
    predicted: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    positive: object = None,
    average: Average | None = None,
    classes: ArrayLike | None = None,
) -> float:
    """TP / (TP + FP); best at 1. None, not 0, for a class that is never predicted.

    By default the positive class is 1 or True where the labels are such, and otherwise the rarer of two.
    """
    return rate_of(PRECISION, actual, predicted, weights, positive, average, classes)


@metric
def recall(
    actual: ArrayLike,
    predicted: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    positive: object = None,
    average: Average | None = None,
    classes: ArrayLike | None = None,
) -> float:
    """TP / (TP + FN); best at 1. None for a class with no rows.

    By default the positive class is 1 or True where the labels are such, and otherwise the rarer of two.
    """
    return rate_of(RECALL, actual, predicted, weights, positive, average, classes)


@metric
def specificity(
    actual: ArrayLike,
    predicted: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    positive: object = None,
    average: Average | None = None,
    classes: ArrayLike | None = None,
) -> float:
    """TN / (TN + FP); best at 1. None if every row is of the class.

    By default the positive class is 1 or True where the labels are such, and otherwise the rarer of two.
    """
    return rate_of(SPECIFICITY, actual, predicted, weights, positive, average, classes)


@metric
def f_beta(
    actual: ArrayLike,
    predicted: ArrayLike,
    *,
    beta: float,
    weights: ArrayLike | None = None,
    positive: object = None,
    average: Average | None = None,
    classes: ArrayLike | None = None,
) -> float:
    """The F-score in which recall matters `beta` times as much as precision; best at 1.

    By default the positive class is 1 or True where the labels are such, and otherwise the rarer of two.
    """
    return rate_of(f_rate(beta), actual, predicted, weights, positive, average, classes)


@metric
def f1(
    actual: ArrayLike,
    predicted: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    positive: object = None,
    average: Average | None = None,
    classes: ArrayLike | None = None,
) -> float:
    """The harmonic mean of precision and recall; best at 1. It is 0 even where one of those is None.

    By default the positive class is 1 or True where the labels are such, and otherwise the rarer of two.
    """
    return rate_of(f_rate(1), actual, predicted, weights, positive, average, classes)


@metric
def f0_5(
    actual: ArrayLike,
    predicted: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    positive: object = None,
    average: Average | None = None,
    classes: ArrayLike | None = None,
) -> float:
    """The F-score that favours precision; best at 1.

    By default the positive class is 1 or True where the labels are such, and otherwise the rarer of two.
    """
    return rate_of(f_rate(0.5), actual, predicted, weights, positive, average, classes)


@metric
def f2(
    actual: ArrayLike,
    predicted: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    positive: object = None,
    average: Average | None = None,
    classes: ArrayLike | None = None,
) -> float:
    """The F-score that favours recall; best at 1.

    By default the positive class is 1 or True where the labels are such, and otherwise the rarer of two.
    """
    return rate_of(f_rate(2), actual, predicted, weights, positive, average, classes)


@metric
def roc_auc(
    actual: ArrayLike,
    scores: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    positive: object = None,
    average: Average | None = None,
    classes: ArrayLike | None = None,
) -> float:
    """The area under the ROC curve; best at 1, and 0.5 by chance. None if only one class is present.

    A single column scores `positive`, which may be left out where it is 1 or True.
    """
    return area_of(ROC_AUC, actual, scores, weights, positive, average, classes)


@metric
def pr_auc(
    actual: ArrayLike,
    scores: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    positive: object = None,
    average: Average | None = None,
    classes: ArrayLike | None = None,
) -> float:
    """The average precision; best at 1. Chance gives the class's share of the rows, not 0.5.

    By default the positive class is 1 or True where the labels are such, and otherwise the rarer of two.
    """
    return area_of(PR_AUC, actual, scores, weights, positive, average, classes)


@metric
def log_loss(
    actual: ArrayLike,
    probabilities: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    positive: object = None,
    classes: ArrayLike | None = None,
) -> float:
    """The mean of −ln(probability of the actual class); best at 0. A probability of 0 costs 36.04."""
    predictions = from_probabilities(actual, probabilities, weights, positive, classes)
    return mean(predictions.row_log_losses(), as_weights(weights, predictions.rows))


@metric
def brier(
    actual: ArrayLike,
    probabilities: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    positive: object = None,
    classes: ArrayLike | None = None,
) -> float:
    """The mean squared error of the probabilities; best at 0, worst at 1 for two classes and 2 for more."""
    predictions = from_probabilities(actual, probabilities, weights, positive, classes)
    return mean(predictions.row_briers(), as_weights(weights, predictions.rows))


def _counts(actual: ArrayLike, predicted: ArrayLike, weights: ArrayLike | None) -> confusion.Counts:
    return confusion.count_classes(*_pairs(encode_classes(actual, predicted), weights))


def _pairs(encoded: EncodedClasses, weights: ArrayLike | None) -> tuple[Positions, Positions, int, Floats]:
    if encoded.predicted is None:
        raise InputError("`predicted` must be one value a row, not None.")
    return encoded.actual, encoded.predicted, len(encoded.classes), as_weights(weights, len(encoded.actual))
