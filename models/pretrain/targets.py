"""One synthetic table: its recorded columns, and several draws of each row's target.

The context shows the first draw. The loss averages over all of them, which leaves its
expectation as it is and takes the labels' noise out of the gradient.
"""

import numpy as np
from numpy.random import Generator

from foldwise.aliases import Floats, Ints
from models.pretrain.columns import log_uniform, observe, sample_latents, standardize
from models.pretrain.signals import sample_signal

DRAWS = 8


def classes_table(rng: Generator, rows: int, columns: int, classes: int) -> tuple[Floats, Ints]:
    shares = rng.dirichlet(np.full(classes, log_uniform(rng, 0.8, 12))) + 0.04 / classes
    if rng.random() < 0.2:
        shares[0] += log_uniform(rng, 1, 8)
    is_generative = rng.random() < (0.15 if classes == 2 else 0.35 if classes < 6 else 0.6)
    draw = _labels_cause_columns if is_generative else _columns_cause_labels
    recorded, labels = draw(rng, rows, columns, shares / shares.sum())
    if rng.random() < 0.25:
        is_mistaken = rng.random(labels.shape) < log_uniform(rng, 0.005, 0.15)
        labels = np.where(is_mistaken, rng.choice(labels[:, 0], size=labels.shape), labels)
    return recorded, labels


def numbers_table(rng: Generator, rows: int, columns: int) -> tuple[Floats, Floats]:
    recorded, acting = _sample_columns(rng, rows, columns)
    signal, spread = sample_signal(rng, acting, 2).T[:, :, None]
    size = rows, DRAWS
    noises = rng.normal(size=size), rng.standard_t(4, size=size), rng.exponential(size=size) ** 1.5 / 2
    noise = noises[rng.choice(3, p=[0.65, 0.25, 0.1])]
    if rng.random() < 0.3:
        noise *= np.exp(0.4 * np.clip(spread, -3, 3))
    target = signal + _noise_level(rng) * noise
    target = (target - target.mean()) / (target.std() + 1e-6)
    if rng.random() < 0.35:
        target = np.exp(np.clip(target, -4, 4) * rng.uniform(0.1, 1.1))
    if rng.random() < 0.08:
        target = np.maximum(target, np.quantile(target, rng.uniform(0.1, 0.6)))
    if rng.random() < 0.1:
        target = np.round(target / (target.std() + 1e-6) * rng.uniform(1, 4))
    return recorded, target


def _sample_columns(rng: Generator, rows: int, columns: int) -> tuple[Floats, Floats]:
    latents = sample_latents(rng, rows, columns)
    if rng.random() < 0.1:
        # Repeated measurements: rows come back whole, or with a few columns changed.
        earlier = latents[rng.integers(max(8, int(rows * rng.uniform(0.15, 0.6))), size=rows)]
        latents = np.where(rng.random(columns) < rng.choice([0.7, 1.0]), earlier, latents)
    return observe(rng, latents)


def _labels_cause_columns(rng: Generator, rows: int, columns: int, shares: Floats) -> tuple[Floats, Ints]:
    labels = rng.choice(len(shares), size=rows, p=shares)
    modes = int(rng.choice([1, 2, 4], p=[0.55, 0.3, 0.15]))
    kinds = (len(shares), modes, columns)
    # Each class has traits of its own, among the columns that say anything.
    traits = (rng.random(columns) < rng.uniform(0.3, 1.1)) & (rng.random(kinds) < rng.uniform(0.3, 1.2))
    centres = rng.normal(size=kinds) * traits * log_uniform(rng, 0.5, 5)
    spreads = np.exp(rng.normal(size=kinds) * rng.uniform(0, 0.5))
    kind = labels, rng.integers(modes, size=rows)
    latents = standardize(sample_latents(rng, rows, columns) * spreads[kind] + centres[kind])
    recorded, _ = observe(rng, latents, categorical_share=1.0 if rng.random() < 0.2 else None)
    return recorded, np.repeat(labels[:, None], DRAWS, axis=1)


def _columns_cause_labels(rng: Generator, rows: int, columns: int, shares: Floats) -> tuple[Floats, Ints]:
    recorded, acting = _sample_columns(rng, rows, columns)
    is_ordinal = len(shares) == 2 or rng.random() < (0.35 if len(shares) < 8 else 0.1)
    signal = sample_signal(rng, acting, 1 if is_ordinal else len(shares))[:, None, :]
    signal = signal + _noise_level(rng) * rng.normal(size=(rows, DRAWS, signal.shape[2]))
    if is_ordinal:
        return recorded, np.searchsorted(np.quantile(signal, np.cumsum(shares)[:-1]), signal[:, :, 0])
    return recorded, np.argmax(signal + 0.7 * np.log(shares), axis=2)


def _noise_level(rng: Generator) -> float:
    return log_uniform(rng, 0.01, 0.3) if rng.random() < 0.45 else log_uniform(rng, 0.25, 1.6)
