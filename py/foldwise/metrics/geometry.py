"""How tight and how far apart clusters are, by Euclidean distance, with no true classes to compare."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from foldwise.aliases import Floats
from foldwise.metrics.inputs import as_codes, as_numbers, as_repeats, require_same_length
from foldwise.metrics.scores import UndefinedError
from foldwise.numerics import row_totals, total, totals_by

_DISTANCES_AT_ONCE = 65_536


class Geometry:
    """The rows' features, sorted by cluster."""

    def __init__(self, points: ArrayLike, clusters: ArrayLike, weights: ArrayLike | None = None) -> None:
        matrix, codes = as_numbers(points, "points", dimensions=(1, 2)), as_codes(clusters, "clusters")
        require_same_length(points=matrix, clusters=codes)
        repeats = as_repeats(weights, len(codes))
        order = np.argsort(codes, kind="stable")
        order = order[repeats[order] > 0]
        self.rows = len(order)
        self.points, self.repeats = matrix.reshape(len(codes), -1)[order], repeats[order]
        _, self.starts, self.cluster = np.unique(codes[order], return_index=True, return_inverse=True)
        self.sizes = totals_by(self.cluster, self.repeats)

    @cached_property
    def centres(self) -> Floats:
        """Measure from each cluster's first row, so that identical rows lie exactly at their centre."""
        firsts = self.points[self.starts]
        offsets = self.points - firsts[self.cluster]
        sums = np.column_stack([totals_by(self.cluster, column * self.repeats) for column in offsets.T])
        return firsts + sums / self.sizes[:, None]

    @cached_property
    def squares_to_centre(self) -> Floats:
        offsets = self.points - self.centres[self.cluster]
        return row_totals(offsets * offsets)

    def require_clusters(self) -> None:
        if len(self.sizes) < 2:
            raise UndefinedError("there is only one cluster")
        if len(self.sizes) == total(self.sizes):
            raise UndefinedError("every row is a cluster of its own")


def distance_blocks(sources: Floats, targets: Floats) -> Iterator[tuple[slice, Floats]]:
    """Yield distances from a few sources at a time to all targets, in memory linear in the targets.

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
