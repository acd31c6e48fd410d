"""Synthetic folds for the linear model and the trees. They need only numpy, so Pyodide can build them too."""

import numpy as np

from foldwise.learners.learner import Fold
from foldwise.learners.linear import Linear
from foldwise.learners.trees import Trees
from foldwise.table import Column


def steps_of(learner, fold):
    """Everything that the learner yields. Neither model awaits anything, so no event loop is needed."""
    steps, yielded = learner.fit(fold), []
    while True:
        try:
            anext(steps).send(None)
        except StopIteration as step:
            yielded.append(step.value)
        except StopAsyncIteration:
            return yielded


def predict(learner, fold):
    return steps_of(learner, fold)[-1].prediction


def number(values):
    return Column("number", "number", values=np.asarray(values, np.float64))


def category(codes):
    codes = np.asarray(codes, np.int32)
    return Column(
        "category", "category", codes=codes, levels=[f"{code:06}" for code in range(codes.max() + 1)]
    )


def noise(seed, *shape):
    """Bell-shaped with variance 1. Normal draws take a logarithm, whose last bit depends on the host."""
    a, b, c = np.random.RandomState(seed).random_sample((3, *shape))
    return 2 * (a + b + c) - 3


def draw(seed, levels, rows):
    return np.random.RandomState(seed).randint(0, levels, rows, np.int32).astype(np.int64)


def fold_of(features, labels, train, classes=0, **regime):
    """The first `train` rows train, and the others are the test rows."""
    rows, labels = (
        np.arange(len(labels), dtype=np.int64),
        np.asarray(labels, np.int64 if classes else np.float64),
    )
    return Fold(features, rows[:train], rows[train:], labels[:train], classes, needs_held_out=True, **regime)


def mixed(rows, classes):
    """Features of every kind, and labels that depend on each of them."""
    x, few, many = noise(1, 4, rows), draw(2, 5, rows) - 1, draw(3, 30, rows)
    signal = x[0] + x[1] * x[2] + (few == 2) + 0.7 * noise(4, 30)[many] + (x[3] > 1) + 0.5 * noise(5, rows)
    features = [*map(number, x[:3]), number(np.where(x[3] > 1, np.nan, x[3])), category(few), category(many)]
    ranks = np.argsort(np.argsort(signal, kind="stable"), kind="stable")
    return features, ranks * classes // rows if classes else signal


def every_prediction():
    """For comparing the hosts bit for bit."""
    rows = 260
    regimes = {0: {"times": np.arange(rows) // 4.0}, 2: {"groups": draw(6, 20, rows)}, 9: {}}
    return {
        f"{learner} with {classes} classes": predict(
            learner, fold_of(*mixed(rows, classes), 200, classes, **regime)
        )
        for learner in (Linear(), Trees())
        for classes, regime in regimes.items()
    }
