"""The four counts of each class against the rest, and the metrics that need nothing more."""

import math
from dataclasses import dataclass

import numpy as np

from foldwise.aliases import Floats
from foldwise.metrics.inputs import Positions
from foldwise.metrics.scores import UndefinedError
from foldwise.numerics import dot, total, totals_by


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
    """Linear in the number of classes, where the whole confusion matrix would be quadratic."""
    wrong = weights * (actual != predicted)
    tp = totals_by(actual, weights - wrong, classes)
    fn = totals_by(actual, wrong, classes)
    fp = totals_by(predicted, wrong, classes)
    negatives = total(tp + fn) - (tp + fn)
    return Counts(tp, fp, fn, np.maximum(negatives - fp, 0.0))


def count_pairs(actual: Positions, predicted: Positions, classes: int, weights: Floats) -> Floats:
    """The confusion matrix: rows are actual classes and columns predicted ones."""
    return totals_by(actual * classes + predicted, weights, classes * classes).reshape(classes, classes)


def share_right(counts: Counts) -> float:
    return total(counts.tp) / total(counts.support)


def share_wrong(counts: Counts) -> float:
    return total(counts.fn) / total(counts.support)


def matthews(counts: Counts) -> float:
    if np.count_nonzero(counts.support) < 2:
        raise UndefinedError("only one class is present")
    if np.count_nonzero(counts.predicted) < 2:
        raise UndefinedError("only one class is predicted")
    rows = total(counts.support)
    actual, predicted = counts.support / rows, counts.predicted / rows
    spread = dot(actual, total(actual) - actual) * dot(predicted, total(predicted) - predicted)
    return max(-1.0, min(1.0, float(np.divide(_agreement_beyond_chance(counts), math.sqrt(spread)))))


def cohen(counts: Counts) -> float:
    if np.count_nonzero(counts.support + counts.predicted) < 2:
        raise UndefinedError("only one class is present or predicted")
    rows = total(counts.support)
    wrong_by_chance = dot(counts.support / rows, (counts.fn + counts.tn) / rows)
    return float(np.divide(_agreement_beyond_chance(counts), wrong_by_chance))


def _agreement_beyond_chance(counts: Counts) -> float:
    """Observed less expected agreement, in a form that stays accurate when one class is very rare."""
    rows = total(counts.support)
    return total(counts.tp / rows * (counts.tn / rows) - counts.fp / rows * (counts.fn / rows))
