"""How well two partitions of the same rows agree, whatever their parts are called."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from foldwise.aliases import Floats
from foldwise.metrics.inputs import as_codes, as_repeats, require_same_length
from foldwise.metrics.scores import UndefinedError
from foldwise.numerics import dot, log, mean, total, totals_by

# Overlaps further than this many standard deviations from their mean have a chance below 1e-25.
_DEVIATIONS_KEPT = 12
_OVERLAPS_ALWAYS_KEPT = 40


class Agreement:
    """The occupied cells of the contingency table, so memory is linear even if every row is a cluster."""

    def __init__(self, actual: ArrayLike, predicted: ArrayLike, weights: ArrayLike | None = None) -> None:
        classes, clusters = as_codes(actual, "actual"), as_codes(predicted, "predicted")
        require_same_length(actual=classes, predicted=clusters)
        repeats = as_repeats(weights, len(classes))
        classes, clusters, repeats = classes[repeats > 0], clusters[repeats > 0], repeats[repeats > 0]
        keys = classes.astype(np.int64) * (int(clusters.max()) + 1) + clusters
        _, first, cell_of_row = np.unique(keys, return_index=True, return_inverse=True)
        class_sizes, cluster_sizes = totals_by(classes, repeats), totals_by(clusters, repeats)
        self._rows = total(repeats)
        self._cells = totals_by(cell_of_row, repeats)
        self._cells_by_chance = class_sizes[classes[first]] * cluster_sizes[clusters[first]] / self._rows
        self._sizes = (class_sizes[class_sizes > 0], cluster_sizes[cluster_sizes > 0])

    def ari(self) -> float:
        self._require_room_for_chance()
        # Python's integers, because products of pair counts pass 2⁶⁴ from about 100,000 rows.
        both, in_class, in_cluster = (_pairs(sizes) for sizes in (self._cells, *self._sizes))
        pairs, chance = math.comb(int(self._rows), 2), in_class * in_cluster
        return 2 * (both * pairs - chance) / ((in_class + in_cluster) * pairs - 2 * chance)

    def mi(self) -> float:
        return max(0.0, dot(self._cells / self._rows, log(self._cells / self._cells_by_chance)))

    def nmi(self) -> float:
        if len(self._cells) == 1:
            raise UndefinedError("there is only one class and one cluster")
        return min(1.0, self.mi() / self._mean_entropy)

    def ami(self) -> float:
        self._require_room_for_chance()
        expected = self._expected_mi()
        return min(1.0, (self.mi() - expected) / (self._mean_entropy - expected))

    @cached_property
    def _mean_entropy(self) -> float:
        return mean([dot(sizes / self._rows, log(self._rows / sizes)) for sizes in self._sizes])

    def _expected_mi(self) -> float:
        """Over all shuffles of the rows. Parts of equal size contribute equally, and are worked out once."""
        classes, clusters = (np.unique(sizes, return_counts=True) for sizes in self._sizes)
        return math.fsum(
            of_first * of_second * _expected_information(first, second, self._rows)
            for first, of_first in zip(classes[0].tolist(), classes[1].tolist(), strict=True)
            for second, of_second in zip(clusters[0].tolist(), clusters[1].tolist(), strict=True)
        )

    def _require_room_for_chance(self) -> None:
        if len(self._cells) == 1:
            raise UndefinedError("there is only one class and one cluster")
        if all(len(sizes) == self._rows for sizes in self._sizes):
            raise UndefinedError("every row is a class and a cluster of its own")


def _pairs(sizes: Floats) -> int:
    return sum(math.comb(int(size), 2) for size in sizes[sizes > 1].tolist())


def _expected_information(first: float, second: float, rows: float) -> float:
    """The mean contribution to mutual information of two parts of these sizes, placed at random.

    Their overlap is hypergeometric. Its chances are built outwards from the mode by their ratios, which
    stays accurate where differences of log-factorials of large counts would not.
    """
    by_chance, rest = first * second / rows, rows - first - second
    mode = math.floor((first + 1) * (second + 1) / (rows + 2))
    reach = math.ceil(_DEVIATIONS_KEPT * math.sqrt(by_chance)) + _OVERLAPS_ALWAYS_KEPT
    up = np.arange(mode + 1, min(first, second, mode + reach) + 1, dtype=np.float64)
    down = np.arange(mode - 1, max(0.0, -rest, mode - reach) - 1, -1, dtype=np.float64)
    above = np.cumprod((first - up + 1) * (second - up + 1) / (up * (rest + up)))
    below = np.cumprod((down + 1) * (rest + down + 1) / ((first - down) * (second - down)))
    overlaps = np.concatenate([[mode], up, down])
    information = overlaps / rows * log(np.maximum(overlaps, 1.0) / by_chance)
    return mean(information, np.concatenate([[1.0], above, below]))
