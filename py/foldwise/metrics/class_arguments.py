"""Readers of what users pass to the metrics of classes. A reader's docstring ends those of its metrics."""

import numpy as np
from numpy.typing import ArrayLike

from foldwise.aliases import Floats, Mask
from foldwise.errors import InputError
from foldwise.metrics.classes import OneClassEach, rarer_class
from foldwise.metrics.confusion import Counts, count_classes, weighted_pairs
from foldwise.metrics.inputs import (
    as_array,
    as_labels,
    as_numbers,
    as_weights,
    in_order_of,
    listed,
    require_beta,
    require_same_length,
)
from foldwise.metrics.labels import EncodedClasses, encode_classes, same_labels
from foldwise.metrics.multilabel import SeveralLabels, require_same_shape
from foldwise.metrics.per_class import AVERAGES, Average, OneVersusRest, PerClass, Which
from foldwise.numerics import total

Answers = Counts | tuple[SeveralLabels, Floats]
"""What is right and wrong: the counts of exclusive classes, or else labels with their rows' weights."""


class _OnlyRanked(OneVersusRest):
    """Scores that only order the rows, and so need not be probabilities."""

    def __init__(self, members: Mask, scores: Floats, classes: list[str]) -> None:
        super().__init__(classes, scores, ())
        self._members = members

    def members(self, position: int) -> Mask:
        return self._members[:, position]

    def counts(self, weights: Floats) -> Counts:
        """Count as if no row were flagged, since only the support of each class is of use."""
        inside, outside = (
            np.array([total(weights[rows]) for rows in cell.T]) for cell in (self._members, ~self._members)
        )
        return Counts(np.zeros_like(inside), np.zeros_like(inside), inside, outside)


def read_answers(
    actual: ArrayLike, predicted: ArrayLike, *, weights: ArrayLike | None = None
) -> tuple[Answers]:
    """`actual` and `predicted` hold a label for each row, or for several labels a row, 0 or 1 for each."""
    if _is_matrix(actual):
        labels = SeveralLabels(actual, predicted)
        return ((labels, as_weights(weights, labels.rows)),)
    if weights is not None:
        return read_counts(actual, predicted, weights=weights)
    # Pooled as if of one class, so that the labels need no sort.
    same = same_labels(actual, predicted)
    right = np.array([np.count_nonzero(same)], np.float64)
    return (Counts(right, len(same) - right, len(same) - right, np.zeros(1)),)


def read_counts(
    actual: ArrayLike, predicted: ArrayLike, *, weights: ArrayLike | None = None
) -> tuple[Counts]:
    return (count_classes(*weighted_pairs(encode_classes(actual, predicted), weights)),)


def read_all_classes(
    actual: ArrayLike, predicted: ArrayLike, *, weights: ArrayLike | None = None
) -> tuple[PerClass]:
    return read_labels(actual, predicted, weights=weights)[:1]


def read_labels(
    actual: ArrayLike,
    predicted: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    positive: object = None,
    average: Average | None = None,
    classes: ArrayLike | None = None,
) -> tuple[PerClass, Which]:
    """`actual` and `predicted` hold a label for each row, or for several labels a row, 0 or 1 for each.

    - `positive` is the class to score against the rest. Of 0 and 1, −1 and 1, or booleans, it is by default
      1 or True even where that is the commoner, as in scikit-learn and unlike `score` and `evaluate`. Of any
      other two it is the rarer.
    - `average` is "micro", "macro" or "weighted". Without it the answer is the positive class's value if
      there is one, and otherwise the macro average. Averages leave out the classes that have no value.
    - `classes` lists every class. By default: the labels that occur, sorted.
    """
    rows: OneClassEach | SeveralLabels
    if _is_matrix(actual):
        rows = _with_positive(SeveralLabels(actual, predicted, _label_names(classes)), positive)
    else:
        encoded = encode_classes(actual, predicted, classes=classes)
        if classes is None:
            encoded = _with_second_class(encoded, positive)
        position = _positive_position(encoded, positive, weights)
        rows = OneClassEach(encoded.actual, None, encoded.names, position, predicted=encoded.predicted)
    return PerClass(rows, as_weights(weights, rows.rows)), _which(rows.positive, average)


