"""The labels and scores that the plain functions of classes accept, as prepared predictions."""

import numpy as np
from numpy.typing import ArrayLike

from foldwise.aliases import Floats, Mask
from foldwise.errors import InputError
from foldwise.metrics.classes import ClassPredictions, rarer_class
from foldwise.metrics.confusion import Counts
from foldwise.metrics.inputs import (
    as_array,
    as_labels,
    as_numbers,
    as_weights,
    in_order_of,
    listed,
    require_same_length,
)
from foldwise.metrics.labels import EncodedClasses, encode_classes
from foldwise.metrics.multilabel import LabelPredictions, require_same_shape
from foldwise.metrics.per_class import AVERAGES, Area, Average, Measure, OneVersusRest, PerClass, Rate
from foldwise.numerics import total


class Scored(OneVersusRest):
    """Scores that only order the rows, and so need not be probabilities."""

    def __init__(self, members: Mask, scores: Floats, classes: list[str]) -> None:
        super().__init__(classes, scores, ())
        self._members = members

    def members(self, position: int) -> Mask:
        return self._members[:, position]

    def counts(self, weights: Floats) -> Counts:
        """As if no row were flagged: only the support of each class is of use."""
        inside, outside = (
            np.array([total(weights[rows]) for rows in cell.T]) for cell in (self._members, ~self._members)
        )
        return Counts(np.zeros_like(inside), np.zeros_like(inside), inside, outside)


def rate_of(
    rate: Rate,
    actual: ArrayLike,
    predicted: ArrayLike,
    weights: ArrayLike | None,
    positive: object,
    average: Average | None,
    classes: ArrayLike | None,
) -> float:
    predictions = from_labels(actual, predicted, weights, positive, classes)
    per_class = PerClass(predictions, as_weights(weights, predictions.rows))
    return _one_value(per_class, rate, predictions.positive, average)


def area_of(
    area: Area,
    actual: ArrayLike,
    scores: ArrayLike,
    weights: ArrayLike | None,
    positive: object,
    average: Average | None,
    classes: ArrayLike | None,
) -> float:
    per_class, position = from_scores(actual, scores, weights, positive, classes)
    if average == "micro" and not is_matrix(scores):
        # Only one class was scored. Pooled with their own negatives, its scores would mean nothing.
        average = None
    return _one_value(per_class, area, position, average)


def from_labels(
    actual: ArrayLike,
    predicted: ArrayLike,
    weights: ArrayLike | None,
    positive: object,
    classes: ArrayLike | None,
) -> ClassPredictions | LabelPredictions:
    if is_matrix(actual):
        return _with_positive(LabelPredictions(actual, predicted, _label_names(classes)), positive)
    encoded = encode_classes(actual, predicted, classes=classes)
    if classes is None:
        encoded = _with_second_class(encoded, positive)
    position = _positive_position(encoded, positive, weights)
    return ClassPredictions(encoded.actual, None, encoded.names, position, predicted=encoded.predicted)


def from_probabilities(
    actual: ArrayLike,
    probabilities: ArrayLike,
    weights: ArrayLike | None,
    positive: object,
    classes: ArrayLike | None,
) -> ClassPredictions | LabelPredictions:
    if is_matrix(actual):
        labels = LabelPredictions(actual, None, _label_names(classes), probabilities=probabilities)
        return _with_positive(labels, positive)
    columns = as_numbers(probabilities, "probabilities", dimensions=(1, 2))
    encoded, position = _match_columns(actual, columns, classes, positive, weights)
    columns = in_order_of(encoded.names, columns, probabilities)
    if columns.ndim == 1:
        columns = np.column_stack([columns if at == position else 1.0 - columns for at in range(2)])
    return ClassPredictions(encoded.actual, columns, encoded.names, position)


