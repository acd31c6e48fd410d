"""How well one column alone predicts the target out of fold: R² for a number, Brier skill for classes.

The predictors are the simplest that find a leak: the target's mean among rows with the same or the
nearest value, the same over ranges of values, and a straight line.
"""

from dataclasses import dataclass
from functools import cached_property, reduce
from typing import cast

import numpy as np

from foldwise.aliases import Floats, Ints, Mask
from foldwise.numerics import totals_by
from foldwise.screening.profile import Profile
from foldwise.screening.sample import FOLDS, Sample, in_unit_range
from foldwise.splits.counting import number_by_value

RANGE_COUNTS = (8, 32, 128)
# The nearest row errs about twice as much as the best predictor, so below this nothing nears 0.8.
WORTH_A_CLOSER_LOOK = 0.2


@dataclass(frozen=True, eq=False)
class ColumnTrial:
    """One column against the target."""

    profile: Profile
    sample: Sample

    @cached_property
    def by_value(self) -> float:
        """The skill of rows with the same value or, for an unseen number, the nearest."""
        return self._lookup.skill()

    @cached_property
    def by_blanks(self) -> float:
        return Lookup(self.sample, self.profile.filled.astype(np.int64)).skill()

    @cached_property
    def on_ranks(self) -> float:
        """R² for the ranks of a numeric target, which no skew or outlier sways."""
        skill = self._lookup.r_squared(self.sample.ranks)
        if self.profile.column.is_coded:
            return skill
        return max(skill, self._line(self.profile.codes.astype(np.float64), self.sample.ranks))

    @cached_property
    def best(self) -> float:
        profile, values = self.profile, self.sample.values
        skills = [self.by_value]
        if 0 < profile.filled_rows < len(profile.codes):
            skills.append(self.by_blanks)
        if profile.column.is_coded or profile.size < 2:
            return max(skills)
        if values is not None:
            skills.append(self._line(np.append(in_unit_range(profile.distinct), 0)[profile.codes], values))
        if max(skills) >= WORTH_A_CLOSER_LOOK:
            skills += [self.by_ranges(count) for count in RANGE_COUNTS if count < profile.size]
        return max(skills)

    @cached_property
    def worst_recall(self) -> float:
        """The mean probability given to the right class, for the class where it is lowest."""
        sample = self.sample
        right = totals_by(sample.labels, self._lookup.probabilities[0]) / totals_by(sample.labels, None)
        # A class with a handful of rows is missed whenever its fold holds the only telling one.
        return float(right[sample.units_per_label >= FOLDS].min(initial=1))

    @cached_property
    def by_other_values(self) -> float:
        """The skill that is left when all rows with a value are held out together."""
        return Lookup(
            self.sample, self.profile.codes, self.profile.distinct, self.profile.codes % FOLDS
        ).skill()

    @cached_property
    def _lookup(self) -> "Lookup":
        profile = self.profile
        return Lookup(self.sample, profile.codes, None if profile.column.is_coded else profile.distinct)

    def by_ranges(self, count: int) -> float:
        """The skill of cutting the values into `count` ranges with about as many rows each."""
        profile = self.profile
        range_of_value = (np.cumsum(profile.counts) - profile.counts) * count // profile.filled_rows
        return Lookup(self.sample, np.append(range_of_value, count)[profile.codes]).skill()

    def _line(self, x: Floats, y: Floats) -> float:
        """R² of a least-squares line through the filled rows. Blank rows get the mean."""
        folds, weights, filled = self.sample.folds, self.sample.weights, self.profile.filled
        if not filled.any():
            return 0.0
        fitted = weights * filled
        x, y = x - x[filled].mean(), y - y.mean()
        terms = np.stack(
            [totals_by(folds, fitted * term, FOLDS) for term in (np.ones_like(x), x, y, x * x, x * y)]
        )
        count, sum_x, sum_y, sum_xx, sum_xy = _outside_each_fold(terms)
        slope = _ratio(count * sum_xy - sum_x * sum_y, count * sum_xx - sum_x * sum_x)
        intercept = _ratio(sum_y - slope * sum_x, count)
        return _r_squared(y, (intercept[folds] + slope[folds] * x) * filled, weights)


