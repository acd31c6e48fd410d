"""The score to beat: a model that ignores every feature."""

from collections.abc import AsyncGenerator

import numpy as np

from foldwise.learners.learner import Fold, Prediction


class Constant:
    """Predicts the training rows' class shares, or their mean."""

    async def predict(self, fold: Fold) -> AsyncGenerator[float | Prediction]:
        if fold.classes:
            shares = np.bincount(fold.labels.astype(np.intp), minlength=fold.classes) / len(fold.labels)
            yield Prediction(np.tile(shares, (len(fold.test), 1)))
        else:
            yield Prediction(np.full(len(fold.test), fold.labels.mean()))
