"""The forecasts to beat: that a series stays as it is, or repeats its last season."""

from dataclasses import dataclass

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.learners.learner import Fit, Fold, Prediction, Rows
from foldwise.learners.outlook import Outlook
from foldwise.learners.past import Past, Reach, known_until
from foldwise.numerics import row_totals, total
from foldwise.steps import Work

_LEAST_DOUBT = 0.01


@dataclass(frozen=True)
class Naive:
    """A series without that season gets its last value, and a new series the mean of all."""

    seasonal: bool
    reach: Reach | None
    outlook: Outlook | None = None
    """With one, it is held out on the same windows as the other models."""

    async def fit(self, fold: Fold) -> Work[Fit]:
        model = _Repeater(self.outlook.past if self.outlook else Past(fold), self)
        yield Fit(model, Prediction(model.values(fold.rows(fold.test)), held_out=model.held_out))


class _Repeater:
    def __init__(self, past: Past, naive: Naive) -> None:
        self._past, self._seasonal = past, naive.seasonal
        self._usual = usual = row_totals(past.labels.T) / len(past.labels)
        if outlook := naive.outlook:
            repeated = np.full_like(past.labels, np.nan)
            repeated[outlook.held] = self._repeat(outlook.earlier.rows, outlook.earlier.as_of)
        else:
            repeated = self._repeat(past.train, known_until(past, naive.reach))
        self._trust = _trust(repeated - usual, past.labels - usual) if past.fold.classes else None
        self.held_out = self._trusted(repeated)

    async def predict(self, rows: Rows) -> Work[Floats]:
        yield self.values(rows)

    def values(self, rows: Rows) -> Floats:
        repeated = self._repeat(rows, self._past.known_for(rows))
        return self._trusted(np.where(np.isnan(repeated), self._usual, repeated))

    def _trusted(self, repeated: Floats) -> Floats:
        return repeated[:, 0] if self._trust is None else self._usual + self._trust * (repeated - self._usual)

    def _repeat(self, rows: Rows, as_of: Ints) -> Floats:
        last = self._past.recent(rows, as_of)
        earlier = self._past.same_phase(rows, as_of) if self._seasonal else last
        return np.where(np.isnan(earlier), last, earlier)


def _trust(repeated: Floats, actual: Floats) -> float:
    """How far a class's last share has carried over. Taken at its word, one change would be infinite loss."""
    repeated = np.nan_to_num(repeated)
    agreement, spread = (total(repeated * other) for other in (actual, repeated))
    return min(max(agreement / spread, 0.0), 1 - _LEAST_DOUBT) if spread else 0.0
