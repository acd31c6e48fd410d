"""Extremely randomised trees (Geurts, Ernst and Wehenkel, 2006), grown a level at a time, many at once."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from foldwise.aliases import Floats, Ints, Mask
from foldwise.learners.objectives import Objective
from foldwise.learners.trees.binning import BinnedRows, Bins, Index
from foldwise.steps import Steps

SHRINKAGES = np.array([0.0, 10.0])
"""A forest is read once for each. A child's step away from a parent of n rows counts n / (n + shrinkage)."""

_MOST_LEVELS = 32
_FEATURE_SHARE = 0.5
_FEWEST_FEATURES, _MOST_FEATURES = 2, 12
_MOST_MISSES = 2
_COUNT_BITS = 22
"""Enough to count a sample's rows."""
_LEVELS_BETWEEN_SIEVES = 4


@dataclass(frozen=True)
class Forest:
    """The nodes of all trees, the roots first. A leaf is its own child."""

    trees: int
    features: Index
    cuts: Bins
    """The highest bin that goes left."""
    children: Index
    """Those of node n are at 2n and 2n + 1."""
    means: Floats
    """(shrinkages, outputs, nodes)"""

    @property
    def size(self) -> int:
        return sum(part.nbytes for part in (self.features, self.cuts, self.children, self.means))

    def sums(self, bins: Bins) -> Floats:
        """Of the trees' means: (shrinkages, outputs, rows)."""
        cells, count = bins.ravel(), bins.shape[1]
        reached = np.repeat(np.arange(self.trees), count)
        moving = np.arange(len(reached))
        while len(moving):
            nodes, places = reached[moving], moving % count
            for _ in range(_LEVELS_BETWEEN_SIEVES):
                right = cells[self.features[nodes] * count + places] > self.cuts[nodes]
                nodes = self.children[2 * nodes + right]
            reached[moving] = nodes
            moving = _where(self.children[2 * nodes] != nodes, moving)
        sums = np.zeros((*self.means.shape[:2], count))
        for leaves in reached.reshape(self.trees, count):
            sums += self.means.take(leaves, axis=2)
        return sums


class _Nodes:
    """The rows of one level's nodes, end to end, and within a node in the order of their labels."""

    def __init__(self, rows: Index, sizes: Index) -> None:
        self.rows, self.sizes = rows, sizes
        self.starts = sizes.cumsum() - sizes

    def spread(self, values: np.ndarray) -> np.ndarray:
        """From one value for each node to one for each row. Pyodide repeats whole rows far faster."""
        return values.T.repeat(self.sizes, axis=0).T

    def only(self, kept: Mask) -> "_Nodes":
        return _Nodes(_where(self.spread(kept), self.rows), _where(kept, self.sizes))


class _Splits(NamedTuple):
    features: Index
    cuts: Bins
    right_sizes: Index
    """0 where no feature on offer varies."""
    goes_right: Mask


