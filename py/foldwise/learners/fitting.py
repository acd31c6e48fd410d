"""The frame that the linear model and the trees share: steps with progress, and trivial folds."""

from collections.abc import AsyncGenerator, Callable, Iterator

import numpy as np

from foldwise.learners.learner import Fold, Prediction
from foldwise.learners.objectives import Objective, objective_of
from foldwise.steps import Steps


async def predict_in_steps(
    fit: Callable[[Fold, Objective], Steps[Prediction]], fold: Fold
) -> AsyncGenerator[float | Prediction]:
    """Steps as a `Learner` yields them. `fit` is spared the folds whose labels are all the same."""
    if fold.labels.min() == fold.labels.max():
        yield _only_label(fold)
        return
    steps = fit(fold, objective_of(fold))
    while True:
        try:
            share = next(steps)
        except StopIteration as finished:
            yield finished.value
            return
        yield share


def chunks(count: int, size: int) -> Iterator[slice]:
    size = max(size, 1)
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


def _only_label(fold: Fold) -> Prediction:
    label = fold.labels[0]
    answer = (np.arange(fold.classes) == label).astype(np.float64) if fold.classes else np.float64(label)
    values, held_out = (np.full((len(rows), *answer.shape), answer) for rows in (fold.test, fold.train))
    return Prediction(values, held_out=held_out)
