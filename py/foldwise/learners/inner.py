"""Splits inside a fold's training rows, on which models tune, calibrate and are weighed.

They follow the outer regime, since a model tuned on random rows would trust what only holds within a group
or a week. Which rows are held out at all does not depend on the number of splits.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from foldwise.aliases import Floats, Ints, Mask
from foldwise.learners.learner import Fold
from foldwise.splits import SEED


class InnerSplit(NamedTuple):
    """Positions among the fold's training rows."""

    fit: Ints
    held: Ints


def inner_splits(fold: Fold, count: int) -> list[InnerSplit]:
    """Up to `count` splits, of which no two hold out the same row. A single row has none."""
    if len(fold.train) < 2:
        return []
    if fold.times is not None and np.ptp(times := fold.times[fold.train]) > 0:
        return _windows(times, count)
    if fold.groups is not None and np.ptp(groups := fold.groups[fold.train]) > 0:
        parts = _deal_groups(groups, count)
    elif fold.copies is not None and np.ptp(copies := fold.copies[fold.train]) > 0:
        _, firsts, kinds = np.unique(copies, return_index=True, return_inverse=True)
        parts = _deal_rows(fold.labels[firsts], count)[kinds]
    else:
        parts = _deal_rows(fold.labels, count)
    return [_split(parts != part, parts == part) for part in np.unique(parts)]


def _deal_rows(labels: Floats | Ints, count: int) -> Ints:
    """In the order of their labels, so that every part has the same mix."""
    shuffled = np.random.RandomState(SEED).permutation(len(labels))
    parts = np.empty(len(labels), np.int64)
    parts[shuffled[np.argsort(labels[shuffled], kind="stable")]] = np.arange(len(labels)) % count
    return parts


def _deal_groups(groups: Ints, count: int) -> Ints:
    """In the order of their sizes, so that the parts are about equally large."""
    _, of_row, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    parts: Ints = _deal_rows(sizes.astype(np.int64), count)[of_row]
    return parts


def _windows(times: Floats, count: int) -> list[InnerSplit]:
    """The later half of the rows, each window predicted from all that came before it."""
    ordered = np.sort(times)
    starts = ordered[(count + np.arange(count, dtype=np.int64)) * len(times) // (2 * count)]
    starts = np.unique(np.maximum(starts, ordered[ordered > ordered[0]][0]))
    return [
        _split(times < start, (times >= start) & (times < stop))
        for start, stop in pairwise([*starts, np.inf])
    ]


def _split(fit: Mask, held: Mask) -> InnerSplit:
    return InnerSplit(np.flatnonzero(fit).astype(np.int64), np.flatnonzero(held).astype(np.int64))
