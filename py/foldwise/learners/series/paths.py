"""Where a method expects each series of a panel to go."""

from dataclasses import dataclass

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.numerics import expm1, log, row_totals

DAMPINGS = np.array([1.0, 0.98, 0.9, 0.8])


@dataclass(frozen=True, eq=False)
class Path:
    level: Floats
    slopes: Floats
    """(series, dampings): the part of the slope that fades at each of `DAMPINGS`."""
    profile: Floats
    """(series, season)"""
    multiplies: bool = False

    @classmethod
    def straight(cls, level: Floats, slope: Floats, profile: Floats, *, multiplies: bool = False) -> "Path":
        return cls(level, slope[:, None] * (DAMPINGS == 1), profile, multiplies)

    def at(self, series: Ints, leads: Ints) -> Floats:
        distinct, of_lead = np.unique(leads, return_inverse=True)
        ahead, fading = distinct[:, None].astype(np.float64), DAMPINGS[1:]
        carried = np.concatenate([ahead, expm1(ahead * log(fading)) * fading / (fading - 1)], axis=1)
        trend = self.level[series] + row_totals(self.slopes[series] * carried[of_lead])
        phase = self.profile[series, (leads - 1) % self.profile.shape[1]]
        values: Floats = trend * phase if self.multiplies else trend + phase
        return values
