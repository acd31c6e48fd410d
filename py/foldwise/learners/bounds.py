"""What a numeric target can be, going by its training values: their sign, and 0 to 100% for a share."""

from dataclasses import dataclass, replace

import numpy as np

from foldwise.aliases import Floats
from foldwise.learners.learner import Fold, Prediction

# What was never 0, such as a price, may go well below anything seen. Only time takes it to nothing.
_LEAST_SHARE_OF_SMALLEST = 0.1
_ROWS_AT_A_CEILING = 3


@dataclass(frozen=True)
class Bounds:
    low: float = -np.inf
    high: float = np.inf

    @classmethod
    def of(cls, fold: Fold) -> "Bounds":
        if fold.classes:
            return cls()
        least, most = float(fold.labels.min()), float(fold.labels.max())
        share = _LEAST_SHARE_OF_SMALLEST if fold.times is None else 0.0
        if least >= 0:
            return cls(share * least, _ceiling(fold, most))
        return cls(high=share * most) if most <= 0 else cls()

    def clip(self, values: Floats) -> Floats:
        return values if self == Bounds() else np.clip(values, self.low, self.high)

    def kept(self, prediction: Prediction) -> Prediction:
        held_out = None if prediction.held_out is None else self.clip(prediction.held_out)
        return replace(prediction, values=self.clip(prediction.values), held_out=held_out)


def _ceiling(fold: Fold, most: float) -> float:
    """A target that nothing calls a share is one if it runs up against 1 or 100 and never passes it."""
    if fold.whole is not None:
        return fold.whole if most <= fold.whole else np.inf
    for whole in (1.0, 100.0):
        is_crowded = np.count_nonzero(fold.labels >= 0.98 * whole) >= _ROWS_AT_A_CEILING
        # A series that has just reached 100 may well go on.
        if most <= whole and is_crowded and (fold.times is None or _has_turned_back(fold, whole)):
            return whole
    return np.inf


def _has_turned_back(fold: Fold, whole: float) -> bool:
    assert fold.times is not None
    times = fold.times[fold.train]
    return bool(times[fold.labels >= 0.98 * whole].min() < np.median(times))
