"""Typed columns to a matrix of numbers, learning only from the training rows."""

from collections.abc import Sequence

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.table import Column

# Squares of larger numbers overflow in a standard deviation.
LARGEST_NUMBER = 1e150
# Upstream adds 1e-6 to each standard deviation, which would flatten a column of smaller numbers.
_SMALLEST_SCALE = 1e-5


def encode(columns: Sequence[Column], train: Ints, test: Ints) -> tuple[Floats, Floats]:
    """Training and test matrices as upstream's estimators build them.

    Categories come first, and columns that do not vary among the training rows are dropped.
    """
    rows, known = np.concatenate([train, test]), len(train)
    encoded = [_ordinal_codes(column, rows, known) for column in columns if column.is_coded]
    encoded += [_imputed_numbers(column, rows, known) for column in columns if not column.is_coded]
    varying = [values for values in encoded if np.ptp(values[:known]) > 0]
    matrix = np.stack(varying or [np.zeros(len(rows))], axis=1)
    return matrix[:known], matrix[known:]


def _ordinal_codes(column: Column, rows: Ints, known: int) -> Floats:
    """Ranks among the categories seen in training; blank and unseen ones are -1."""
    codes = column.codes[rows]
    seen = np.unique(codes[:known])
    seen = seen[seen >= 0]
    return np.where(np.isin(codes, seen), np.searchsorted(seen, codes), -1).astype(np.float64)


def _imputed_numbers(column: Column, rows: Ints, known: int) -> Floats:
    values = _in_a_workable_unit(column.values[rows], known)
    present = values[:known][~np.isnan(values[:known])]
    # The mean of equal numbers can round past them, which would make a constant column vary.
    mean = np.clip(present.mean(), present.min(), present.max()) if len(present) else 0.0
    return np.where(np.isnan(values), mean, values)


def _in_a_workable_unit(values: Floats, known: int) -> Floats:
    largest = np.nanmax(np.abs(values[:known]), initial=0)
    if not _SMALLEST_SCALE <= largest <= LARGEST_NUMBER:
        with np.errstate(over="ignore"):
            values = np.ldexp(values, -np.frexp(largest)[1])
    return np.clip(values, -LARGEST_NUMBER, LARGEST_NUMBER)
