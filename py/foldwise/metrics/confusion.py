"""The confusion matrix, and the four counts of each class against the rest."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from foldwise.aliases import Floats
from foldwise.errors import InputError
from foldwise.metrics.inputs import Positions, as_weights
from foldwise.metrics.labels import EncodedClasses, encode_classes
from foldwise.numerics import total, totals_by


@dataclass(frozen=True, eq=False)
class Counts:
    """True and false positives and negatives, one of each for every class. With weights, their sums."""

    tp: Floats
    fp: Floats
    fn: Floats
    tn: Floats

    @property
    def support(self) -> Floats:
        return self.tp + self.fn

    @property
    def predicted(self) -> Floats:
        return self.tp + self.fp


def count_classes(actual: Positions, predicted: Positions, classes: int, weights: Floats) -> Counts:
    """Count in time linear in the classes, where the whole confusion matrix would be quadratic."""
    wrong = weights * (actual != predicted)
    tp = totals_by(actual, weights - wrong, classes)
    fn = totals_by(actual, wrong, classes)
    fp = totals_by(predicted, wrong, classes)
    negatives = total(tp + fn) - (tp + fn)
    return Counts(tp, fp, fn, np.maximum(negatives - fp, 0.0))


def count_pairs(actual: Positions, predicted: Positions, classes: int, weights: Floats) -> Floats:
    """Count the confusion matrix, whose rows are actual classes and columns predicted ones."""
    return totals_by(actual * classes + predicted, weights, classes * classes).reshape(classes, classes)


@dataclass(frozen=True, eq=False)
class ConfusionMatrix:
    """Counts of rows: `matrix[i, j]` of those of class `classes[i]` that were predicted as `classes[j]`."""

    classes: list[str]
    matrix: Floats
    counts: Counts
    """TP, FP, FN and TN of each class against the rest."""


def confusion_matrix(
    actual: ArrayLike,
    predicted: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    classes: ArrayLike | None = None,
) -> ConfusionMatrix:
    """Count actual classes (rows) against predicted ones. Each of `classes` has a row, even if absent."""
    encoded = encode_classes(actual, predicted, classes=classes)
    pairs = weighted_pairs(encoded, weights)
    return ConfusionMatrix(encoded.names, count_pairs(*pairs), count_classes(*pairs))


def weighted_pairs(
    encoded: EncodedClasses, weights: ArrayLike | None
) -> tuple[Positions, Positions, int, Floats]:
    if encoded.predicted is None:
        raise InputError("`predicted` must be one value a row, not None.")
    return encoded.actual, encoded.predicted, len(encoded.classes), as_weights(weights, len(encoded.actual))
