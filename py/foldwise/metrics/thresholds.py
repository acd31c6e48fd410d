"""What happens to one class as the threshold on its score falls: the source of every curve and area."""

from dataclasses import dataclass

import numpy as np

from foldwise.aliases import Floats, Mask
from foldwise.metrics.inputs import Positions
from foldwise.metrics.scores import UndefinedError
from foldwise.numerics import dot


@dataclass(frozen=True, eq=False)
class Sweep:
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


def area_under_roc(sweep: Sweep) -> float:
    """By trapezoids, which gives a tied pair half credit."""
    if not (sweep.positives and sweep.negatives):
        raise UndefinedError("only one class is present")
    heights = sweep.tp.copy()
    heights[1:] += sweep.tp[:-1]
    return min(1.0, dot(_steps(sweep.fp), heights) / sweep.positives / sweep.negatives / 2)


def average_precision(sweep: Sweep) -> float:
    """By steps, because a straight line between two points of this curve overstates it."""
    if not sweep.positives:
        raise UndefinedError("the class has no rows")
    flagged = np.maximum(sweep.tp + sweep.fp, np.finfo(np.float64).tiny)
    return min(1.0, dot(_steps(sweep.tp), sweep.tp / flagged) / sweep.positives)


def _steps(running: Floats) -> Floats:
    steps = running.copy()
    steps[1:] -= running[:-1]
    return steps


def _ties_in_row_order(order: Positions, ends_tie: Mask) -> Positions:
    """Hosts order ties differently, and the order in which weights are added decides the last bit.

    Mending that with a sort of integers is faster than a stable sort, which numpy cannot vectorise.
    """
    offsets = (np.cumsum(ends_tie, dtype=np.int64) - ends_tie) * len(order)
    return (np.sort(offsets + order) - offsets).astype(np.intp)
