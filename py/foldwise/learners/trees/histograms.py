"""The sums of residuals and curvatures on each side of every cut, and what the cut gains.

Both are rounded to whole numbers and packed into one, which a single pass adds up exactly.
"""

import numpy as np
from numpy.typing import NDArray

from foldwise.aliases import Floats, Ints
from foldwise.learners.trees.binning import Bins, Index
from foldwise.numerics import total

# A bucket merges 2² bins, from a random start in each round, so that every cut is on offer now and then.
MERGED_BITS = 2
BUCKETS = (256 >> MERGED_BITS) + 1
_TOPS = ((np.arange(BUCKETS) + 1) << MERGED_BITS) - 1

# Curvatures take the lower half of a float's 53 bits, and residuals the upper. Neither sum can overflow.
_HALF = 1 << 26
_LEAST_TOTAL = 1e-9


class Histograms:
    """Of one round's rows."""

    def __init__(
        self, bins: Bins, shifts: Index, residuals: Floats, curvatures: Floats, penalty: float
    ) -> None:
        """`bins` are (offers, rows), and `shifts` move each offer's buckets."""
        self.cuts = np.minimum(_TOPS - shifts[:, None], 255)
        """(offers, buckets): the highest bin of each."""
        starts = shifts + np.arange(len(shifts)) * (BUCKETS << MERGED_BITS)
        cells = bins + starts[:, None].astype(np.uint16)
        cells >>= MERGED_BITS
        # (rows, offers), as Pyodide picks whole rows many times faster than single cells.
        self._cells = np.ascontiguousarray(cells.T)
        per_residual = _HALF / (total(np.abs(residuals)) + _LEAST_TOTAL)
        per_curvature = _HALF / 2 / (total(curvatures) + penalty)
        self._packed = np.rint(residuals * per_residual) * _HALF + np.rint(curvatures * per_curvature)
        self._penalty = penalty * per_curvature
        self.unit = per_curvature / (per_residual * per_residual * _HALF * _HALF)
        """Of `gains`, by which those of different rounds compare."""

    def running_sums(self, rows: Index, nodes: Index, count: int) -> Ints:
        """(nodes, offers, buckets): the sum of these rows in each bucket and all lower ones."""
        offers = self._cells.shape[1]
        cells = self._cells.take(rows, axis=0).T.astype(np.intp, order="C")
        cells += nodes[rows] * (offers * BUCKETS)
        packed = np.empty(cells.shape)
        packed[:] = self._packed[rows]
        sums = np.bincount(cells.ravel(), packed.ravel(), count * offers * BUCKETS)
        return sums.astype(np.int64).reshape(count, offers, BUCKETS).cumsum(axis=2)

    def gains(self, left: Ints, members: int) -> NDArray[np.float32]:
        """(members, offers, buckets): what a cut after each bucket gains over all of a member's nodes."""
        gains = self._worth(left)
        gains += self._worth(left[:, :, -1:] - left)
        while len(gains) > members:
            gains = gains[: len(gains) // 2] + gains[len(gains) // 2 :]
        return gains - gains[:, :, -1:]

    def _worth(self, sums: Ints) -> NDArray[np.float32]:
        """The residuals need no unpacking, as the lower half moves them less than their rounding did."""
        worth, curvatures = sums.astype(np.float32), (sums & (_HALF - 1)).astype(np.float32)
        curvatures += self._penalty
        worth *= worth
        worth /= curvatures
        return worth
