"""Elo as TabArena computes it: a Bradley-Terry fit of battles, with intervals from resampling tables."""

import math
from typing import Literal

import numpy as np

from foldwise.aliases import Floats

SCALE = 400
ANCHORED_AT = 1000
RESAMPLES = 1000

Side = Literal["above", "below"]

_POINTS_PER_LOG_ODDS = SCALE / math.log(10)
# TabArena's penalty. It moves no rating that the battles determine, and keeps the others finite.
_RIDGE = 1 / (1e6 * math.log(10) ** 2)
_MOST_STEPS, _LONGEST_STEP, _SETTLED = 200, 2.0, 1e-7


def battles(errors: Floats) -> Floats:
    """From one table's (splits, entrants), the share of splits on which i beat j. A tie is half a win."""
    own, other = errors[:, :, None], errors[:, None, :]
    wins: Floats = ((own < other) + 0.5 * (own == other)).mean(axis=0)
    np.fill_diagonal(wins, 0)
    return wins


def ratings(wins: Floats, anchor: int | None) -> Floats:
    """The likeliest ratings for wins of (..., entrants, entrants). With no anchor, their mean is anchored."""
    strengths = _strengths(wins)
    origin = strengths.mean(axis=-1, keepdims=True) if anchor is None else strengths[..., [anchor]]
    points: Floats = ANCHORED_AT + _POINTS_PER_LOG_ODDS * (strengths - origin)
    return points


def resample(wins: Floats, resamples: int) -> Floats:
    """From each table's wins, the total wins of each draw of as many tables."""
    tables, random = len(wins), np.random.default_rng(0)
    drawn = [np.bincount(random.choice(tables, tables), minlength=tables) for _ in range(resamples)]
    return np.tensordot(drawn, wins, 1)


def intervals(resampled: Floats, anchor: int | None) -> Floats:
    """95% intervals, as (entrants, 2).

    Every resample is anchored anew. Were it centred, a baseline that wins nothing in some resamples would
    shift all other ratings in those, and widen every interval.
    """
    ends: Floats = np.quantile(ratings(resampled, anchor), [0.025, 0.975], axis=0)
    return ends.T


def separated(wins: Floats, anchor: int) -> list[Side | None]:
    """Who is not linked to the anchor by chains of wins both ways, so that only the penalty sets the gap."""
    leads_to = (wins > 0) | np.eye(len(wins), dtype=np.bool_)
    for _ in range(len(wins).bit_length()):
        leads_to = leads_to @ leads_to
    return [
        None if is_above == is_below else "above" if is_above else "below"
        for is_above, is_below in zip(leads_to[:, anchor], leads_to[anchor], strict=True)
    ]


def _strengths(wins: Floats) -> Floats:
    """Newton's method on the penalised log-likelihood, which is concave."""
    losses, identity = wins.swapaxes(-1, -2), np.eye(wins.shape[-1])
    strengths = np.zeros(wins.shape[:-1])
    for _ in range(_MOST_STEPS):
        winning = 1 / (1 + np.exp(strengths[..., None, :] - strengths[..., :, None]))
        losing = winning.swapaxes(-1, -2)
        slope = (wins * losing - losses * winning).sum(axis=-1) - _RIDGE * strengths
        variances = (wins + losses) * winning * losing
        curvature = identity * (variances.sum(axis=-1, keepdims=True) + _RIDGE) - variances
        step = np.linalg.solve(curvature, slope[..., None])[..., 0]
        length = np.abs(step).max(axis=-1, keepdims=True)
        strengths += step * _LONGEST_STEP / np.maximum(length, _LONGEST_STEP)
        if length.max() < _SETTLED:
            break
    return strengths
