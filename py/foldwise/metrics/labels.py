"""Class labels as positions in one list of classes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from foldwise.aliases import Mask
from foldwise.errors import InputError
from foldwise.metrics.inputs import Labels, Positions, as_labels, listed, require_same_length


@dataclass(frozen=True, eq=False)
class EncodedClasses:
    classes: list[Any]
    actual: Positions
    predicted: Positions | None

    @property
    def names(self) -> list[str]:
        return [str(label) for label in self.classes]

    def position(self, label: object) -> int:
        if label not in self.classes:
            raise InputError(
                f"The positive class {label!r} is not among the classes, {listed(self.classes)}."
            )
        return self.classes.index(label)


def encode_classes(
    actual: ArrayLike, predicted: ArrayLike | None = None, *, classes: ArrayLike | None = None
) -> EncodedClasses:
    """Number the labels by their place in `classes`, which by default are those that occur, sorted."""
    given = {"actual": as_labels(actual, "actual")}
    if predicted is not None:
        given["predicted"] = as_labels(predicted, "predicted")
    require_same_length(**given)
    if classes is None:
        _require_one_kind(given)
        known = np.unique(np.concatenate([_distinct(labels) for labels in given.values()]))
        _require_discrete(known)
    else:
        known = as_labels(classes, "classes")
        _require_one_kind(given | {"classes": known})
        if len(np.unique(known)) < len(known):
            raise InputError(f"`classes` names a class twice: {listed(known.tolist(), 10)}.")
    codes = {name: _positions(labels, known, name) for name, labels in given.items()}
    return EncodedClasses(known.tolist(), codes["actual"], codes.get("predicted"))


def same_labels(actual: ArrayLike, predicted: ArrayLike) -> Mask:
    """Mark the rows that are right, with the checks of `encode_classes` but without sorting the labels."""
    given = {"actual": as_labels(actual, "actual"), "predicted": as_labels(predicted, "predicted")}
    require_same_length(**given)
    _require_one_kind(given)
    for labels in given.values():
        _require_discrete(labels)
    return np.asarray(given["actual"] == given["predicted"])


def _are_codes(labels: Labels, classes: int) -> bool:
    """Whether the labels are small whole numbers, as most are, which need no sort and no search."""
    return labels.dtype.kind in "biu" and bool(labels.min() >= 0 and labels.max() < classes)


def _distinct(labels: Labels) -> Labels:
    if _are_codes(labels, len(labels)):
        return np.flatnonzero(np.bincount(labels.astype(np.intp, copy=False))).astype(labels.dtype)
    return np.unique(labels)


def _positions(labels: Labels, classes: Labels, name: str) -> Positions:
    if _are_codes(labels, len(classes)) and np.array_equal(classes, np.arange(len(classes))):
        return labels.astype(np.intp, copy=False)
    order = np.argsort(classes, kind="stable")
    positions = order[np.searchsorted(classes[order][:-1], labels)]
    if (unknown := classes[positions] != labels).any():
        raise InputError(
            f"`{name}` holds {listed(np.unique(labels[unknown]).tolist())}, but the classes are "
            f"{listed(classes.tolist())}. Correct the labels, or add them to `classes`."
        )
    return positions


def _require_one_kind(given: dict[str, Labels]) -> None:
    if len({"number" if each.dtype.kind in "biuf" else each.dtype.kind for each in given.values()}) > 1:
        examples = ", ".join(f"`{name}` has {labels.item(0)!r}" for name, labels in given.items())
        raise InputError(f"The labels are of different kinds ({examples}). Write them all the same way.")


def _require_discrete(labels: Labels) -> None:
    if labels.dtype.kind == "f" and (fractional := np.unique(labels[labels != np.floor(labels)])).size:
        raise InputError(
            f"The labels include {listed(fractional.tolist(), 3)}, which look like scores, not classes. "
            "Apply a threshold first, or list them in `classes`."
        )