def from_scores(
    actual: ArrayLike,
    scores: ArrayLike,
    weights: ArrayLike | None,
    positive: object,
    classes: ArrayLike | None,
) -> tuple[PerClass, int | None]:
    """The rows ranked for each class, and the position of the positive class if there is one."""
    columns = as_numbers(scores, "scores", dimensions=(1, 2))
    if is_matrix(actual):
        labels = _with_positive(LabelPredictions(actual, actual, _label_names(classes)), positive)
        require_same_shape(labels.actual, columns, "scores")
        columns = in_order_of(labels.columns, columns, scores)
        members, names, position = labels.actual, labels.classes, labels.positive
    else:
        encoded, position = _match_columns(actual, columns, classes, positive, weights)
        columns = in_order_of(encoded.names, columns, scores)
        members, names = encoded.actual[:, None] == np.arange(len(encoded.classes)), encoded.names
        if columns.ndim == 1:
            columns = np.column_stack([columns if at == position else -columns for at in range(2)])
    return PerClass(Scored(members, columns, names), as_weights(weights, len(members))), position


def is_matrix(values: ArrayLike) -> bool:
    """A single column, as a frame or a network gives it, is one label a row."""
    shape = as_array(values, "actual").shape
    return len(shape) == 2 and shape[1] != 1


def _one_value(per_class: PerClass, measure: Measure, position: int | None, average: Average | None) -> float:
    if average is None and position is not None:
        return per_class.of_class(measure, position)
    if average is not None and average not in AVERAGES:
        raise InputError(f"`average` must be one of {listed(AVERAGES)}, not {average!r}.")
    return per_class.averaged(measure, average or "macro")


def _match_columns(
    actual: ArrayLike, columns: Floats, classes: ArrayLike | None, positive: object, weights: ArrayLike | None
) -> tuple[EncodedClasses, int | None]:
    encoded = encode_classes(actual, classes=classes)
    require_same_length(actual=encoded.actual, predicted=columns)
    needed = 2 if columns.ndim == 1 else columns.shape[1]
    if classes is None and needed == 2:
        encoded = _with_second_class(encoded, positive)
    if columns.ndim == 1 and len(encoded.classes) == 1:
        encoded = EncodedClasses([*encoded.classes, f"not {encoded.names[0]}"], encoded.actual, None)
    if len(encoded.classes) != needed:
        given = "one column, which suits two classes" if columns.ndim == 1 else f"{needed} columns"
        raise InputError(
            f"The classes are {listed(encoded.classes)}, but the predictions have {given}. "
            "Give a column for each class, and name them in order with `classes`."
        )
    if columns.ndim == 1 and positive is None and not _is_zero_and_one(encoded):
        raise InputError(
            f"Which of {listed(encoded.classes)} do the predictions score? Name it with `positive`."
        )
    return encoded, _positive_position(encoded, positive, weights)


def _with_second_class(encoded: EncodedClasses, positive: object) -> EncodedClasses:
    """Labels that are all alike still belong to a question with two answers, if the other one is known."""
    if len(encoded.classes) > 1:
        return encoded
    (only,) = encoded.classes
    if positive is not None and positive != only:
        other = positive
    elif only in (-1, 0, 1):
        other = type(only)(only != 1)
    else:
        return encoded
    try:
        classes = [only, other] if only < other else [other, only]
    except TypeError:  # A label of another kind is no class, which `position` will say.
        return encoded
    place = classes.index(only)
    predicted = None if encoded.predicted is None else encoded.predicted + place
    return EncodedClasses(classes, encoded.actual + place, predicted)


def _positive_position(encoded: EncodedClasses, positive: object, weights: ArrayLike | None) -> int | None:
    if positive is not None:
        return encoded.position(positive)
    if _is_zero_and_one(encoded):
        return encoded.position(1)
    return rarer_class(encoded.actual, weights) if len(encoded.classes) == 2 else None


def _is_zero_and_one(encoded: EncodedClasses) -> bool:
    return set(encoded.classes) in ({0, 1}, {-1, 1})


def _label_names(classes: ArrayLike | None) -> list[str] | None:
    return None if classes is None else [str(label) for label in as_labels(classes, "classes").tolist()]


def _with_positive(labels: LabelPredictions, positive: object) -> LabelPredictions:
    if positive is not None:
        if str(positive) not in labels.classes:
            raise InputError(f"The positive label {positive!r} is not among {listed(labels.classes)}.")
        labels.positive = labels.classes.index(str(positive))
    return labels
