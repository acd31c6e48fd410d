"""The score to beat: a model that ignores every feature."""

from dataclasses import dataclass

import numpy as np

from foldwise.aliases import Floats
from foldwise.learners.inner import inner_splits
from foldwise.learners.learner import Fit, Fold, Prediction, Rows
from foldwise.steps import Work

_INNER_SPLITS = 5


@dataclass(frozen=True)
class Always:
    """A model with one answer for every row: a number, or the probability of each class."""

    answer: Floats

    def repeated(self, rows: int) -> Floats:
        return np.full((rows, *self.answer.shape), self.answer)

    async def predict(self, rows: Rows) -> Work[Floats]:
        yield self.repeated(len(rows))


class Constant:
    """Predicts the training rows' class shares, or their mean."""

    async def fit(self, fold: Fold) -> Work[Fit]:
        model, held_out = _usual(fold), None
        if fold.needs_held_out:
            held_out = model.repeated(len(fold.train)) * np.nan
            for fit, held in inner_splits(fold, _INNER_SPLITS):
                held_out[held] = _usual(fold.trained_on(fit)).answer
        yield Fit(model, Prediction(model.repeated(len(fold.test)), held_out=held_out))


def _usual(fold: Fold) -> Always:
    if fold.classes:
        return Always(np.bincount(fold.labels.astype(np.intp), minlength=fold.classes) / len(fold.labels))
    return Always(np.asarray(fold.labels.mean()))
