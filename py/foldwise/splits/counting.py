"""Counting and numbering that give the same 64-bit answers where the default integer has 32 bits."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foldwise.aliases import Ints, Mask


def tally(codes: NDArray[np.integer[Any]], size: int = 0) -> Ints:
    """How often each code from 0 occurs."""
    return np.bincount(codes.astype(np.intp, copy=False), minlength=size).astype(np.int64, copy=False)


def positions(mask: Mask) -> Ints:
    return np.flatnonzero(mask).astype(np.int64, copy=False)


def stable_order(codes: Ints) -> Ints:
    """The positions that sort non-negative codes, with ties left in order."""
    # numpy sorts 8-bit and 16-bit keys by radix, several times faster than wider ones.
    narrow = codes.astype(np.min_scalar_type(int(codes.max(initial=0))))
    return np.argsort(narrow, kind="stable").astype(np.int64, copy=False)


def number_by_value(values: NDArray[Any]) -> Ints:
    """Codes from 0 without holes that are in the order of the values. NaN comes last."""
    # Small whole numbers can be counted, which is several times quicker than sorting them.
    if values.dtype.kind in "iuf" and len(values) and 0 <= values.min() <= values.max() < 4 * len(values):
        whole = values.astype(np.intp, copy=False)
        if whole is values or (whole == values).all():
            present = tally(whole) > 0
            codes: Ints = whole if present.all() else (np.cumsum(present) - 1)[whole]
            return codes.astype(np.int64, copy=False)
    return np.unique(values, return_inverse=True)[1].astype(np.int64, copy=False)


def number_by_combination(columns: Iterable[Ints]) -> Ints:
    """A number from 0 for each row, equal where the rows agree in every column of codes."""
    combined, *others = columns
    for codes in others:
        combined = number_by_value(combined * (codes.max() + 1) + codes)
    return combined


def number_by_appearance(values: NDArray[Any]) -> Ints:
    """Codes from 0 in the order in which values first occur, so that renaming a value changes nothing."""
    codes = number_by_value(values)
    first = np.full(int(codes.max(initial=-1)) + 1, len(codes), np.int64)
    np.minimum.at(first, codes, np.arange(len(codes), dtype=np.int64))
    rank = np.empty(len(first), np.int64)
    rank[np.argsort(first, kind="stable")] = np.arange(len(first))
    return rank[codes]


def is_constant_within(keys: Ints, values: NDArray[Any]) -> bool:
    """Whether rows with the same key always have the same value."""
    one_of_each = np.empty(int(keys.max(initial=-1)) + 1, values.dtype)
    one_of_each[keys] = values
    return bool((one_of_each[keys] == values).all())
