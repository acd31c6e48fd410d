"""The rows on which columns are tried against the target, and the folds that keep the trial honest."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import comb

import numpy as np
from numpy.random import RandomState

from foldwise.aliases import Floats, Ints, Mask
from foldwise.splits import SEED, Layout
from foldwise.splits.counting import number_by_appearance, number_by_value, stable_order, tally

FOLDS = 5
CELLS = 2_000_000
FEWEST_ROWS, MOST_ROWS = 1_000, 20_000
ROWS_PER_CLASS = 200
"""A sample keeps this many rows of a rare class, or a leak about that class would go unseen."""


@dataclass(frozen=True, eq=False)
class Sample:
    rows: Ints
    """Table rows, in order."""
    weights: Floats
    """How many of the table's rows each stands for."""
    labels: Ints
    """Each row's class or, for a number, its rank among the distinct values."""
    values: Floats | None
    """The target, if it is a number."""
    units: Ints
    """Rows of one unit are not independent, so they are held out together."""

    @classmethod
    def draw(cls, layout: Layout, columns: int) -> "Sample":
        size = min(max(CELLS // max(columns, 1), FEWEST_ROWS), MOST_ROWS)
        codes = layout.target.codes
        strata = np.zeros_like(layout.rows) if codes is None else number_by_value(codes[layout.rows])
        chosen, weights = _choose(strata, size)
        rows = layout.rows[chosen]
        known = layout.target.values[rows]
        values = None if codes is not None else in_unit_range(known.astype(np.float64))
        return cls(rows, weights, number_by_value(known), values, np.arange(len(rows), dtype=np.int64))

    def held_out_by(self, units: Ints) -> "Sample":
        return replace(self, units=number_by_appearance(units))

    def where(self, kept: Mask) -> "Sample":
        values = None if self.values is None else self.values[kept]
        labels, units = number_by_value(self.labels[kept]), number_by_value(self.units[kept])
        return Sample(self.rows[kept], self.weights[kept], labels, values, units)

    @cached_property
    def label_count(self) -> int:
        return int(self.labels.max()) + 1

    @cached_property
    def ranks(self) -> Floats:
        return self.labels.astype(np.float64)

    @cached_property
    def folds(self) -> Ints:
        """Each row's fold. Units are dealt out in order of their label, so every fold gets all kinds."""
        count = int(self.units.max()) + 1
        label_of_unit = np.zeros(count, np.int64)
        np.maximum.at(label_of_unit, self.units, self.labels)
        shuffled = RandomState(SEED).permutation(count)
        fold_of_unit = np.empty(count, np.int64)
        fold_of_unit[shuffled[stable_order(label_of_unit[shuffled])]] = np.arange(count) % FOLDS
        return fold_of_unit[self.units]

    @cached_property
    def units_per_label(self) -> Ints:
        return tally(np.unique(self.units * self.label_count + self.labels) % self.label_count)

    def has_arrangements(self, wanted: int) -> bool:
        """Whether the labels can be ordered in this many ways, which makes matching them by luck as rare."""
        ways, left = 1, int(self.units_per_label.sum())
        for count in self.units_per_label.tolist():
            ways *= comb(left, min(count, left - count, wanted.bit_length()))
            left -= count
            if ways >= wanted:
                return True
        return False


def _choose(strata: Ints, size: int) -> tuple[Ints, Floats]:
    if len(strata) <= size:
        return np.arange(len(strata), dtype=np.int64), np.ones(len(strata))
    counts = tally(strata)
    at_least = min(ROWS_PER_CLASS, max(2 * FOLDS, size // len(counts)))
    quotas = np.minimum(counts, np.maximum(counts * size // len(strata), at_least))
    shuffled = RandomState(SEED).permutation(len(strata)).astype(np.int64)
    by_class = np.split(shuffled[stable_order(strata[shuffled])], np.cumsum(counts)[:-1])
    chosen = np.sort(np.concatenate([rows[:quota] for rows, quota in zip(by_class, quotas, strict=True)]))
    return chosen, (counts / quotas)[strata[chosen]]


def in_unit_range(values: Floats) -> Floats:
    """Scaled so that squares neither overflow nor vanish."""
    return values / (float(np.abs(values).max()) or 1.0)
