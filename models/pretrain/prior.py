"""The distribution of synthetic tables that the compact models learn from."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from foldwise.aliases import Floats, Ints
from models.pretrain.columns import blank_some, log_uniform, observe, sample_latents, standardize
from models.pretrain.signals import sample_signal

MAX_CLASSES = 10


@dataclass(frozen=True)
class Shape:
    tables: int
    rows: int
    context: int
    columns: int


def sample_shape(rng: Generator, progress: float) -> Shape:
    """Small tables first, where a step is cheap; some long or wide ones late."""
    growth = min(1.0, progress / 0.4)
    rows = int(log_uniform(rng, 64, 96 + 224 * growth))
    columns = round(log_uniform(rng, 1.4 + growth, 5 + 13 * growth))
    if progress > 0.5 and rng.random() < 0.12:
        rows = int(log_uniform(rng, 500, 1600))
    elif progress > 0.5 and rng.random() < 0.08:
        columns = int(rng.integers(18, 45))
    tables = int(np.clip(12_000 // (rows * (columns + 3)), 2, 12))
    return Shape(tables, rows, int(rows * rng.uniform(0.5, 0.8)), columns)


def sample_batch(rng: Generator, shape: Shape, classification: bool) -> tuple[Floats, Floats]:
    """Features (tables, rows, columns) and targets (tables, rows), scaled on each table's context."""
    sample = _classification_table if classification else _regression_table
    tables = [sample(rng, shape) for _ in range(shape.tables)]
    features = np.stack([_as_the_model_sees(rng, recorded, shape.context) for recorded, _ in tables])
    return features, np.stack([target for _, target in tables])


def _classification_table(rng: Generator, shape: Shape) -> tuple[Floats, Floats]:
    while True:
        classes = 2 if rng.random() < 0.45 else int(log_uniform(rng, 3, MAX_CLASSES + 1))
        shares = rng.dirichlet(np.full(classes, log_uniform(rng, 1, 12)))
        draw = _labels_cause_columns if rng.random() < 0.2 else _columns_cause_labels
        recorded, labels = draw(rng, shape, shares)
        seen = np.unique(labels[: shape.context])
        if len(seen) > 1:
            # A class that the context lacks cannot be predicted, so -1 leaves it out of the loss.
            codes = np.full(classes, -1.0)
            codes[seen] = rng.permutation(len(seen))
            return recorded, codes[labels]


def _labels_cause_columns(rng: Generator, shape: Shape, shares: Floats) -> tuple[Floats, Ints]:
    labels = rng.choice(len(shares), size=shape.rows, p=shares)
    modes = int(rng.integers(1, 3))
    informative = rng.random(shape.columns) < rng.uniform(0.3, 1)
    centres = rng.normal(size=(len(shares), modes, shape.columns)) * informative * log_uniform(rng, 0.3, 3)
    latents = sample_latents(rng, shape.rows, shape.columns)
    latents += centres[labels, rng.integers(modes, size=shape.rows)]
    return observe(rng, standardize(latents))[0], labels


def _columns_cause_labels(rng: Generator, shape: Shape, shares: Floats) -> tuple[Floats, Ints]:
    recorded, acting = observe(rng, sample_latents(rng, shape.rows, shape.columns))
    ordinal = len(shares) == 2 or rng.random() < 0.4
    signal = sample_signal(rng, acting, 1 if ordinal else len(shares))
    signal += _noise_level(rng) * rng.normal(size=signal.shape)
    if ordinal:
        return recorded, np.searchsorted(np.quantile(signal, np.cumsum(shares)[:-1]), signal[:, 0])
    return recorded, np.argmax(signal + 0.7 * np.log(shares), axis=1)


def _regression_table(rng: Generator, shape: Shape) -> tuple[Floats, Floats]:
    recorded, acting = observe(rng, sample_latents(rng, shape.rows, shape.columns))
    signal, spread = sample_signal(rng, acting, 2).T
    noise = rng.normal(size=shape.rows) if rng.random() < 0.7 else rng.standard_t(4, size=shape.rows)
    if rng.random() < 0.3:
        noise *= np.exp(0.4 * np.clip(spread, -3, 3))
    target = standardize(signal + _noise_level(rng) * noise)
    if rng.random() < 0.3:
        target = np.exp(np.clip(target, -4, 4) * rng.uniform(0.1, 0.9))
    if rng.random() < 0.1:
        target = np.round(standardize(target) * rng.uniform(1, 4))
    known = target[: shape.context]
    return recorded, np.clip((target - known.mean()) / (known.std() + 1e-6), -12, 12)


def _noise_level(rng: Generator) -> float:
    return log_uniform(rng, 0.02, 0.3) if rng.random() < 0.4 else log_uniform(rng, 0.25, 1.8)


def _as_the_model_sees(rng: Generator, recorded: Floats, context: int) -> Floats:
    """A cheap likeness of the estimator's preprocessing: imputed, z-scored and softly clipped."""
    if rng.random() < 0.2:
        recorded = blank_some(rng, recorded)
    known = recorded[:context]
    scores = np.clip((recorded - known.mean(axis=0)) / (known.std(axis=0) + 1e-6), -100, 100)
    reach = 3 + np.log1p(np.abs(scores))
    clipped: Floats = np.clip(scores, -reach, reach)
    return clipped
