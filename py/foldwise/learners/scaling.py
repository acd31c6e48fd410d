"""TabICL's feature scaling. Each step learns from the training rows, and returns its transform."""

from collections.abc import Callable

import numpy as np

from foldwise.aliases import Floats

_EPSILON = 1e-6
_LARGEST_SCORE = 100
_OUTLIER_DEVIATIONS = 4
_GOLDEN = (5**0.5 - 1) / 2
_SEARCH_STEPS = 26


class Scaling:
    def __init__(self, train: Floats, *, power: bool) -> None:
        self._steps = []
        for fit in [_z_scores, _yeo_johnson, _soft_clip] if power else [_z_scores, _soft_clip]:
            self._steps.append(fit(train))
            train = self._steps[-1](train)
        self.train = train

    def of(self, features: Floats) -> Floats:
        for transform in self._steps:
            features = transform(features)
        return features


def _z_scores(train: Floats) -> Callable[[Floats], Floats]:
    mean, deviation = train.mean(axis=0), train.std(axis=0) + _EPSILON
    return lambda x: np.clip((x - mean) / deviation, -_LARGEST_SCORE, _LARGEST_SCORE)


def _soft_clip(train: Floats) -> Callable[[Floats], Floats]:
    """Past four deviations, measured without the outliers themselves, values grow logarithmically."""

    def bounds(values: Floats) -> tuple[Floats, Floats]:
        deviation = np.nanstd(values, axis=0, ddof=min(1, len(values) - 1))
        mean, reach = np.nanmean(values, axis=0), _OUTLIER_DEVIATIONS * np.maximum(deviation, _EPSILON)
        return mean - reach, mean + reach

    low, high = bounds(train)
    low, high = bounds(np.where((train < low) | (train > high), np.nan, train))

    def transform(x: Floats) -> Floats:
        x = np.maximum(low - np.log1p(np.abs(x)), x)
        return np.minimum(high + np.log1p(np.abs(x)), x)

    return transform


def _yeo_johnson(train: Floats) -> Callable[[Floats], Floats]:
    """The power that makes each column most nearly normal, followed by standardisation."""
    varying = np.ptp(train, axis=0) > 0
    powers = np.ones(train.shape[1])
    powers[varying] = _likeliest_powers(train[:, varying])
    bent = _bend(_signed_log(train), powers)
    mean, deviation = bent.mean(axis=0), np.where(varying, bent.std(axis=0), 1.0)
    return lambda x: (_bend(_signed_log(x), powers) - mean) / deviation


def _likeliest_powers(train: Floats) -> Floats:
    logs = _signed_log(train)
    mean_log = logs.mean(axis=0)

    def log_likelihood(powers: Floats) -> Floats:
        likelihood: Floats = (powers - 1) * mean_log - np.log(_bend(logs, powers).var(axis=0)) / 2
        return likelihood

    # SciPy's range, within which values 20 times the largest seen can still be squared.
    limits, reach = np.finfo(np.float64), np.log1p(20 * np.abs(train).max(axis=0))
    highest = (np.log(limits.max) + np.log(limits.eps)) / 2 / reach
    return _maximize(log_likelihood, 2 - highest, highest)


def _maximize(concave: Callable[[Floats], Floats], low: Floats, high: Floats) -> Floats:
    """Golden-section search, on all columns at once, until a parabola fits the peak."""
    best = low + _GOLDEN * (high - low)
    best_height = concave(best)
    for _ in range(_SEARCH_STEPS):
        probe = np.where(
            best - low > high - best, high - _GOLDEN * (high - low), low + _GOLDEN * (high - low)
        )
        height = concave(probe)
        better = height > best_height
        best, worse = np.where(better, probe, best), np.where(better, best, probe)
        best_height = np.maximum(height, best_height)
        low, high = np.where(worse < best, worse, low), np.where(worse < best, high, worse)
    step = high - low
    left, right = concave(best - step), concave(best + step)
    bend = 2 * best_height - left - right
    return np.clip(best + step * (right - left) / np.where(bend > 0, 2 * bend, np.inf), low, high)


def _signed_log(x: Floats) -> Floats:
    return np.copysign(np.log1p(np.abs(x)), x)


def _bend(signed_logs: Floats, powers: Floats) -> Floats:
    """Yeo-Johnson's transform of x, given sign(x) log(1 + |x|)."""
    rates = np.where(signed_logs >= 0, _not_zero(powers), _not_zero(powers - 2))
    return np.expm1(rates * signed_logs) / rates


def _not_zero(rates: Floats) -> Floats:
    """A rate of 0 has the logarithm itself as its limit, which a tiny rate reproduces."""
    return np.where(rates == 0, 1e-100, rates)
