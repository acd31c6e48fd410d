"""Whatever a caller passes, as checked arrays. Each refusal quotes what was wrong and where."""

from collections.abc import Sequence, Sized
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from foldwise.aliases import Floats, Mask
from foldwise.errors import InputError
from foldwise.numerics import row_totals, total

# For indexing only, never for counts: it has 32 bits in Pyodide.
Positions = NDArray[np.intp]
Labels = NDArray[Any]

_ROUNDING_PER_CLASS = 0.005
_MOST_ROUNDING = 0.02


def as_array(values: ArrayLike, name: str) -> Labels:
    try:
        return np.asarray(values)
    except ValueError:
        raise InputError(f"The rows of `{name}` differ in length. Give every row the same columns.") from None


def as_numbers(
    values: ArrayLike, name: str, *, dimensions: tuple[int, ...] = (1,), blanks: bool = False
) -> Floats:
    try:
        numbers = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"`{name}` must hold only numbers: {error}.") from None
    numbers = _shaped(numbers, name, dimensions)
    if not np.isfinite(numbers).all():
        refuse_rows(
            np.isnan(numbers) & (not blanks), f"`{name}` is blank", "Fill those rows or leave them out."
        )
        refuse_rows(np.isinf(numbers), f"`{name}` is infinite", "Correct those rows or leave them out.")
    return numbers


def as_labels(values: ArrayLike, name: str) -> Labels:
    labels = as_array(values, name)
    if labels.dtype.kind == "U" and not isinstance(values, np.ndarray):
        labels = np.asarray(values, dtype=object)  # numpy would turn a NaN among texts into "nan".
    labels = _shaped(labels, name, (1,))
    refuse_rows(_blank(labels), f"`{name}` is blank", "Fill those rows or leave them out.")
    return np.array(labels.tolist()) if labels.dtype.kind in "OT" else labels


def column_names(values: object) -> list[str] | None:
    """Read the names of a frame's columns. The numbers that pandas gives to unnamed ones are not names."""
    names = list(getattr(values, "columns", ()))
    return None if names == list(range(len(names))) else [str(name) for name in names]


def in_order_of(classes: Sequence[str] | None, matrix: Labels, given: object) -> Labels:
    """Match the columns of `matrix` to the classes by name, if the frame it came from names them all."""
    names = column_names(given)
    if classes is None or names is None or matrix.ndim != 2 or sorted(names) != sorted(set(classes)):
        return matrix
    position_of = {name: position for position, name in enumerate(names)}
    return matrix[:, [position_of[name] for name in classes]]


def as_codes(values: ArrayLike, name: str) -> Positions:
    """Number the labels from 0 in sorted order."""
    return np.unique(as_labels(values, name), return_inverse=True)[1]


def as_weights(weights: ArrayLike | None, rows: int) -> Floats:
    if weights is None:
        return np.ones(rows)
    numbers = as_numbers(weights, "weights")
    require_same_length(actual=range(rows), weights=numbers)
    refuse_rows(numbers < 0, "`weights` is negative", "A weight must be 0 or more.")
    if not numbers.any():
        raise InputError("Every weight is 0, so there is nothing to score.")
    return numbers


def as_repeats(weights: ArrayLike | None, rows: int) -> Floats:
    """Check weights for metrics that count pairs of rows, where only whole copies have a meaning."""
    repeats = as_weights(weights, rows)
    remedy = "For clusters, a weight is the number of rows that a row stands for."
    refuse_rows(repeats != np.floor(repeats), "`weights` is not a whole number", remedy)
    return repeats


def require_probabilities(probabilities: Floats, *, exclusive: bool = True) -> None:
    """Refuse values outside 0 to 1, and exclusive classes that miss 1 by more than a sheet's rounding."""
    refuse_rows(
        (probabilities < 0) | (probabilities > 1),
        "A probability lies outside 0 to 1",
        "Divide percentages by 100, and turn raw scores into probabilities.",
    )
    if exclusive and (off := misses_one(probabilities)).any():
        first_sum = total(probabilities[off][0])
        refuse_rows(off, "The probabilities do not sum to 1", f"The first such row sums to {first_sum:.6g}.")


def misses_one(probabilities: Floats) -> Mask:
    allowed = min(_ROUNDING_PER_CLASS * probabilities.shape[1], _MOST_ROUNDING) + 1e-9
    return np.abs(row_totals(probabilities) - 1) > allowed


def require_same_length(**arrays: Sized | None) -> None:
    (first, expected), *others = ((name, len(array)) for name, array in arrays.items() if array is not None)
    for name, length in others:
        if length != expected:
            raise InputError(
                f"`{first}` has {expected:,} rows but `{name}` has {length:,}. They must match row by row."
            )


def require_whole(value: int, name: str, *, least: int) -> None:
    if not isinstance(value, int | np.integer) or value < least:
        raise InputError(f"`{name}` must be a whole number of {least} or more, not {value!r}.")


def require_beta(beta: float) -> None:
    if not 0.001 <= beta <= 1_000:
        raise InputError(f"`beta` must be from 0.001 to 1,000, not {beta!r}. Above 1 favours recall.")


def refuse_rows(wrong: Mask, problem: str, remedy: str) -> None:
    if wrong.any():
        rows = np.flatnonzero(wrong.reshape(len(wrong), -1).any(axis=1)).tolist()
        noun = "row" if len(rows) == 1 else "rows"
        raise InputError(f"{problem} in {noun} {listed(rows)} (counting from 0). {remedy}")


def listed(items: Sequence[object], most: int = 5) -> str:
    """Quote the first few items: 'a', 'b' and 3 more."""
    shown = [repr(item) for item in items[:most]]
    if len(items) > most:
        shown.append(f"{len(items) - most:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def _shaped(array: Labels, name: str, dimensions: tuple[int, ...]) -> Labels:
    if 1 in dimensions and array.shape[1:] == (1,):
        array = array[:, 0]
    if array.ndim not in dimensions:
        shapes = " or ".join({1: "one value a row", 2: "a matrix"}[count] for count in dimensions)
        raise InputError(f"`{name}` must be {shapes}, but has the shape {array.shape}.")
    if array.size == 0:
        raise InputError(f"`{name}` is empty, so there is nothing to score.")
    return array


def _blank(labels: Labels) -> Mask:
    if labels.dtype.kind in "fMm":
        return np.asarray(np.isnan(labels))
    if labels.dtype.kind == "U":
        return np.asarray(labels == "")
    if labels.dtype.kind in "OT":
        return np.fromiter(map(_is_blank, labels.tolist()), dtype=bool, count=len(labels))
    return np.zeros(len(labels), dtype=bool)


def _is_blank(label: object) -> bool:
    try:
        return bool(label is None or label != label or label == "")
    except TypeError:  # pandas.NA has no truth value.
        return True
