"""Predictions of any number of labels a row, checked."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from foldwise.aliases import Floats, Mask
from foldwise.errors import InputError
from foldwise.metrics.confusion import Counts
from foldwise.metrics.inputs import (
    as_numbers,
    column_names,
    in_order_of,
    refuse_rows,
    require_probabilities,
)
from foldwise.metrics.per_class import OneVersusRest
from foldwise.numerics import row_totals, total

THRESHOLD = 0.5


class SeveralLabels(OneVersusRest):
    """Rows that can each have any number of labels, held as a column of yes or no for each label."""

    def __init__(
        self,
        actual: ArrayLike,
        predicted: ArrayLike | None,
        labels: Sequence[str] | None = None,
        *,
        probabilities: ArrayLike | None = None,
        betas: Sequence[float] = (),
    ) -> None:
        self.actual = in_order_of(labels, _as_indicators(actual, "actual"), actual)
        self.columns = _column_order(actual, labels)
        self.rows, width = len(self.actual), self.actual.shape[1]
        if labels is not None and len(labels) != width:
            raise InputError(f"There are {len(labels)} labels but `actual` has {width} columns.")
        chances = (
            None if probabilities is None else as_numbers(probabilities, "probabilities", dimensions=(2,))
        )
        if chances is not None:
            require_same_shape(self.actual, chances, "probabilities")
            require_probabilities(chances, exclusive=False)
            chances = in_order_of(self.columns, chances, probabilities)
        if predicted is not None:
            self.predicted = in_order_of(self.columns, _as_indicators(predicted, "predicted"), predicted)
            require_same_shape(self.actual, self.predicted, "predicted")
        elif chances is not None:
            self.predicted = chances >= THRESHOLD
        else:
            raise InputError("There is nothing to score. Give predicted labels, probabilities or both.")
        super().__init__([str(at) for at in range(width)] if labels is None else labels, chances, betas)

    def members(self, position: int) -> Mask:
        return self.actual[:, position]

    def counts(self, weights: Floats) -> Counts:
        return Counts(*(np.array([total(weights[rows]) for rows in cell]) for cell in self._cells))

    @cached_property
    def _cells(self) -> list[Mask]:
        actual, predicted = np.ascontiguousarray(self.actual.T), np.ascontiguousarray(self.predicted.T)
        return [actual & predicted, ~actual & predicted, actual & ~predicted, ~actual & ~predicted]

    @cached_property
    def wrong_labels(self) -> Floats:
        return row_totals(self.actual != self.predicted)


def _column_order(actual: ArrayLike, labels: Sequence[str] | None) -> Sequence[str] | None:
    """The names that the columns of other frames are matched to."""
    names = column_names(actual)
    return labels if names is None or sorted(names) == sorted(labels or ()) else names


def _as_indicators(values: ArrayLike, name: str) -> Mask:
    matrix = as_numbers(values, name, dimensions=(2,))
    remedy = "With several labels a row, give a column for each label, holding 1 where it applies."
    refuse_rows((matrix != 0) & (matrix != 1), f"`{name}` is neither 0 nor 1", remedy)
    return np.equal(matrix, 1)


def require_same_shape(actual: Mask, other: Floats | Mask, name: str) -> None:
    if actual.shape != other.shape:
        raise InputError(
            f"`actual` has the shape {actual.shape} but `{name}` has {other.shape}. They must match."
        )
