"""What happens to one class as the threshold on its score falls: the source of every curve and area."""

from typing import NamedTuple

import numpy as np

from foldwise.aliases import Floats, Mask
from foldwise.metrics.inputs import Positions


class Sweep(NamedTuple):
    """For each distinct score, from the highest down, the rows that score at least as much."""

    thresholds: Floats
    tp: Floats
    fp: Floats

    @property
    def positives(self) -> float:
        return float(self.tp[-1])

    @property
    def negatives(self) -> float:
        return float(self.fp[-1])


class Ranked:
    """Rows sorted by score once, so that any number of weightings need no further sort."""

    def __init__(self, members: Mask, scores: Floats) -> None:
        order = np.argsort(-scores)
        ordered = scores[order]
        ends_tie = np.append(ordered[1:] != ordered[:-1], True)
        self._last_of_tie = np.flatnonzero(ends_tie)
        self._thresholds = ordered[self._last_of_tie] + 0.0  # A tie may mix 0 and −0.
        self._order = order if ends_tie.all() else _ties_in_row_order(order, ends_tie)
        self._members = members[self._order]

    def sweep(self, weights: Floats) -> Sweep:
        ordered = weights[self._order]
        of_members = ordered * self._members
        tp, fp = np.cumsum(of_members), np.cumsum(ordered - of_members)
        if len(self._last_of_tie) < len(ordered):
            tp, fp = tp[self._last_of_tie], fp[self._last_of_tie]
        return Sweep(self._thresholds, tp, fp)


def rises(running: Floats) -> Floats:
    """Undo a running total."""
    steps = running.copy()
    steps[1:] -= running[:-1]
    return steps


def _ties_in_row_order(order: Positions, ends_tie: Mask) -> Positions:
    """Put ties in row order. Hosts order them differently, and the order of a sum decides its last bit.

    This sort of integers is faster than a stable sort, which numpy cannot vectorise.
    """
    offsets = (np.cumsum(ends_tie, dtype=np.int64) - ends_tie) * len(order)
    return (np.sort(offsets + order) - offsets).astype(np.intp)
