"""The normal and Student distributions and log-factorials, with the same bits on every host."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from foldwise.aliases import Floats
from foldwise.numerics.elementary import exp, log, log1p, polynomial

_HALF_LOG_TWO_PI = 0.9189385332046728
_STIRLING_SERIES = [1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188, -691 / 360360]
_STIRLING_HOLDS_FROM = 15
_CONVERGED = 1e-15


def log_gamma(values: ArrayLike) -> Floats:
    """log Γ(x) for x > 0, so that `log_gamma(n + 1)` is log n!."""
    x = np.array(values, dtype=np.float64)
    climbed = np.ones_like(x)
    while (low := x < _STIRLING_HOLDS_FROM).any():
        climbed = np.where(low, climbed * x, climbed)
        x = np.where(low, x + 1.0, x)
    correction = polynomial(np.asarray(1.0 / (x * x)), _STIRLING_SERIES) / x
    return np.asarray((x - 0.5) * log(x) - x + _HALF_LOG_TWO_PI + correction - log(climbed))


@lru_cache
def normal_critical(level: float) -> float:
    """The z for which ±z holds `level` of a standard normal distribution: 1.96 for 0.95."""
    return _solve_increasing(_normal_within, level)


@lru_cache
def student_critical(level: float, freedom: int) -> float:
    """The t for which ±t holds `level` of Student's distribution."""
    return _solve_increasing(lambda t: 1.0 - student_p_value(t, freedom), level)


@lru_cache(maxsize=4_096)
def student_p_value(t: float, freedom: int) -> float:
    """The chance that Student's distribution falls outside ±t."""
    if t * t == 0:
        return 1.0
    a, b = freedom / 2, 0.5
    odds = t * t / freedom
    x = 1.0 / (1.0 + odds)
    # The answer is the incomplete beta function I_x(a, b), whose fraction converges on one side only.
    of_odds, of_inverse = log1p([odds, 1.0 / odds]).tolist()
    front = float(exp(-a * of_odds - b * of_inverse - _log_beta(a, b)))
    if x < (a + 1) / (a + b + 2):
        return front / (a * _beta_fraction(x, a, b))
    return 1.0 - front / (b * _beta_fraction(odds * x, b, a))


@lru_cache
def _log_beta(a: float, b: float) -> float:
    first, second, both = log_gamma([a, b, a + b])
    return float(first + second - both)


def _beta_fraction(x: float, a: float, b: float) -> float:
    """The continued fraction 1 + d₁/(1 + d₂/(1 + …)) of the incomplete beta function, by Lentz's method."""
    value, upper, lower, step = 1.0, 1.0, 0.0, 0
    while True:
        step += 1
        m = step // 2
        numerator = -(a + m) * (a + b + m) if step % 2 else m * (b - m)
        d = numerator * x / ((a + step - 1) * (a + step))
        upper, lower = 1.0 + d / upper, 1.0 / (1.0 + d * lower)
        value *= upper * lower
        if not abs(upper * lower - 1.0) > _CONVERGED:
            return value


def _normal_within(z: float) -> float:
    """P(|Z| ≤ z) = 2 φ(z) (z + z³/3 + z⁵/15 + …), a series without cancellation."""
    term, series, odd = z, z, 1
    while term > series * _CONVERGED / 100:
        odd += 2
        term *= z * z / odd
        series += term
    return math.sqrt(2 / math.pi) * float(exp(-0.5 * z * z)) * series


def _solve_increasing(function: Callable[[float], float], level: float) -> float:
    if not 0 < level <= 1 - 1e-12:
        raise ValueError(f"A level lies between 0 and 1, not at {level}.")
    low, high = 0.0, 1.0
    while function(high) < level:
        low, high = high, 2 * high
    while low < (middle := (low + high) / 2) < high:
        low, high = (middle, high) if function(middle) < level else (low, middle)
    return high
