"""Calendar months as whole numbers. Days and months are both counted from the start of 1970."""

import numpy as np
from numpy.typing import ArrayLike

from foldwise.aliases import Ints


def month_of(days: ArrayLike) -> Ints:
    """The month in which each of these whole days falls."""
    return np.asarray(days).astype(np.int64).astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)


def first_day_of(months: ArrayLike) -> Ints:
    return (
        np.asarray(months).astype(np.int64).astype("datetime64[M]").astype("datetime64[D]").astype(np.int64)
    )


def weekday_of(days: ArrayLike) -> Ints:
    """Monday is 0."""
    return (np.asarray(days).astype(np.int64) + 3) % 7
