"""Values so far from the rest of their column that they must be mistakes, such as a price with two more 0s.

A long tail is no mistake: its values thin out step by step. Wild ones lie beyond a gap that is too wide for
the tail below it, and nothing else in their rows sets them apart.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foldwise.aliases import Floats, Ints, Mask
from foldwise.learners.learner import Fold
from foldwise.numerics import log, mean
from foldwise.splits.counting import number_by_value, positions, tally
from foldwise.table import Column

_FEWEST_ROWS = 20
_MOST_SHARE = 0.025
_TAIL_STEPS = 20
_NARROWEST_GAP = 2.5
"""As the ratio of two values' distances from the median."""
_TAIL_STEPS_IN_A_GAP = 4.0
"""Under a tail as heavy as Pareto's, so wide a gap comes about once in 50 columns."""
_STAND_IN_SHARE = 0.75
_MOST_LEVELS, _RANGES = 20, 6
_BY_CHANCE = 0.05


@dataclass(frozen=True, eq=False)
class Wild:
    at: Ints
    """Positions among the training rows."""
    limit: float
    """A high value of the ordinary kind, or a low one, which takes their place."""


def tamed(fold: Fold) -> Fold:
    """With the wild values of its training rows limited."""
    features, labels = list(fold.features), fold.labels
    for at, wild in wild_inputs(fold):
        features[at] = replace(features[at], values=_limited(features[at].values, fold.train[wild.at], wild))
    for wild in wild_labels(fold):
        labels = _limited(labels.astype(np.float64), wild.at, wild)
    return replace(fold, features=features, labels=labels)


def wild_labels(fold: Fold) -> list[Wild]:
    found = () if fold.classes or not fold.limits_wild else _beyond_gaps(fold.labels.astype(np.float64))
    return [wild for wild in found if not _is_explained(wild, fold, None)]


def wild_inputs(fold: Fold) -> list[tuple[int, Wild]]:
    """Each with the position of its column among the features."""
    return [
        (at, wild)
        for at, column in enumerate(fold.features)
        if column.type == "number" and fold.limits_wild
        for wild in _beyond_gaps(column.values[fold.train])
        if not _is_explained(wild, fold, column)
    ]


def _limited(values: Floats, at: Ints, wild: Wild) -> Floats:
    limited = values.copy()
    limited[at] = wild.limit
    return limited


def _beyond_gaps(values: Floats) -> Iterator[Wild]:
    ordered = np.sort(values[~np.isnan(values)])
    if len(ordered) < _FEWEST_ROWS:
        return
    for sign, rising in ((1, ordered), (-1, -ordered[::-1])):
        # Halved, so that the distance between two huge values stays finite.
        distances = rising[: len(rising) // 2 : -1] / 2 - rising[len(rising) // 2] / 2
        # The spread of the other side counts too, or a short tail would make every step look wide.
        least = rising[len(rising) // 2] / 2 - rising[len(rising) // 10] / 2
        count = _count_beyond_gap(distances, least, math.ceil(_MOST_SHARE * len(rising)))
        # A few zeros are no slip: they stand for nothing, or for unknown.
        if count and (count < 3 or rising[-count:].any()):
            limit = rising[int(_STAND_IN_SHARE * (len(rising) - count - 1))]
            yield Wild(positions(sign * values >= rising[-count]), sign * float(limit))


def _count_beyond_gap(distances: Floats, least: float, most: int) -> int:
    """`distances` are from the median, with the furthest first."""
    distances = distances[distances > 0][: most + _TAIL_STEPS + 1] + least
    for count in positions(distances[:-1][:most] / _NARROWEST_GAP > distances[1:][:most])[::-1] + 1:
        tail = distances[count : count + _TAIL_STEPS + 1]
        if len(np.unique(tail)) >= _TAIL_STEPS // 4:
            # Hill's estimate of the first step beyond a tail, from the steps within it.
            step = mean(log(tail[:-1]) - log(tail[-1:]))
            gap = log(distances[count - 1 : count + 1])
            if gap[0] - gap[1] > _TAIL_STEPS_IN_A_GAP * step:
                return int(count)
    return 0


def _is_explained(wild: Wild, fold: Fold, own: Column | None) -> bool:
    """Whether anything else sets these rows apart. `own` is their column, unless that is the target."""
    is_far, train = np.zeros(len(fold.train), bool), fold.train
    is_far[wild.at] = True
    if np.isin((fold.labels if own is None else own.values[train])[is_far], fold.vouched).any():
        return True
    others: list[tuple[NDArray[Any], bool]]
    others = [(each.stored[train], each.is_coded) for each in fold.features if each is not own]
    others += [] if own is None else [(fold.labels, fold.classes > 0)]
    others += [] if fold.groups is None else [(fold.groups[train], True)]
    others += [] if fold.times is None else [(fold.times[train], False)]
    return any(
        (_by_levels if is_coded else _by_ends)(is_far, cells)
        or _chance_of_crowding(is_far, cells, is_coded=is_coded) * len(others) < _BY_CHANCE
        for cells, is_coded in others
    )


def _chance_of_crowding(is_far: Mask, cells: NDArray[Any], *, is_coded: bool) -> float:
    """At most the chance that slips, which fall anywhere, would crowd so into one category or range."""
    count, bins = int(np.count_nonzero(is_far)), number_by_value(cells)
    if count < 3:
        return 1.0
    if not is_coded and bins.max() >= _MOST_LEVELS:
        bins = (np.cumsum(tally(bins)) - tally(bins))[bins] * _RANGES // len(bins)
    far, sizes = tally(bins[is_far], int(bins.max()) + 1), tally(bins)
    fullest = int(far.argmax())
    found, share = int(far[fullest]), int(sizes[fullest]) / len(bins)
    if 2 * found < count:
        return 1.0
    ways = math.prod((count - at) / (at + 1) * share for at in range(min(found, _MOST_LEVELS)))
    return ways / share


def _by_levels(is_far: Mask, codes: NDArray[Any]) -> bool:
    """Whether most far rows are of levels that mostly have such rows, as a firm's large customers are."""
    levels = number_by_value(codes)
    far = tally(levels[is_far], int(levels.max()) + 1)
    return 2 * int(far[(far >= 2) & (2 * far >= tally(levels))].sum()) >= int(far.sum())


def _by_ends(is_far: Mask, values: NDArray[Any]) -> bool:
    """Whether most far rows lie at one end of these values too, as a mansion's area does."""
    count = int(np.count_nonzero(is_far))
    for signed in (values, -values):
        rest = np.sort(signed[~is_far & ~np.isnan(signed)])
        if len(rest) > 2 * count:
            # Some column has any one row at its end, so a lone row must stand well clear.
            edge = rest[-count] if count > 2 else rest[-1] + (rest[-1] / 2 - rest[len(rest) // 2] / 2)
            if 2 * np.count_nonzero(signed[is_far] > edge) > count:
                return True
    return False
