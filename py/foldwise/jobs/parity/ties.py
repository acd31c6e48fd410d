"""Rows so nearly tied that a rounding difference can change their class or their rank."""

import numpy as np

from foldwise.aliases import Floats, Mask


def untie(reference: Floats, other: Floats, tolerance: float) -> tuple[Floats, Mask]:
    """`other` with the reference's probabilities in every row that tipped, and which rows those are.

    Only rows within `tolerance` of the reference count. Two such rows can swap places, or a row can
    change class, only where they were tied within twice that.
    """
    close = (np.abs(reference - other) <= tolerance).all(axis=1)
    classes, ranks = reference.argmax(axis=1), _ranks(reference)
    tipped, mended = np.zeros(len(reference), dtype=bool), other
    # Restoring a row can move it past a neighbour, so repeat until the order stands.
    while (
        moved := close
        & ~tipped
        & ((mended.argmax(axis=1) != classes) | (_ranks(mended) != ranks).any(axis=1))
    ).any():
        tipped |= moved
        mended = np.where(tipped[:, None], reference, other)
    return mended, tipped


def _ranks(probabilities: Floats) -> Floats:
    """Among all rows and classes at once, since micro averages pool them. Equal values share a rank."""
    ordered = np.sort(probabilities, axis=None)
    return (
        np.searchsorted(ordered, probabilities) + np.searchsorted(ordered, probabilities, side="right")
    ) / 2
