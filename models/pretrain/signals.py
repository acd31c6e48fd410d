"""Random functions from feature columns to a target's noiseless signal."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from foldwise.aliases import Floats
from models.pretrain.columns import log_uniform, standardize

# Takes columns (rows, inputs) and their importance (inputs,); gives (rows, outputs).
Family = Callable[[Generator, Floats, Floats, int], Floats]


def sample_signal(rng: Generator, columns: Floats, outputs: int) -> Floats:
    """A standardised blend of one or two families, to which a few columns matter most."""
    # In a wide table most columns are bystanders.
    concentration = log_uniform(rng, 0.15, 3) * min(1, 12 / columns.shape[1])
    importance: Floats = rng.gamma(concentration, size=columns.shape[1:]) + 1e-9
    importance /= importance.sum()
    families: dict[Family, float] = {
        _linear: 0.2,
        _additive: 0.17,
        _network: 0.14,
        _trees: 0.2,
        _rules: 0.15,
        _products: 0.08,
        _bumps: 0.06,
    }
    chosen = rng.choice(len(families), size=rng.integers(1, 3), p=list(families.values()))
    parts = [standardize(list(families)[index](rng, columns, importance, outputs)) for index in chosen]
    return standardize(np.tensordot(rng.uniform(0.2, 1, len(parts)), np.stack(parts), axes=1))


def _linear(rng: Generator, columns: Floats, importance: Floats, outputs: int) -> Floats:
    mixed: Floats = (columns * np.sqrt(importance)) @ rng.normal(size=(len(importance), outputs))
    return mixed


def _additive(rng: Generator, columns: Floats, importance: Floats, outputs: int) -> Floats:
    curves = []
    for column in columns.T:
        knots = int(rng.integers(3, 7))
        steps = rng.normal(size=knots)
        heights = np.cumsum(np.abs(steps) ** 2 if rng.random() < 0.5 else steps)
        curves.append(np.interp(column, np.linspace(-2.5, 2.5, knots), heights))
    return _linear(rng, standardize(np.stack(curves, axis=1)), importance, outputs)


def _network(rng: Generator, columns: Floats, importance: Floats, outputs: int) -> Floats:
    hidden = columns * np.sqrt(importance)
    for _ in range(rng.integers(1, 3)):
        width = int(rng.integers(3, 16))
        mixed = standardize(hidden @ rng.normal(size=(hidden.shape[1], width)))
        mixed = mixed * log_uniform(rng, 0.5, 2.5) + rng.normal(size=width) * 0.7
        hidden = (np.tanh(mixed), np.maximum(mixed, 0), np.abs(mixed), np.sin(mixed))[rng.integers(4)]
    return hidden @ rng.normal(size=(hidden.shape[1], outputs))


def _trees(rng: Generator, columns: Floats, importance: Floats, outputs: int) -> Floats:
    rows = np.arange(len(columns))
    total = np.zeros((len(columns), outputs))
    for _ in range(int(log_uniform(rng, 1, 7))):
        node = np.zeros(len(columns), dtype=np.int64)
        for depth in range(rng.integers(1, 5)):
            split_on = rng.choice(len(importance), size=2**depth, p=importance)
            thresholds = columns[rng.integers(len(columns), size=2**depth), split_on]
            node = 2 * node + (columns[rows, split_on[node]] > thresholds[node] + 1e-9)
            total += rng.normal(size=(2 ** (depth + 1), outputs))[node]
    return total


def _products(rng: Generator, columns: Floats, importance: Floats, outputs: int) -> Floats:
    left, right = rng.choice(len(importance), size=(2, rng.integers(1, 5)), p=importance)
    shifts = rng.normal(size=(2, len(left)))
    terms = (columns[:, left] + shifts[0]) * (columns[:, right] + shifts[1])
    mixed: Floats = terms @ rng.normal(size=(len(left), outputs))
    return mixed


def _rules(rng: Generator, columns: Floats, importance: Floats, outputs: int) -> Floats:
    """Sharp conditions that hold together, often far out in a column's tail."""
    total = np.zeros((len(columns), outputs))
    for _ in range(int(log_uniform(rng, 1, 5)) + outputs // 2):
        holds = np.ones(len(columns), dtype=bool)
        for column in rng.choice(len(importance), size=rng.integers(1, 4), p=importance):
            values = columns[:, column] * rng.choice([-1, 1])
            narrower = holds & (values > np.quantile(values[holds], 1 - log_uniform(rng, 0.08, 0.8)))
            holds = narrower if narrower.mean() > 0.02 else holds
        total[holds] += rng.choice([-1, 1], p=[0.25, 0.75], size=outputs) * rng.uniform(0.3, 1, outputs)
    return total


def _bumps(rng: Generator, columns: Floats, importance: Floats, outputs: int) -> Floats:
    """Rows resemble their neighbours, and no formula says how."""
    points = columns * np.sqrt(importance)
    centres = points[rng.integers(len(points), size=int(log_uniform(rng, 3, 40)))]
    closeness = (2 * points @ centres.T - (centres**2).sum(axis=1)) * log_uniform(rng, 0.7, 10)
    weights = np.exp(closeness - closeness.max(axis=1, keepdims=True))
    mixed: Floats = weights / weights.sum(axis=1, keepdims=True) @ rng.normal(size=(len(centres), outputs))
    return mixed
