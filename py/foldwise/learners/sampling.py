"""The rows and columns that a model takes of a fold too large for it. Every host takes the same."""

from dataclasses import replace

import numpy as np

from foldwise.aliases import Ints
from foldwise.learners.learner import Fold
from foldwise.numerics import dot, mean
from foldwise.splits import SEED
from foldwise.table import Column

_BINS = 8


def sampled(fold: Fold, rows: int, columns: int) -> Fold:
    if len(fold.features) > columns:
        fold = replace(fold, features=[fold.features[at] for at in most_related_columns(fold, columns)])
    if len(fold.train) <= rows:
        return fold
    if fold.times is None:
        return fold.trained_on(np.sort(_stratified_order(fold)[:rows]))
    return fold.trained_on(np.sort(np.argsort(fold.times[fold.train], kind="stable")[-rows:]))


def thinned(fold: Fold, rows: Ints, most: int, random: np.random.RandomState) -> Ints:
    """At most `most` of these positions among the training rows, evenly over their times or labels."""
    if len(rows) <= most:
        return rows
    shuffled = rows[random.permutation(len(rows))]
    keys = fold.labels[shuffled] if fold.times is None else fold.times[fold.train[shuffled]]
    places = (2 * np.arange(most, dtype=np.int64) + 1) * len(rows) // (2 * most)
    return np.sort(shuffled[np.argsort(keys, kind="stable")[places]])


def evenly_spaced(rows: Ints, count: int) -> Ints:
    """Not the first ones, since a sorted table's first rows may all be of one class."""
    count = min(count, len(rows))
    return rows[np.arange(count, dtype=np.int64) * len(rows) // count]


def most_related_columns(fold: Fold, count: int) -> list[int]:
    """The positions of the columns that tell most about the training labels, each by itself, and texts."""
    if count >= len(fold.features):
        return list(range(len(fold.features)))
    scores = np.array(
        [
            np.inf if each.type == "text" else _relatedness(_bins(each, fold.train), fold)
            for each in fold.features
        ]
    )
    return sorted(np.argsort(-scores, kind="stable")[:count].tolist())


def _stratified_order(fold: Fold) -> Ints:
    """A seeded order whose every beginning holds the classes in proportion, the rarest too."""
    rows = len(fold.train)
    shuffled = np.random.RandomState(SEED).permutation(rows)
    strata = fold.labels[shuffled] if fold.classes else np.zeros(rows)
    place = np.empty(rows)
    for stratum in np.unique(strata):
        inside = np.flatnonzero(strata == stratum)
        place[inside] = np.arange(len(inside)) / len(inside)
    return shuffled[np.argsort(place, kind="stable")].astype(np.int64)


def _bins(column: Column, rows: Ints) -> Ints:
    if column.is_coded:
        return np.unique(column.codes[rows], return_inverse=True)[1].astype(np.int64)
    values = column.values[rows]
    edges = np.sort(values)[np.arange(1, _BINS, dtype=np.int64) * len(values) // _BINS]
    # Searching from both sides gives a value that many rows share, such as 0 or a blank, its own bin.
    return (np.searchsorted(edges, values) + np.searchsorted(edges, values, "right")).astype(np.int64)


def _relatedness(bins: Ints, fold: Fold) -> float:
    """The labels' variation between bins, less what that many bins would show by chance."""
    sizes = np.bincount(bins.astype(np.intp)).astype(np.float64)
    free = np.count_nonzero(sizes) - 1
    if fold.classes:
        cells, counts = np.unique(bins * fold.classes + fold.labels.astype(np.int64), return_counts=True)
        of_class = np.bincount(fold.labels.astype(np.intp))
        expected = sizes[cells // fold.classes] * of_class[cells % fold.classes] / len(bins)
        chi_square = dot(counts / expected, counts.astype(np.float64)) - len(bins)
        return float(chi_square - free * (np.count_nonzero(of_class) - 1))
    centred = fold.labels.astype(np.float64) - mean(fold.labels)
    sums = np.bincount(bins.astype(np.intp), centred).astype(np.float64)
    return float(dot(sums / np.maximum(sizes, 1), sums) - free * mean(centred * centred))
