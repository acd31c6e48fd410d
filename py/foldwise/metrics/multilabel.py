"""The whole panel for rows that can each have any number of labels."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from foldwise.aliases import Floats, Mask
from foldwise.errors import InputError
from foldwise.metrics.classes import commonest, log_losses
from foldwise.metrics.confusion import Counts
from foldwise.metrics.curves import curves_json
from foldwise.metrics.inputs import (
    as_numbers,
    as_weights,
    column_names,
    in_order_of,
    refuse_rows,
    require_probabilities,
)
from foldwise.metrics.per_class import OneVersusRest, PerClass
from foldwise.metrics.report import Details
from foldwise.metrics.scores import CALL_COST, Scores
from foldwise.numerics import mean, row_totals, total

THRESHOLD = 0.5


class LabelPredictions(OneVersusRest):
    """Each matrix has a row for every row and a column for every label; `actual` and `predicted` hold 0 or 1.

    Without `predicted`, a label is predicted where its probability is at least 0.5.
    """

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
        self.rows, width = self.actual.shape
        self.cost = (self.rows + CALL_COST) * width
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

    def accuracy(self, weights: Floats) -> float:
        return mean(self._wrong_labels == 0, weights)

    def hamming_loss(self, weights: Floats) -> float:
        return mean(self._wrong_labels, weights) / len(self.classes)

    def scores(self, weights: Floats) -> Scores:
        scores, per_class = Scores(), PerClass(self, weights)
        scores.add("accuracy", self.accuracy, weights)
        scores.trials["accuracy"] = total(weights)
        scores.add("hamming_loss", self.hamming_loss, weights)
        for name, measure in self.measures.items():
            per_class.add_average(scores, name, measure, "macro")
        for name, losses in self._losses.items():
            scores.add(name, mean, losses, weights)
        per_class.add_averages(scores, self.measures)
        return scores

    def details(self, weights: Floats) -> Details:
        per_class = PerClass(self, weights)
        curved = [] if self.probabilities is None else commonest(per_class.counts.support)
        return {
            "classes": self.classes,
            "average": "macro",
            "per_class": per_class.to_json(),
            "curves": {self.classes[at]: curves_json(per_class, at) for at in curved},
        }

    @cached_property
    def _cells(self) -> list[Mask]:
        actual, predicted = np.ascontiguousarray(self.actual.T), np.ascontiguousarray(self.predicted.T)
        return [actual & predicted, ~actual & predicted, actual & ~predicted, ~actual & ~predicted]

    @cached_property
    def _wrong_labels(self) -> Floats:
        return row_totals(self.actual != self.predicted)

    @cached_property
    def _losses(self) -> dict[str, Floats]:
        if self.probabilities is None:
            return {}
        return {"log_loss": self.row_log_losses(), "brier": self.row_briers()}

    def row_log_losses(self) -> Floats:
        """Each row's mean over its labels, each of which is a question with two answers."""
        assert self.probabilities is not None
        given_to_actual = np.where(self.actual, self.probabilities, 1.0 - self.probabilities)
        return row_totals(log_losses(given_to_actual)) / len(self.classes)

    def row_briers(self) -> Floats:
        assert self.probabilities is not None
        return row_totals(np.square(self.probabilities - self.actual)) / len(self.classes)


def score_labels(
    actual: ArrayLike,
    predicted: ArrayLike | None,
    labels: Sequence[str] | None = None,
    *,
    probabilities: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    betas: Sequence[float] = (),
) -> Scores:
    """Every metric of several labels a row. The arguments are `LabelPredictions`'."""
    predictions = LabelPredictions(actual, predicted, labels, probabilities=probabilities, betas=betas)
    return predictions.scores(as_weights(weights, predictions.rows))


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