def read_beta(
    actual: ArrayLike,
    predicted: ArrayLike,
    *,
    beta: float,
    weights: ArrayLike | None = None,
    positive: object = None,
    average: Average | None = None,
    classes: ArrayLike | None = None,
) -> tuple[PerClass, Which, float]:
    """The other arguments are those of `f1`."""
    require_beta(beta)
    per_class, which = read_labels(
        actual, predicted, weights=weights, positive=positive, average=average, classes=classes
    )
    return per_class, which, beta


def read_scores(
    actual: ArrayLike,
    scores: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    positive: object = None,
    average: Average | None = None,
    classes: ArrayLike | None = None,
) -> tuple[PerClass, Which]:
    """`scores` has a column for each of `classes`, matched by name if a frame names them all. A single
    column scores `positive`, which may be left out where it is 1 or True. The rest is as for `f1`.
    """
    columns = as_numbers(scores, "scores", dimensions=(1, 2))
    if _is_matrix(actual):
        labels = _with_positive(SeveralLabels(actual, actual, _label_names(classes)), positive)
        require_same_shape(labels.actual, columns, "scores")
        columns = in_order_of(labels.columns, columns, scores)
        members, names, position = labels.actual, labels.classes, labels.positive
    else:
        encoded, position = _match_columns(actual, columns, classes, positive, weights)
        columns = in_order_of(encoded.names, columns, scores)
        members, names = encoded.actual[:, None] == np.arange(len(encoded.classes)), encoded.names
        if columns.ndim == 1:
            columns = np.column_stack([columns if at == position else -columns for at in range(2)])
    if average == "micro" and not _is_matrix(scores):
        # Only one class was scored. Pooled with their own negatives, its scores would mean nothing.
        average = None
    per_class = PerClass(_OnlyRanked(members, columns, names), as_weights(weights, len(members)))
    return per_class, _which(position, average)


def read_probabilities(
    actual: ArrayLike,
    probabilities: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    positive: object = None,
    classes: ArrayLike | None = None,
) -> tuple[OneClassEach | SeveralLabels, Floats]:
    """`probabilities` has a column for each of `classes`, matched by name if a frame names them all. A single
    column is that of `positive`, which may be left out where it is 1 or True.
    """
    if _is_matrix(actual):
        labels = SeveralLabels(actual, None, _label_names(classes), probabilities=probabilities)
        return _with_positive(labels, positive), as_weights(weights, labels.rows)
    columns = as_numbers(probabilities, "probabilities", dimensions=(1, 2))
    encoded, position = _match_columns(actual, columns, classes, positive, weights)
    columns = in_order_of(encoded.names, columns, probabilities)
    if columns.ndim == 1:
        columns = np.column_stack([columns if at == position else 1.0 - columns for at in range(2)])
    return OneClassEach(encoded.actual, columns, encoded.names, position), as_weights(weights, len(columns))


def _is_matrix(values: ArrayLike) -> bool:
    """Tell several columns from a single one, which a frame or a network also gives as a matrix."""
    shape = as_array(values, "actual").shape
    return len(shape) == 2 and shape[1] != 1


def _which(position: int | None, average: Average | None) -> Which:
    if average is None:
        return "macro" if position is None else position
    if average not in AVERAGES:
        raise InputError(f"`average` must be one of {listed(AVERAGES)}, not {average!r}.")
    return average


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
    """Add the other answer, if it is known, to labels that are all alike."""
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


def _with_positive(labels: SeveralLabels, positive: object) -> SeveralLabels:
    if positive is not None:
        if str(positive) not in labels.classes:
            raise InputError(f"The positive label {positive!r} is not among {listed(labels.classes)}.")
        labels.positive = labels.classes.index(str(positive))
    return labels
