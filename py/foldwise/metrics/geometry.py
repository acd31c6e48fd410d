"""How tight and how far apart clusters are, by Euclidean distance, with no true classes to compare."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from foldwise.aliases import Floats
from foldwise.metrics.inputs import as_codes, as_numbers, as_repeats, require_same_length, require_whole
from foldwise.metrics.resampling import SEED
from foldwise.metrics.scores import UndefinedError
from foldwise.numerics import dot, mean, row_totals, total, totals_by

_DISTANCES_AT_ONCE = 65_536


class Geometry:
    """`points` has a row for every row and a column for every feature."""

    def __init__(self, points: ArrayLike, clusters: ArrayLike, weights: ArrayLike | None = None) -> None:
        matrix, codes = as_numbers(points, "points", dimensions=(1, 2)), as_codes(clusters, "clusters")
        require_same_length(points=matrix, clusters=codes)
        repeats = as_repeats(weights, len(codes))
        order = np.argsort(codes, kind="stable")
        order = order[repeats[order] > 0]
        self.rows = len(order)
        self._points, self._repeats = matrix.reshape(len(codes), -1)[order], repeats[order]
        _, self._starts, self._cluster = np.unique(codes[order], return_index=True, return_inverse=True)
        self._sizes = totals_by(self._cluster, self._repeats)

    def inertia(self) -> float:
        return dot(self._squares_to_centre, self._repeats)

    def calinski_harabasz(self) -> float:
        self._require_clusters()
        if not (within := self.inertia()):
            raise UndefinedError("every row lies at the centre of its cluster")
        offsets = self._centres - [mean(column, self._sizes) for column in self._centres.T]
        between, clusters = dot(row_totals(offsets * offsets), self._sizes), len(self._sizes)
        return between / (clusters - 1) / within * (total(self._sizes) - clusters)

    def davies_bouldin(self) -> float:
        self._require_clusters()
        spreads = totals_by(self._cluster, np.sqrt(self._squares_to_centre) * self._repeats) / self._sizes
        worst = np.empty(len(spreads))
        for block, distances in _distance_blocks(self._centres, self._centres):
            distances[np.arange(len(distances)), np.arange(block.start, block.stop)] = np.inf
            if not distances.all():
                raise UndefinedError("two clusters have the same centre")
            worst[block] = ((spreads[block, None] + spreads) / distances).max(axis=1)
        return mean(worst)

    def silhouette(self, sample: int | None = None) -> float:
        """With `sample`, the mean over that many seeded rows, each still measured against every row."""
        self._require_clusters()
        rows = np.arange(self.rows)
        if sample is not None:
            require_whole(sample, "sample", least=1)
            rows = np.sort(np.random.RandomState(SEED).permutation(rows)[:sample])
        values = np.empty(len(rows))
        for block, distances in _distance_blocks(self._points[rows], self._points):
            distances *= self._repeats
            sums = np.add.reduceat(distances, self._starts, axis=1)
            own = (np.arange(len(sums)), self._cluster[rows[block]])
            companions = self._sizes[own[1]] - 1
            within = sums[own] / np.maximum(companions, 1.0)
            sums[own] = np.inf
            nearest = (sums / self._sizes).min(axis=1)
            # By Rousseeuw's definition a row that is alone in its cluster scores 0.
            neutral = (companions == 0) | (within == nearest)
            values[block] = np.where(neutral, 0.0, (nearest - within) / np.maximum(within, nearest))
        return mean(values, self._repeats[rows])

    @cached_property
    def _centres(self) -> Floats:
        """Measured from each cluster's first row, so that identical rows lie exactly at their centre."""
        firsts = self._points[self._starts]
        offsets = self._points - firsts[self._cluster]
        sums = np.column_stack([totals_by(self._cluster, column * self._repeats) for column in offsets.T])
        return firsts + sums / self._sizes[:, None]

    @cached_property
    def _squares_to_centre(self) -> Floats:
        offsets = self._points - self._centres[self._cluster]
        return row_totals(offsets * offsets)

    def _require_clusters(self) -> None:
        if len(self._sizes) < 2:
            raise UndefinedError("there is only one cluster")
        if len(self._sizes) == total(self._sizes):
            raise UndefinedError("every row is a cluster of its own")


def _distance_blocks(sources: Floats, targets: Floats) -> Iterator[tuple[slice, Floats]]:
    """Distances from a few sources at a time to all targets, in memory linear in the targets.

    Summed feature by feature: the usual matrix product differs between hosts, and cancels for near points.
    """
    features = np.ascontiguousarray(targets.T)
    step = max(1, _DISTANCES_AT_ONCE // len(targets))
    for start in range(0, len(sources), step):
        block = slice(start, min(start + step, len(sources)))
        squares = np.zeros((block.stop - start, len(targets)))
        gaps = np.empty_like(squares)
        for source, target in zip(sources[block].T, features, strict=True):
            np.subtract(source[:, None], target, out=gaps)
            gaps *= gaps
            squares += gaps
        yield block, np.sqrt(squares, out=squares)
