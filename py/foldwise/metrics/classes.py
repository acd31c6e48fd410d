"""Predictions of one class a row, checked."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from foldwise.aliases import Floats, Mask
from foldwise.errors import InputError
from foldwise.metrics.confusion import Counts, count_classes
from foldwise.metrics.inputs import (
    Positions,
    as_labels,
    as_numbers,
    as_weights,
    in_order_of,
    refuse_rows,
    require_probabilities,
    require_same_length,
)
from foldwise.metrics.per_class import OneVersusRest


class OneClassEach(OneVersusRest):
    """Rows that each belong to one class, held as positions in `classes`."""

    def __init__(
        self,
        actual: ArrayLike,
        probabilities: ArrayLike | None,
        classes: Sequence[str],
        positive: int | None = None,
        *,
        predicted: ArrayLike | None = None,
        betas: Sequence[float] = (),
    ) -> None:
        super().__init__(classes, _checked_matrix(probabilities, classes), betas)
        self.actual = _checked_codes(actual, "actual", len(classes))
        if predicted is not None:
            self.predicted = _checked_codes(predicted, "predicted", len(classes))
        elif self.probabilities is not None:
            self.predicted = np.argmax(self.probabilities, axis=1)
        else:
            raise InputError("There is nothing to score. Give predicted classes, probabilities or both.")
        require_same_length(actual=self.actual, probabilities=self.probabilities, predicted=self.predicted)
        self.rows = len(self.actual)
        self.positive = _checked_positive(positive, self.actual, len(classes))

    def members(self, position: int) -> Mask:
        return np.equal(self.actual, position)

    def counts(self, weights: Floats) -> Counts:
        return count_classes(self.actual, self.predicted, len(self.classes), weights)


def rarer_class(actual: Positions, weights: ArrayLike | None = None) -> int:
    """Pick the one of classes 0 and 1 with fewer rows, or less weight. A tie, or an absent class, gives 1."""
    zeros, ones = np.bincount(actual, None if weights is None else as_weights(weights, len(actual)), 2)
    return 0 if 0 < zeros < ones else 1


def _checked_codes(codes: ArrayLike, name: str, classes: int) -> Positions:
    array = as_labels(codes, name)
    if array.dtype.kind not in "biu":
        raise InputError(
            f"`{name}` must hold positions in `classes`. `encode_classes` makes them from labels."
        )
    refuse_rows((array < 0) | (array >= classes), f"`{name}` names no class", f"There are {classes} classes.")
    return array.astype(np.intp)


def _checked_matrix(probabilities: ArrayLike | None, classes: Sequence[str]) -> Floats | None:
    if probabilities is None:
        return None
    matrix = as_numbers(probabilities, "probabilities", dimensions=(2,))
    if matrix.shape[1] != len(classes):
        raise InputError(f"There are {len(classes)} classes but {matrix.shape[1]} columns of probabilities.")
    require_probabilities(matrix)
    return in_order_of([str(label) for label in classes], matrix, probabilities)


def _checked_positive(positive: int | None, actual: Positions, classes: int) -> int | None:
    if positive is None:
        return rarer_class(actual) if classes == 2 else None
    if not isinstance(positive, int | np.integer) or not 0 <= positive < classes:
        raise InputError(f"`positive` must be a position among the {classes} classes, not {positive!r}.")
    return int(positive)
