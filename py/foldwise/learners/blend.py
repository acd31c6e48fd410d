"""A weighted mean of models, with weights learned from their predictions of held-out training rows."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations

import numpy as np

from foldwise.aliases import Floats, Ints, Mask
from foldwise.learners.learner import Fold, Prediction
from foldwise.learners.objectives import sum_of_outputs
from foldwise.learners.outlook import Outlook
from foldwise.learners.sampling import evenly_spaced
from foldwise.learners.series.methods import SERIES
from foldwise.numerics import mean, row_totals, sample_variance, total, totals_by
from foldwise.splits.counting import number_by_value

# The pull towards equal weights, in rows' worth of evidence. It keeps a few rows from deciding everything.
_PRIOR_ROWS = 4.0
# More rows would not move three weights, and each step passes over them all.
_MOST_ROWS = 20_000
_STEPS = 200
_LEAST_PROBABILITY = 1e-6
_LARGEST_MISS = 10.0
"""In usual misses, so that one series that has broken down does not decide for all."""
_BEYOND_CHANCE = 4.0
"""The square of the standard errors from which a gain counts."""


def blend(fold: Fold, parts: Mapping[str, Prediction]) -> Prediction:
    held = [part.held_out for part in parts.values() if part.held_out is not None]
    if len(held) < len(parts):
        return mix(parts, dict.fromkeys(parts, 1 / len(parts)))
    rows = np.flatnonzero(np.logical_and.reduce([is_held(each) for each in held])).astype(np.int64)
    rows = evenly_spaced(rows, _MOST_ROWS) if len(rows) else rows
    if fold.classes:
        labels = fold.labels[rows].astype(np.intp)
        weights = _likeliest_mixture(np.stack([each[rows, labels] for each in held]))
    else:
        weights = _least_squares(np.stack([each[rows] - fold.labels[rows] for each in held]))
    return mix(parts, dict(zip(parts, weights.tolist(), strict=True)))


def blend_forecasts(outlook: Outlook, parts: Mapping[str, Prediction]) -> Prediction:
    """Weigh each series alike. The series' own models keep what the others have not clearly earned."""
    misses = np.clip([outlook.misses(part) for part in parts.values()], -_LARGEST_MISS, _LARGEST_MISS)
    is_judged = ~np.isnan(misses).any(axis=0)
    misses, rows = misses[:, is_judged], outlook.judged[is_judged]
    weights = _least_squares(misses)
    if SERIES in parts:
        is_own = np.array([name == SERIES for name in parts])
        gains = np.abs(misses[is_own][0]) - np.abs(row_totals(misses.T * weights))
        # Rows miss alike within a series, and within a period.
        units = outlook.runs[rows], outlook.past.periods(outlook.earlier.rows[rows])
        weights = is_own + min(_belief(gains, each) for each in units) * (weights - is_own)
    return mix(parts, dict(zip(parts, weights.tolist(), strict=True)))


def _belief(gains: Floats, units: Ints) -> float:
    """Give the share of a gain that chance would not explain, where only whole units are independent."""
    sums = totals_by(number_by_value(units), gains)
    if len(sums) < 2 or (gain := mean(sums)) <= 0:
        return 0.0
    return max(1 - _BEYOND_CHANCE * sample_variance(sums) / len(sums) / (gain * gain), 0.0)


def mix(parts: Mapping[str, Prediction], weights: Mapping[str, float]) -> Prediction:
    """It took as long as all its parts, and reports the members and sampling of the one that has any."""
    return replace(
        max(parts.values(), key=lambda part: part.members or 0),
        values=np.add.reduce([weights[name] * part.values for name, part in parts.items()]),
        held_out=_mix_held_out(parts, weights),
        weights=weights,
        seconds=total([part.seconds for part in parts.values()]),
    )


def is_held(held_out: Floats) -> Mask:
    return ~np.isnan(held_out.reshape(len(held_out), -1)[:, 0])


def _mix_held_out(parts: Mapping[str, Prediction], weights: Mapping[str, float]) -> Floats | None:
    """A row that one part skipped gets the mix of the others, if those carry most of the weight."""
    held = [(weights[name], part.held_out) for name, part in parts.items() if part.held_out is not None]
    if len(held) < len(parts):
        return None
    present = np.add.reduce([weight * ~np.isnan(values) for weight, values in held])
    summed = np.add.reduce([weight * np.nan_to_num(values) for weight, values in held])
    mixed: Floats = summed / np.where(present > 0.5, present, np.nan)
    return mixed


def _likeliest_mixture(likelihoods: Floats) -> Floats:
    """Expectation-maximisation on (models, rows) of the probability given to each row's true class."""
    models, rows = likelihoods.shape
    weights, likelihoods = np.full(models, 1 / models), likelihoods + _LEAST_PROBABILITY
    for _ in range(_STEPS):
        claimed = weights * row_totals(likelihoods / sum_of_outputs(weights[:, None] * likelihoods))
        weights = (claimed + _PRIOR_ROWS / models) / (rows + _PRIOR_ROWS)
    return weights


def _least_squares(errors: Floats) -> Floats:
    """The best weights from 0 to 1 with a sum of 1, found by trying each set of models."""
    models, rows = errors.shape
    errors = errors / (np.abs(errors).max(initial=0) or 1)
    products = row_totals(errors[:, None] * errors)
    products += np.eye(models) * (_PRIOR_ROWS * products.diagonal().min() / max(rows, 1) + 1e-9)
    candidates = []
    for used in (list(each) for size in range(models) for each in combinations(range(models), size + 1)):
        weights = np.zeros(models)
        weights[used] = np.linalg.solve(products[np.ix_(used, used)], np.ones(len(used)))
        if (weights >= 0).all():
            candidates.append(weights / total(weights))
    return min(candidates, key=lambda weights: total(products * np.outer(weights, weights)))