def grow_forest(
    objective: Objective, sample: BinnedRows, trees: int, favourites: Index, random: np.random.RandomState
) -> Steps[Forest]:
    """`favourites` are features known to be of use. With many others, they would seldom be drawn."""
    width = len(sample.bins)
    offers = min(max(math.ceil(width * _FEATURE_SHARE), _FEWEST_FEATURES), _MOST_FEATURES)
    urn = np.arange(width)
    if width * _FEATURE_SHARE > _MOST_FEATURES and len(favourites):
        urn = np.concatenate([urn, favourites[np.arange(width) * len(favourites) // width]])
    labels = objective.labels[sample.rows]
    nodes = _Nodes(np.tile(np.argsort(labels, kind="stable"), trees), np.full(trees, len(labels), np.intp))
    own = _means(objective, labels, nodes)
    shrunk = np.stack([own] * len(SHRINKAGES))
    misses = np.zeros(trees, np.intp)
    levels, numbered = [], 0
    while count := len(nodes.sizes):
        features, cuts = np.zeros(count, np.intp), np.zeros(count, np.uint8)
        children = np.repeat(np.arange(numbered, numbered + count)[:, None], 2, axis=1)
        levels.append((features, cuts, children.ravel(), shrunk))
        numbered += count
        first, last = nodes.rows[nodes.starts], nodes.rows[nodes.starts + nodes.sizes - 1]
        growing = (labels[first] != labels[last]) & (misses < _MOST_MISSES)
        if len(levels) == _MOST_LEVELS or not growing.any():
            break
        parents, nodes = np.flatnonzero(growing), nodes.only(growing)
        offered = urn[random.randint(0, len(urn), (offers, len(parents)), np.int32)]
        splits = _best_of_random_cuts(objective, sample.bins, labels, nodes, offered, random)
        features[parents], cuts[parents] = splits.features, splits.cuts

        # A node that found nothing to split on gets one child, which draws other features.
        divided = splits.right_sizes > 0
        children[parents] = numbered + np.arange(len(parents))[:, None]
        children[parents[divided], 1] = numbered + len(parents) + np.arange(np.count_nonzero(divided))
        misses[parents] = np.where(divided, 0, misses[parents] + 1)
        parents = np.concatenate([parents, parents[divided]])
        above = np.concatenate([nodes.sizes, nodes.sizes[divided]])
        nodes = _Nodes(
            np.concatenate([_where(~splits.goes_right, nodes.rows), _where(splits.goes_right, nodes.rows)]),
            np.concatenate([nodes.sizes - splits.right_sizes, splits.right_sizes[divided]]),
        )
        inherited, own, misses = own.take(parents, axis=1), _means(objective, labels, nodes), misses[parents]
        shrunk = shrunk.take(parents, axis=2) + (own - inherited) * (
            above / (above + SHRINKAGES[:, None, None])
        )
        yield len(levels) / _MOST_LEVELS
    return Forest(trees, *(np.concatenate(part, axis=-1) for part in zip(*levels, strict=True)))


def _where(kept: Mask, values: Index) -> Index:
    """A mask as the index is slow on the desktop, and `compress` and `take` are in Pyodide."""
    return values[kept.nonzero()[0]]


def _means(objective: Objective, labels: Floats | Ints, nodes: _Nodes) -> Floats:
    """(outputs, nodes)"""
    count, found = len(nodes.sizes), labels[nodes.rows]
    of_row = nodes.spread(np.arange(count))
    if objective.outputs == 1:
        return np.asarray(np.bincount(of_row, found)[None] / nodes.sizes)
    counts = np.bincount(found * count + of_row, minlength=objective.outputs * count)
    return np.asarray(counts.reshape(-1, count) / nodes.sizes)


def _best_of_random_cuts(
    objective: Objective,
    bins: Bins,
    labels: Floats | Ints,
    nodes: _Nodes,
    features: Index,
    random: np.random.RandomState,
) -> _Splits:
    """For each of its `features`, (offers, nodes), a node draws a cut within the range of its own rows."""
    count, places = bins.shape[1], np.arange(len(nodes.sizes))
    found = bins.ravel()[np.add(nodes.spread(features * count), nodes.rows, order="C")]
    low = np.minimum.reduceat(found, nodes.starts, axis=1)
    high = np.maximum.reduceat(found, nodes.starts, axis=1)
    cuts = low + (random.random_sample(low.shape) * (high - low)).astype(np.uint8)
    right = found > nodes.spread(cuts).copy()

    sums = _sums_of_one_output if objective.outputs == 1 else _sums_of_classes
    sizes, left_squares, right_squares = sums(labels[nodes.rows], right, nodes)
    gains = left_squares / (nodes.sizes - sizes) + right_squares / np.maximum(sizes, 1)
    best = np.where(sizes > 0, gains, -1.0).argmax(axis=0)
    goes_right = right.ravel()[nodes.spread(best * len(nodes.rows)) + np.arange(len(nodes.rows))]
    return _Splits(
        features[best, places], cuts[best, places], sizes[best, places].astype(np.intp), goes_right
    )


def _sums_of_one_output(labels: Floats | Ints, right: Mask, nodes: _Nodes) -> tuple[Ints, Floats, Floats]:
    """The rows on the right, and the squared sums of the targets on the left and on the right."""
    # A whole number holds the label above a count of 1, so that one exact pass adds up both.
    packed = (np.rint(labels * 65536.0).astype(np.int64) << _COUNT_BITS) + 1
    on_right = np.add.reduceat(right * packed, nodes.starts, axis=1)
    on_left = np.add.reduceat(packed, nodes.starts) - on_right
    left_sums, right_sums = ((side >> _COUNT_BITS).astype(np.float64) for side in (on_left, on_right))
    return on_right & ((1 << _COUNT_BITS) - 1), np.square(left_sums), np.square(right_sums)


def _sums_of_classes(labels: Floats | Ints, right: Mask, nodes: _Nodes) -> tuple[Ints, Floats, Floats]:
    """The same, by runs of one class in one node, which takes no longer for many classes than for three."""
    begins_run = np.diff(labels, prepend=-1) != 0
    begins_run[nodes.starts] = True
    runs = np.flatnonzero(begins_run)
    on_right = np.add.reduceat(right, runs, axis=1, dtype=np.int32).astype(np.float64)
    on_left = np.diff(runs, append=len(labels)) - on_right
    firsts = np.searchsorted(runs, nodes.starts)
    sizes, left_squares, right_squares = (
        np.add.reduceat(each, firsts, axis=1) for each in (on_right, np.square(on_left), np.square(on_right))
    )
    return sizes.astype(np.int64), left_squares, right_squares
