"""The whole panel for predictions of one class a row."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from foldwise.aliases import Floats, Mask
from foldwise.errors import InputError
from foldwise.metrics import confusion
from foldwise.metrics.curves import curves_json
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
from foldwise.metrics.per_class import RATES, RECALL, SHARES, OneVersusRest, PerClass, Rate
from foldwise.metrics.report import Confusion, Details
from foldwise.metrics.scores import CALL_COST, Scores, json_count
from foldwise.numerics import log, mean, row_totals, total

# Log loss is infinite at a probability of 0. This is scikit-learn's floor, and costs a row 36.04.
LEAST_PROBABILITY = float(np.finfo(np.float64).eps)
MOST_CLASSES_WITH_CURVES = 20
MOST_CLASSES_IN_MATRIX = 1_000


class ClassPredictions(OneVersusRest):
    """`actual` and `predicted` are positions in `classes`, which also names the columns of `probabilities`.

    Without `predicted`, a row's prediction is its most probable class, and the first of them in a tie.
    Of two classes, `positive` is by default the rarer. `betas` adds F-scores beyond F0.5, F1 and F2.
    """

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

    @property
    def cost(self) -> int:
        ranks_each_class = self.probabilities is not None and len(self.classes) > 2
        return (self.rows + CALL_COST) * (len(self.classes) if ranks_each_class else 1)

    def members(self, position: int) -> Mask:
        return np.equal(self.actual, position)

    def counts(self, weights: Floats) -> confusion.Counts:
        return confusion.count_classes(self.actual, self.predicted, len(self.classes), weights)

    @cached_property
    def _losses(self) -> dict[str, Floats]:
        if self.probabilities is None:
            return {}
        return {"log_loss": self.row_log_losses(), "brier": self.row_briers()}

    def row_log_losses(self) -> Floats:
        assert self.probabilities is not None
        return log_losses(self.probabilities[np.arange(self.rows), self.actual])

    def row_briers(self) -> Floats:
        """Halved for two classes, which makes it (p − y)²."""
        assert self.probabilities is not None
        errors = self.probabilities.copy()
        errors[np.arange(self.rows), self.actual] -= 1.0
        return row_totals(np.square(errors, out=errors)) / (2 if len(self.classes) == 2 else 1)

    def scores(self, weights: Floats) -> Scores:
        scores, per_class = Scores(), PerClass(self, weights)
        scores.add("accuracy", confusion.share_right, per_class.counts)
        per_class.add_average(scores, "balanced_accuracy", RECALL, "macro")
        self._add_plain_names(scores, per_class)
        scores.add("mcc", confusion.matthews, per_class.counts)
        scores.add("kappa", confusion.cohen, per_class.counts)
        for name, losses in self._losses.items():
            scores.add(name, mean, losses, weights)
        scores.note("log_loss", self._floored_note)
        scores.add("hamming_loss", confusion.share_wrong, per_class.counts)
        scores.trials.update(dict.fromkeys(["accuracy", "hamming_loss"], total(per_class.counts.support)))
        # Two classes rank the rows in opposite orders, so averaging their areas would add nothing.
        averaged = {
            name: measure
            for name, measure in self.measures.items()
            if len(self.classes) > 2 or isinstance(measure, Rate)
        }
        per_class.add_averages(scores, averaged)
        return scores

    def details(self, weights: Floats) -> Details:
        """The confusion matrix, the table of classes and the curves."""
        per_class = PerClass(self, weights)
        return {
            "classes": self.classes,
            "positive": None if self.positive is None else self.classes[self.positive],
            "average": "macro" if self.positive is None else None,
            "confusion": self._confusion_json(per_class),
            "per_class": per_class.to_json(),
            "curves": {self.classes[at]: curves_json(per_class, at) for at in self._curved(per_class)},
        }

    def _add_plain_names(self, scores: Scores, per_class: PerClass) -> None:
        """`precision` and its kin are the positive class's where there is one, else the macro average."""
        for name, measure in self.measures.items():
            if self.positive is None:
                per_class.add_average(scores, name, measure, "macro")
                continue
            scores.add(name, per_class.of_class, measure, self.positive)
            if name in SHARES:
                scores.trials[name] = float(RATES[name].fraction(per_class.counts)[1][self.positive])

    def _confusion_json(self, per_class: PerClass) -> Confusion | None:
        if len(self.classes) > MOST_CLASSES_IN_MATRIX:
            return None
        matrix = confusion.count_pairs(self.actual, self.predicted, len(self.classes), per_class.weights)
        reported: Confusion = {
            "rows": "actual",
            "columns": "predicted",
            "labels": self.classes,
            "matrix": [list(map(json_count, row)) for row in matrix.tolist()],
        }
        if self.positive is not None:
            for cell in ("tp", "fp", "fn", "tn"):
                reported[cell] = json_count(getattr(per_class.counts, cell)[self.positive])
        return reported

    def _curved(self, per_class: PerClass) -> list[int]:
        if self.probabilities is None:
            return []
        return commonest(per_class.counts.support) if self.positive is None else [self.positive]

    @cached_property
    def _floored_note(self) -> str | None:
        floored = self._losses and self._losses["log_loss"].max() == log_losses(np.zeros(1))[0]
        return "counts a probability of 0 for the actual class as 2.2e-16" if floored else None


def score_classes(
    actual: ArrayLike,
    probabilities: ArrayLike | None,
    classes: Sequence[str],
    positive: int | None = None,
    *,
    predicted: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    betas: Sequence[float] = (),
) -> Scores:
    """Every metric of classes, from one sort and one count. The arguments are `ClassPredictions`'."""
    predictions = ClassPredictions(actual, probabilities, classes, positive, predicted=predicted, betas=betas)
    if positive is None and len(classes) == 2:
        predictions.positive = rarer_class(predictions.actual, weights)
    return predictions.scores(as_weights(weights, predictions.rows))


def rarer_class(actual: Positions, weights: ArrayLike | None = None) -> int:
    """Of classes 0 and 1, the one with fewer rows, or less weight. A tie, or an absent class, gives 1."""
    zeros, ones = np.bincount(actual, None if weights is None else as_weights(weights, len(actual)), 2)
    return 0 if 0 < zeros < ones else 1


def commonest(support: Floats) -> list[int]:
    """The classes that get curves, in their own order."""
    by_size = np.argsort(-support, kind="stable")[:MOST_CLASSES_WITH_CURVES]
    return sorted(by_size[support[by_size] > 0].tolist())


def log_losses(given_to_actual: Floats) -> Floats:
    return -log(np.maximum(given_to_actual, LEAST_PROBABILITY))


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