class Lookup:
    """Predicts a row from the rows outside its fold that are in its bin, or else from all rows.

    Given `places`, the positions of the first bins along a line, an unseen one borrows from the nearest.
    """

    def __init__(
        self, sample: Sample, bins: Ints, places: Floats | None = None, folds: Ints | None = None
    ) -> None:
        self.sample, self.bins = sample, bins
        self.folds = sample.folds if folds is None else folds
        self.size = int(bins.max()) + 1
        seen = self._outside(bins, self.size, None) > 0
        self.donors = bins if places is None or len(places) < 2 else self._nearest(seen, places)
        self.found = seen[self.donors, self.folds]
        self.support = self._outside(bins, self.size, sample.weights)[self.donors, self.folds]

    def skill(self) -> float:
        return self._brier_skill() if self.sample.values is None else self.r_squared(self.sample.values)

    def r_squared(self, target: Floats) -> float:
        weights = self.sample.weights
        target = target - target.mean()
        totals = self._outside(self.bins, self.size, weights * target)[self.donors, self.folds]
        return _r_squared(target, _ratio(totals, self.support) * self.found, weights)

    @cached_property
    def probabilities(self) -> tuple[Floats, Floats]:
        """For each row, the probability of its own class and the sum of all classes' squared ones."""
        labels, weights, classes = self.sample.labels, self.sample.weights, self.sample.label_count
        # Only the (bin, class) pairs that occur are counted, as all pairs could be too many.
        keys = np.concatenate([self.bins, self.donors]) * classes + np.tile(labels, 2)
        pairs = number_by_value(keys)
        own, borrowed = np.split(pairs, 2)
        outside = self._outside(own, int(pairs.max()) + 1, weights)
        bin_of_pair = np.empty(len(outside), np.int64)
        bin_of_pair[pairs] = keys // classes
        squares = np.stack(
            [totals_by(bin_of_pair, column * column, self.size) for column in outside.T], axis=1
        )

        prior = totals_by(labels, weights) / weights.sum()
        right = _ratio(outside[borrowed, self.folds], self.support)
        squared = _ratio(squares[self.donors, self.folds], self.support * self.support)
        return np.where(self.found, right, prior[labels]), np.where(
            self.found, squared, (prior * prior).sum()
        )

    def _brier_skill(self) -> float:
        weights = self.sample.weights
        right, squared = self.probabilities
        prior = totals_by(self.sample.labels, weights) / weights.sum()
        score = (weights * (1 - 2 * right + squared)).sum() / weights.sum()
        return _skill(float(score), float(1 - (prior * prior).sum()))

    def _outside(self, bins: Ints, size: int, amounts: Floats | None) -> Floats:
        """For each bin and fold, the sum of `amounts` over the bin's rows in the other folds."""
        return _outside_each_fold(
            totals_by(bins * FOLDS + self.folds, amounts, size * FOLDS).reshape(size, FOLDS)
        )

    def _nearest(self, seen: Mask, places: Floats) -> Ints:
        count = len(places)
        bins = np.arange(count, dtype=np.int64)[:, None]
        below = np.maximum.accumulate(np.where(seen[:count], bins, -1))
        above = np.minimum.accumulate(np.where(seen[:count], bins, count)[::-1])[::-1]
        on_line = np.minimum(self.bins, count - 1)
        lower, upper = below[on_line, self.folds], above[on_line, self.folds]
        # Halved, so that the distance between two huge values stays finite.
        halves = np.concatenate([places / 2, [np.inf, -np.inf]])
        nearest = np.where(halves[on_line] - halves[lower] <= halves[upper] - halves[on_line], lower, upper)
        return np.where((self.bins < count) & (nearest >= 0), nearest, self.bins)


def _outside_each_fold(by_fold: Floats) -> Floats:
    return cast(Floats, reduce(np.add, by_fold.T)[:, None] - by_fold)


def _ratio(top: Floats, bottom: Floats) -> Floats:
    return cast(Floats, np.divide(top, bottom, out=np.zeros_like(top), where=bottom > 0))


def _r_squared(actual: Floats, predicted: Floats, weights: Floats) -> float:
    errors, spread = actual - predicted, actual - (weights * actual).sum() / weights.sum()
    return _skill(float((weights * errors * errors).sum()), float((weights * spread * spread).sum()))


def _skill(error: float, baseline: float) -> float:
    return 1 - error / baseline if baseline > 0 else 0.0
