"""Logarithms and exponentials that give the same bits on every host.

`np.log`, `np.exp` and `**` call the platform's maths library, whose last bit differs between x86, ARM
and WebAssembly. These use only `frexp`, `ldexp` and the four operations, which IEEE 754 defines exactly.
They work element by element, keep the shape, never warn, and return float64.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from foldwise.aliases import Floats

# ln 2 in two parts. The first ends in 21 zero bits, so its product with any exponent is exact.
_LN2_HIGH = float.fromhex("0x1.62e42feep-1")
_LN2_LOW = float.fromhex("0x1.a39ef35793c76p-33")
LN2 = _LN2_HIGH + _LN2_LOW

# Each series stops where its next term falls below half a unit in the last place.
_ATANH_SERIES = [2 / (2 * term + 1) for term in range(1, 11)]
_EXP_SERIES = [1 / math.factorial(term) for term in range(2, 14)]

_EXP_SATURATES_AT = 750.0
_VALUES_IN_CACHE = 16_384


def log(values: ArrayLike) -> Floats:
    """The natural logarithm, within 1 unit in the last place: −inf at 0, and NaN below it."""
    return _by_blocks(_log, values)


def log2(values: ArrayLike) -> Floats:
    """The logarithm to base 2, exact at powers of 2."""
    return _by_blocks(_log2, values)


def log1p(values: ArrayLike) -> Floats:
    """log(1 + x), accurate also where x is tiny."""
    return _by_blocks(_log1p, values)


def exp(values: ArrayLike) -> Floats:
    """The exponential, within 1 unit in the last place: 0 and inf beyond the range of float64."""
    return _by_blocks(_exp, values)


def expm1(values: ArrayLike) -> Floats:
    """exp(x) − 1, accurate also where x is tiny."""
    return _by_blocks(_expm1, values)


def unit_exponent(values: Floats) -> int:
    """The power of two that brings these numbers within ±1, where no square or difference overflows."""
    return -int(np.frexp(np.abs(values).max(initial=0))[1])


def polynomial(x: Floats, coefficients: Sequence[float]) -> Floats:
    """c₀ + c₁x + c₂x² + … by Horner's rule."""
    result = np.full_like(x, coefficients[-1])
    for coefficient in reversed(coefficients[:-1]):
        result *= x
        result += coefficient
    return result


def _by_blocks(function: Callable[[Floats], Floats], values: ArrayLike) -> Floats:
    """Each function makes some thirty passes, which are several times faster over a block in the cache."""
    array = np.asarray(values, dtype=np.float64)
    flat = array.reshape(-1)
    result = np.empty(flat.shape)
    with np.errstate(all="ignore"):
        for start in range(0, flat.size, _VALUES_IN_CACHE):
            block = slice(start, start + _VALUES_IN_CACHE)
            result[block] = function(flat[block])
    return result.reshape(array.shape)


def _log(x: Floats) -> Floats:
    mantissa, exponent = _split_near_one(x)
    f = mantissa - 1.0
    s = f / (2.0 + f)
    # log(1 + f) = 2 atanh(s), arranged so that the exact term f is added last.
    tail = s * s * polynomial(s * s, _ATANH_SERIES)
    half_square = 0.5 * f * f
    small = half_square - (s * (half_square + tail) + exponent * _LN2_LOW)
    result = exponent * _LN2_HIGH - (small - f)
    if not (x.min() > 0 and x.max() < np.inf):
        return np.select([x == 0, x == np.inf, x > 0], [-np.inf, np.inf, result], np.nan)
    return result


def _log2(x: Floats) -> Floats:
    mantissa, exponent = _split_near_one(x)
    return exponent + _log(mantissa) / LN2


def _split_near_one(x: Floats) -> tuple[Floats, Floats]:
    """x as mantissa × 2^exponent, with the mantissa between √½ and √2."""
    mantissa, exponent = np.frexp(x)
    doubled = (mantissa < math.sqrt(0.5)).astype(np.float64)
    return mantissa * (1.0 + doubled), exponent - doubled


def _log1p(x: Floats) -> Floats:
    rounded = 1.0 + x
    lost = (x - (rounded - 1.0)) / rounded
    return _log(rounded) + np.where(np.isfinite(lost), lost, 0.0)


def _exp(x: Floats) -> Floats:
    remainder_expm1, doublings = _reduce_exponent(x)
    return np.where(np.isnan(x), np.nan, np.ldexp(1.0 + remainder_expm1, doublings.astype(np.int32)))


def _expm1(x: Floats) -> Floats:
    remainder_expm1, doublings = _reduce_exponent(x)
    scale = np.ldexp(1.0, doublings.astype(np.int32))
    return np.where(np.abs(x) < 36, (scale - 1.0) + scale * remainder_expm1, _exp(x) - 1.0)


def _reduce_exponent(x: Floats) -> tuple[Floats, Floats]:
    """exp(r) − 1 and k, where x = k ln 2 + r and |r| ≤ ½ ln 2."""
    bounded = np.clip(x, -_EXP_SATURATES_AT, _EXP_SATURATES_AT)
    doublings = np.rint(bounded / LN2)
    r = (bounded - doublings * _LN2_HIGH) - doublings * _LN2_LOW
    return r + r * r * polynomial(r, _EXP_SERIES), doublings
