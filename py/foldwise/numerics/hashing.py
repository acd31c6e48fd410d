"""Hashes of 64 bits, for many values at once."""

import numpy as np
from numpy.typing import NDArray

Hashes = NDArray[np.uint64]

_ODD_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
HALF = np.uint64(32)


def stirred(hashes: Hashes) -> Hashes:
    """Let each bit sway the others, in place."""
    hashes ^= hashes >> HALF
    hashes *= _ODD_MULTIPLIER
    hashes ^= hashes >> HALF
    return hashes
