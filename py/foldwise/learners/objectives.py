"""What the linear model and the trees minimise, with the same bits on every host.

A model adds up *scores*, which an objective turns into *means*: probabilities, or a standardised number.
Both have the shape (outputs, ..., rows). Two classes need one output, as a number does.
"""

import math

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.learners.learner import Fold
from foldwise.numerics import log, mean, unit_exponent

_LEAST_PROBABILITY = 1e-12
_WIDEST_GAP = 30.0
_HALVINGS = 12


class SquaredError:
    """Of the standardised target, so that one set of defaults serves every unit."""

    outputs = 1

    def __init__(self, labels: Floats) -> None:
        self._exponent = unit_exponent(labels)
        scaled = np.ldexp(labels, self._exponent)
        self._centre = mean(scaled)
        self._spread = math.sqrt(mean(np.square(scaled - self._centre)))
        self.labels: Floats = (scaled - self._centre) / self._spread

    def targets(self, rows: Ints) -> Floats:
        """The means of a perfect model for these training rows."""
        return self.labels[rows][None]

    def prior(self, rows: Ints) -> Floats:
        """The means of a model that has seen these rows' labels and nothing else."""
        return np.array([mean(self.labels[rows])])

    def means(self, scores: Floats) -> Floats:
        return scores

    def scores(self, means: Floats) -> Floats:
        return means

    def curvatures(self, means: Floats) -> Floats:
        return np.ones_like(means)

    def losses(self, means: Floats, rows: Ints) -> Floats:
        return np.asarray(0.5 * np.square(means[0] - self.labels[rows]))

    def values(self, means: Floats) -> Floats:
        """As `Prediction` holds them."""
        largest = np.finfo(np.float64).max
        with np.errstate(over="ignore"):
            values = np.ldexp(means[0] * self._spread + self._centre, -self._exponent)
        return np.asarray(np.clip(values, -largest, largest))


class LogLoss:
    """Over the classes that occur in training. The others get probability 0."""

    def __init__(self, labels: Ints, classes: int) -> None:
        self._seen, self.labels = np.unique(labels, return_inverse=True)
        self._all_classes = classes
        self.classes = len(self._seen)
        self.outputs = 1 if self.classes == 2 else self.classes

    def targets(self, rows: Ints) -> Floats:
        return np.equal.outer(np.arange(self.classes)[-self.outputs :], self.labels[rows]).astype(np.float64)

    def prior(self, rows: Ints) -> Floats:
        counts = np.bincount(self.labels[rows], minlength=self.classes) + 0.5
        return counts[-self.outputs :] / (len(rows) + 0.5 * self.classes)

    def means(self, scores: Floats) -> Floats:
        if self.outputs == 1:
            odds = _decay(np.abs(scores))
            return np.where(scores > 0, 1.0, odds) / (1.0 + odds)
        odds = _decay(scores.max(axis=0) - scores)
        odds /= sum_of_outputs(odds)
        return odds

    def scores(self, means: Floats) -> Floats:
        return log(means / (1.0 - means) if self.outputs == 1 else means)

    def curvatures(self, means: Floats) -> Floats:
        return means * (1.0 - means)

    def losses(self, means: Floats, rows: Ints) -> Floats:
        given = self._of_each_class(means)[self.labels[rows], np.arange(len(rows))]
        return -log(np.maximum(given, _LEAST_PROBABILITY))

    def values(self, means: Floats) -> Floats:
        probabilities = np.zeros((means.shape[1], self._all_classes))
        probabilities[:, self._seen] = self._of_each_class(means).T
        return probabilities

    def _of_each_class(self, means: Floats) -> Floats:
        return np.concatenate([1.0 - means, means]) if self.outputs == 1 else means


Objective = SquaredError | LogLoss


def objective_of(fold: Fold) -> Objective:
    """Needs labels that vary."""
    if fold.classes:
        return LogLoss(fold.labels.astype(np.int64), fold.classes)
    return SquaredError(fold.labels.astype(np.float64))


def sum_of_outputs(array: Floats) -> Floats:
    """Along the first axis, in order: `np.sum` would add a lone row in another order than a batch."""
    totals: Floats = array[0].copy()
    for part in array[1:]:
        totals += part
    return totals


def _decay(gaps: Floats) -> Floats:
    """exp(−gap) within 1e-7, by repeated squaring. This is the inner loop, and `numerics.exp` is slower."""
    small = np.minimum(gaps, _WIDEST_GAP)
    small *= -1.0 / (1 << _HALVINGS)
    result = small * 0.5
    result += 1.0
    result *= small
    result += 1.0
    for _ in range(_HALVINGS):
        result *= result
    return result
