"""Typed columns to a matrix of numbers, learning only from the training rows."""

from collections.abc import Callable

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.learners.learner import Rows
from foldwise.table import Column

# Squares of larger numbers overflow in a standard deviation.
LARGEST_NUMBER = 1e150
# Upstream adds 1e-6 to each standard deviation, which would flatten a column of smaller numbers.
_SMALLEST_SCALE = 1e-5

_Encoder = Callable[[Column, Ints], Floats]


class Encoding:
    """Matrices of any table rows, as upstream's estimators build them.

    Categories come first, and columns that do not vary among the training rows are dropped.
    """

    def __init__(self, train: Rows) -> None:
        self._encoders = []
        for at, column in sorted(enumerate(train.features), key=lambda each: not each[1].is_coded):
            encode = (_ordinal_codes if column.is_coded else _imputed_numbers)(column, train.at)
            if np.ptp(encode(column, train.at)) > 0:
                self._encoders.append((at, encode))
        self.columns = len(self._encoders) or 1

    def of(self, rows: Rows) -> Floats:
        encoded = [encode(rows.features[at], rows.at) for at, encode in self._encoders]
        return np.stack(encoded or [np.zeros(len(rows))], axis=1)


def _ordinal_codes(column: Column, train: Ints) -> _Encoder:
    """Ranks among the categories seen in training; blank and unseen ones are -1."""
    seen = np.unique(column.codes[train])
    seen = seen[seen >= 0]

    def encode(column: Column, rows: Ints) -> Floats:
        codes = column.codes[rows]
        before, after = np.searchsorted(seen, codes), np.searchsorted(seen, codes, "right")
        return np.where(after > before, before, -1).astype(np.float64)

    return encode


def _imputed_numbers(column: Column, train: Ints) -> _Encoder:
    largest = np.nanmax(np.abs(column.values[train]), initial=0)
    exponent = 0 if _SMALLEST_SCALE <= largest <= LARGEST_NUMBER else -np.frexp(largest)[1]

    def in_a_workable_unit(column: Column, rows: Ints) -> Floats:
        with np.errstate(over="ignore"):
            values = np.ldexp(column.values[rows], exponent) if exponent else column.values[rows]
        return np.clip(values, -LARGEST_NUMBER, LARGEST_NUMBER)

    known = in_a_workable_unit(column, train)
    present = known[~np.isnan(known)]
    # The mean of equal numbers can round past them, which would make a constant column vary.
    mean = np.clip(present.mean(), present.min(), present.max()) if len(present) else 0.0

    def encode(column: Column, rows: Ints) -> Floats:
        values = in_a_workable_unit(column, rows)
        return np.where(np.isnan(values), mean, values)

    return encode
