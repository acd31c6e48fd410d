"""The frame that the linear model and the trees share: steps with progress, and trivial folds."""

from collections.abc import Callable, Iterator

import numpy as np

from foldwise.learners.constant import Always
from foldwise.learners.learner import Fit, Fold, Prediction
from foldwise.learners.objectives import Objective, objective_of
from foldwise.steps import Steps, Work, as_work


def fit_in_steps(fit: Callable[[Fold, Objective], Steps[Fit]], fold: Fold) -> Work[Fit]:
    """Run `fit`, unless the labels are all the same."""
    return as_work(
        _only_label(fold) if fold.labels.min() == fold.labels.max() else fit(fold, objective_of(fold))
    )


def chunks(count: int, size: int) -> Iterator[slice]:
    size = max(size, 1)
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


def _only_label(fold: Fold) -> Steps[Fit]:
    label = fold.labels[0]
    model = Always(np.asarray(np.arange(fold.classes) == label if fold.classes else label, np.float64))
    yield 1.0
    return Fit(model, Prediction(model.repeated(len(fold.test)), held_out=model.repeated(len(fold.train))))
