"""Which season each series has, and its parting into a smooth trend and a profile that repeats."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foldwise.aliases import Floats, Ints, Mask
from foldwise.learners.series.panel import Panel, divided, over_time
from foldwise.numerics import log, row_totals

LEAST_FACTOR = 0.01
_ROUNDS_TO_SEE = 1.5
_SHORTEST_REACH = 4
_PASSES = 3
# From this length a profile is partly a curve, on which neighbouring periods agree.
_SHORTEST_CURVE = 12
_LEAST_NOISE = 1e-24
_SLOW_WAVES = 3
# A long season has seldom come round often, and a false one does more harm.
_LONGEST_SHORT, _MORE_DOUBT = 24, 0.7


@dataclass(frozen=True, eq=False)
class Parts:
    trend: Floats
    """(series, periods)"""
    profile: Floats
    """(series, season): what is added to the trend, or multiplies it, from the period after the last."""
    multiplies: bool
    freedom: Floats
    """How many numbers the profile amounts to, now that it is shrunk."""
    evidence: Floats
    """For what the season adds to shorter ones, in standard deviations of what noise would give."""

    @classmethod
    def of(cls, panel: Panel, season: int, seasons: Sequence[int], *, multiplies: bool) -> "Parts":
        """The profile builds on those of the `seasons` that divide it. To multiply, values are above 0."""
        values, none = panel.values, np.zeros(len(panel.values))
        line = _LocalLine(panel, max(season, _SHORTEST_REACH))
        parts = cls(values, np.full((len(values), season), 1.0 * multiplies), multiplies, none, none)
        for passes_left in reversed(range(_PASSES if season > 1 else 1)):
            trend = line.through(parts.adjusted(panel))
            if multiplies:
                trend = np.maximum(trend, panel.least / 2)
            left = values / trend - 1 if multiplies else values - trend
            effects, freedom, evidence = _phase_means(panel, left, season), none, none
            if season > 1 and not passes_left:
                shorter = [each for each in sorted(seasons) if each < season and season % each == 0]
                effects, freedom, evidence = _shrunk(panel, left, effects, shorter)
            profile = np.maximum(1 + effects, LEAST_FACTOR) if multiplies else effects
            parts = cls(trend, profile, multiplies, freedom, evidence)
        return parts

    def adjusted(self, panel: Panel) -> Floats:
        """The values without their season."""
        repeated = _repeated(self.profile, panel)
        return panel.values / repeated if self.multiplies else panel.values - repeated

    def sizes(self, panel: Panel) -> Floats:
        """What misses are in proportion to."""
        return self.trend * _repeated(self.profile, panel) if self.multiplies else np.ones_like(self.trend)


def best_seasons(panel: Panel, seasons: Sequence[int], doubts: Floats) -> Ints:
    """Each series' season, or 1. Its evidence must exceed the series' doubt, and that for any rival."""
    best, most = np.ones(len(doubts), np.int64), doubts
    for season in sorted(seasons):
        is_seen = panel.values.shape[1] - panel.starts >= _ROUNDS_TO_SEE * season
        if is_seen.any():
            evidence = Parts.of(panel, season, seasons, multiplies=False).evidence
            is_better = is_seen & (
                evidence
                > np.where(season % best == 0, doubts, most) + (season > _LONGEST_SHORT) * _MORE_DOUBT
            )
            best = np.where(is_better, season, best)
            most = np.where(is_better, np.maximum(evidence, most), most)
    return best


class _LocalLine:
    """At each period, the line of least squares through the values in reach. Windows slide in at the ends."""

    def __init__(self, panel: Panel, reach: int) -> None:
        width, starts = panel.values.shape[1], panel.starts[:, None]
        self._first = np.maximum(np.minimum(np.arange(width) - reach, width - 1 - 2 * reach), starts)
        self._last = np.minimum(self._first + 2 * reach, width - 1)
        self._panel = panel
        self._count = self._sums(np.ones(width))
        self._middle = divided(self._sums(panel.times), self._count)
        self._squares = self._sums(panel.times * panel.times) - self._count * self._middle * self._middle

    def through(self, values: Floats) -> Floats:
        times, sums = self._panel.times, self._sums(values)
        slope = divided(self._sums(values * times) - self._middle * sums, self._squares)
        line = divided(sums, self._count) + slope * (times - self._middle)
        return np.where(self._count > 0, line, np.nan_to_num(values))

    def _sums(self, values: Floats) -> Floats:
        """The two ends count half, so that every phase counts alike."""
        values = np.where(self._panel.known, values, 0.0)
        running = np.cumsum(values, axis=1) - values / 2
        return np.take_along_axis(running, self._last, 1) - np.take_along_axis(running, self._first, 1)


def _phase_means(panel: Panel, left: Floats, season: int) -> Floats:
    """Centred, and 0 for a phase that never occurs."""
    counts = _by_phase(panel.known, season)
    means = divided(_by_phase(np.where(panel.known, left, 0.0), season), counts)
    return np.where(counts > 0, means - (row_totals(means) / row_totals(counts > 0))[:, None], 0.0)


def _shrunk(
    panel: Panel, left: Floats, means: Floats, shorter: Sequence[int]
) -> tuple[Floats, Floats, Floats]:
    """The phases' means built up in layers, with their freedom and evidence.

    The layers are the shorter cycles, a curve, and what remains. Each is shrunk by the share of it that
    noise would give, as James and Stein's estimator is.
    """
    season = means.shape[1]
    counts = _by_phase(panel.known, season)
    seen = row_totals(counts > 0)
    spare = np.maximum(panel.counts - seen - panel.counts / (2 * season) - 1, 1)
    misses = np.where(panel.known, left - _repeated(means, panel), 0.0)
    stretch = season // 24 * 2 + (3 if _SHORTEST_CURVE <= season < 24 else 1)
    slow = _moving_sums(np.pad(misses, ((0, 0), (stretch // 2, stretch // 2))), stretch) / stretch
    # A series that wanders has more noise in its slow movements, from which a curve could be read.
    rough = (misses - slow) * np.sqrt(stretch / (stretch - 1)) if stretch > 1 else misses
    layers = [(cycle, 1, rough) for cycle in shorter]
    layers += [(season, stretch, slow * np.sqrt(stretch))] * (stretch > 1) + [(season, 1, rough)]

    effects, freedom, evidence = np.zeros_like(means), np.zeros(len(means)), np.full(len(means), -np.inf)
    rest, taken = means, np.zeros(len(means))
    for cycle, width, noise in layers:
        layer = divided(_pooled(rest * counts, cycle, width), _pooled(counts, cycle, width))
        free = np.maximum(np.minimum(cycle / width, seen) - 1 - (taken if width == 1 else 0), 1)
        repeated, by_chance = _repeated(layer, panel), free / spare
        ratio = _ratio(panel, repeated, noise) / by_chance
        belief = 1 - 1 / np.maximum(ratio, 1)
        effects, freedom = effects + belief[:, None] * layer, freedom + belief * free
        rest, taken = rest - layer, taken + free
        if cycle == season:
            # Any two years of a random walk look a little alike, as a few slow waves make up each.
            # So either its changes must repeat too, or the likeness must be more than a few waves' luck.
            of_changes = _ratio(panel, *(panel.changes(each, width) for each in (repeated, noise)))
            by_changes = log(of_changes / by_chance) / np.sqrt(3 / free + 3 * width / spare)
            by_waves = log(ratio) / np.sqrt(2 / _SLOW_WAVES * (1 + seen / spare))
            evidence = np.maximum(evidence, np.maximum(by_changes, by_waves))
    return effects, freedom, evidence


def _ratio(panel: Panel, signal: Floats, noise: Floats) -> Floats:
    return panel.mean(signal * signal) / (panel.mean(noise * noise) + _LEAST_NOISE)


def _pooled(by_phase: Floats, cycle: int, width: int) -> Floats:
    """For each phase, the sum over `width` neighbours and over the phases that are whole cycles away."""
    around = np.pad(_by_phase(by_phase, cycle), ((0, 0), (width // 2, width // 2)), "wrap")
    return np.tile(_moving_sums(around, width), by_phase.shape[1] // cycle)


def _moving_sums(values: Floats, width: int) -> Floats:
    running = np.cumsum(np.pad(values, ((0, 0), (1, 0))), axis=1)
    return running[:, width:] - running[:, :-width]


def _by_phase(values: Floats | Mask, season: int) -> Floats:
    padded = np.pad(np.asarray(values, np.float64), ((0, 0), (-values.shape[1] % season, 0)))
    return over_time(padded.reshape(len(values), -1, season))


def _repeated(profile: Floats, panel: Panel) -> Floats:
    return profile[:, np.arange(-panel.values.shape[1], 0) % profile.shape[1]]
