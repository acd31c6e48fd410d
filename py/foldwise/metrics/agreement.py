"""How well two partitions of the same rows agree, whatever their parts are called."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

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
        self.rows = total(repeats)
        self.cells = totals_by(cell_of_row, repeats)
        self.cells_by_chance = class_sizes[classes[first]] * cluster_sizes[clusters[first]] / self.rows
        self.sizes = (class_sizes[class_sizes > 0], cluster_sizes[cluster_sizes > 0])

    @cached_property
    def mean_entropy(self) -> float:
        return mean([dot(sizes / self.rows, log(self.rows / sizes)) for sizes in self.sizes])

    def expected_mi(self) -> float:
        """Average the mutual information over all shuffles of the rows, once for each size of part."""
        classes, clusters = (np.unique(sizes, return_counts=True) for sizes in self.sizes)
        return math.fsum(
            of_first * of_second * _expected_information(first, second, self.rows)
            for first, of_first in zip(classes[0].tolist(), classes[1].tolist(), strict=True)
            for second, of_second in zip(clusters[0].tolist(), clusters[1].tolist(), strict=True)
        )

    def require_room_for_chance(self) -> None:
        if len(self.cells) == 1:
            raise UndefinedError("there is only one class and one cluster")
        if all(len(sizes) == self.rows for sizes in self.sizes):
            raise UndefinedError("every row is a class and a cluster of its own")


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
