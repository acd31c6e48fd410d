"""The recursion of exponential smoothing, run for many series and many settings at once."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from foldwise.aliases import Floats
from foldwise.learners.series.panel import Panel
from foldwise.learners.series.seasons import LEAST_FACTOR
from foldwise.steps import Steps

_PERIODS_PER_STEP = 128


@dataclass(frozen=True, eq=False)
class Rates:
    """By setting: the share of a miss that each state takes up, and of the slope that lasts a period."""

    level: Floats
    slope: Floats
    season: Floats
    damping: Floats


@dataclass(frozen=True, eq=False)
class States:
    level: Floats
    """(series, settings), like `slope`."""
    slope: Floats
    profile: Floats
    """(season, series, settings), from the phase of the period after the panel's last."""


class Judge(NamedTuple):
    """How misses count. The arrays are (series, periods)."""

    sizes: Floats
    """Misses are measured in these."""
    limits: Floats
    """A miss teaches no more than this, unless the one before was as large: once may be a fluke."""
    squares: bool


def smooth(panel: Panel, rates: Rates, states: States, judge: Judge, *, multiplies: bool) -> Steps[Floats]:
    """Move `states` from before each series' first period to its last. A missing period teaches nothing.

    Returns each setting's sum of absolute misses one period ahead, or of their squares.
    """
    width, season = panel.values.shape[1], len(states.profile)
    values, known, weights, limits = (
        np.where(panel.known, each, 0.0).T[:, :, None]
        for each in (panel.values, panel.known, 1 / judge.sizes, judge.limits)
    )
    losses, latest = np.zeros_like(states.level), np.zeros_like(states.level)
    for start, stop in pairwise([*np.unique(panel.starts).tolist(), width]):
        begun = slice(int(np.searchsorted(panel.starts, start, "right")))
        level, slope, loss, size = (each[begun] for each in (states.level, states.slope, losses, latest))
        floor = panel.least[begun] / 10
        for at in range(start, stop):
            phase = states.profile[(at - width) % season, begun]
            slope *= rates.damping
            level += slope
            miss = values[at, begun] - (level * phase if multiplies else level + phase)
            miss *= known[at, begun]
            limit = np.maximum(size, limits[at, begun])
            weighed = np.abs(miss, out=size) * weights[at, begun]
            loss += weighed * weighed if judge.squares else weighed
            miss = np.maximum(np.minimum(miss, limit), -limit)
            change = miss / phase if multiplies else miss
            if season > 1:
                phase += rates.season * (miss / np.maximum(level, floor) if multiplies else miss)
                if multiplies:
                    np.maximum(phase, LEAST_FACTOR, out=phase)
            level += rates.level * change
            slope += rates.slope * change
            if (width - at) % _PERIODS_PER_STEP == 0:
                yield at / width
    return losses
