"""How large a model's misses tend to be for a row: a factor for its prediction, times one for each column.

Factors are fitted in turn to the logarithms of held-out misses. Each fades to 1 as its evidence fades to what
chance gives, so that the last bit of a prediction never switches one on.
"""

import math
from dataclasses import dataclass

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.learners.learner import Fold, Rows
from foldwise.learners.sampling import evenly_spaced
from foldwise.numerics import dot, exp, log, mean, total, totals_by
from foldwise.splits.counting import number_by_value
from foldwise.table import Column

_MOST_ROWS = 5_000
_MOST_CELLS = 250_000
_FEWEST_ROWS = 30
_PASSES = 5
_STRETCHES = 10
_ROWS_PER_RANGE, _MOST_RANGES = 40, 8
# A miss of nearly 0 is luck, and its logarithm would outweigh many others.
_LEAST_MISS = 0.3
_BEYOND_CHANCE = 4.0
"""In standard deviations of what a column that says nothing would explain."""


@dataclass(frozen=True, eq=False)
class Spread:
    slope: float
    level: "_Level"
    effects: list[tuple[int, "_Bins", Floats]]

    @classmethod
    def fit(cls, fold: Fold, rows: Ints, guesses: Floats, misses: Floats) -> "Spread":
        """`rows` are the table rows that were held out."""
        most = min(_MOST_ROWS, max(_MOST_CELLS // max(len(fold.features), 1), 10 * _FEWEST_ROWS))
        taken = evenly_spaced(np.arange(len(rows), dtype=np.int64), most)
        rows, sizes, level = rows[taken], np.abs(misses[taken]), _Level(guesses, fold)
        if len(rows) < _FEWEST_ROWS or not sizes.any():
            return cls(0.0, level, [])
        levels, sizes = level(guesses[taken]), sizes / sizes.max()
        levels -= mean(levels)
        binnings = [_Bins(column, rows) for column in fold.features]
        codes = [bins(column, rows) for bins, column in zip(binnings, fold.features, strict=True)]
        slope, effects = 0.0, [np.zeros(int(each.max()) + 2) for each in codes]
        fitted, echo = np.zeros(len(rows)), _echo(fold, rows, _log_sizes(sizes))
        for _ in range(_PASSES):
            left = _log_sizes(sizes * exp(-fitted)) + slope * levels
            slope = _slope(levels, left, echo)
            left -= slope * levels
            fitted = slope * levels
            for at, own in enumerate(codes):
                left += effects[at][own]
                effects[at] = _effect(own, left, echo, len(effects[at]))
                left, fitted = left - effects[at][own], fitted + effects[at][own]
        return cls(slope, level, [(at, binnings[at], each) for at, each in enumerate(effects) if each.any()])

    def of(self, rows: Rows, guesses: Floats) -> Floats:
        """Only their ratios have a meaning."""
        logarithms = self.slope * self.level(guesses)
        for at, bins, effect in self.effects:
            logarithms += effect[np.minimum(bins(rows.features[at], rows.at), len(effect) - 1)]
        return exp(logarithms)


def stretches(times: Floats) -> Ints:
    """A number for each of a few runs in time, of about equally many rows."""
    return np.searchsorted(np.sort(times), times).astype(np.int64) * _STRETCHES // len(times)


def _log_sizes(sizes: Floats) -> Floats:
    """Centred, and stretched to make up for how the least miss flattens them."""
    lifted = sizes / mean(sizes) + _LEAST_MISS
    logarithms = log(lifted)
    return (logarithms - mean(logarithms)) / mean(1 - _LEAST_MISS / lifted)


def _echo(fold: Fold, rows: Ints, left: Floats) -> float:
    """How many rows give the evidence of one, where those of a period, a group or a copy miss alike."""
    if fold.times is not None:
        units = stretches(fold.times[rows])
    elif (keys := fold.copies if fold.groups is None else fold.groups) is not None:
        units = number_by_value(keys[rows])
    else:
        return 1.0
    sums = totals_by(units, left)
    return max(dot(sums, sums) / (dot(left, left) or 1.0), 1.0)


class _Level:
    """The logarithm of a prediction's size, as amounts tend to miss by a share of themselves."""

    def __init__(self, guesses: Floats, fold: Fold) -> None:
        low, high = float(np.abs(guesses).min()), float(np.abs(fold.labels).max())
        self._range, self._floor = (low, max(low, high)), float(np.median(np.abs(guesses))) / 4 or high or 1.0

    def __call__(self, values: Floats) -> Floats:
        return log(np.clip(np.abs(values), *self._range) / self._floor + 1)


class _Bins:
    """A code for each category or range of values, and for a blank. Unseen categories come last."""

    def __init__(self, column: Column, known: Ints) -> None:
        values = np.sort(
            column.stored[known] if column.is_coded else column.values[known][~column.missing[known]]
        )
        self._edges = np.unique(values)
        if len(self._edges) > _MOST_RANGES and not column.is_coded:
            ranges = min(len(values) // _ROWS_PER_RANGE, _MOST_RANGES)
            self._edges = np.unique(values[np.arange(ranges, dtype=np.int64) * len(values) // max(ranges, 1)])

    def __call__(self, column: Column, rows: Ints) -> Ints:
        if column.type == "text":
            return column.missing[rows].astype(np.int64)
        cells, edges = column.stored[rows], self._edges
        if column.is_coded:
            return np.where(np.isin(cells, edges), np.searchsorted(edges, cells), len(edges)).astype(np.int64)
        return np.where(np.isnan(cells), 0, 1 + np.searchsorted(edges[1:], cells, "right")).astype(np.int64)


def _slope(levels: Floats, left: Floats, echo: float) -> float:
    if (squares := dot(levels, levels)) < 1e-9:
        return 0.0
    slope = dot(levels, left) / squares
    return slope * _belief(slope * slope * squares / (echo * mean(left * left) or 1.0), 1)


def _effect(codes: Ints, left: Floats, echo: float, size: int) -> Floats:
    """Each bin's mean, shrunk the more the fewer rows it has."""
    counts, sums = totals_by(codes, None, size), totals_by(codes, left, size)
    free = int(np.count_nonzero(counts)) - 1
    explained = total(sums * sums / np.maximum(counts, 1)) / (echo * mean(left * left) or 1.0)
    if free == 0 or (belief := _belief(explained, free)) == 0:
        return np.zeros(size)
    rows_of_doubt = len(codes) / (free + 1) * (1 - belief) * (1 - belief) / belief
    return sums / (counts + rows_of_doubt)


def _belief(explained: float, free: int) -> float:
    """The share of a chi-square that chance would not give."""
    return max(1 - (free + _BEYOND_CHANCE * math.sqrt(2 * free)) / explained, 0.0) if explained > 0 else 0.0
