"""Synthetic feature columns: correlated latent values, seen the way spreadsheets record them."""

import numpy as np
from numpy.random import Generator

from foldwise.aliases import Floats


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def standardize(values: Floats) -> Floats:
    scaled: Floats = (values - values.mean(axis=0)) / (values.std(axis=0) + 1e-6)
    return scaled


def sample_latents(rng: Generator, rows: int, columns: int) -> Floats:
    """Gaussian columns that share a few factors, and sometimes fall into clusters."""
    factors = int(rng.integers(1, max(2, columns // 2) + 1))
    loadings = rng.normal(size=(factors, columns)) * (rng.random((factors, columns)) < rng.uniform(0.2, 1))
    latents = rng.normal(size=(rows, columns))
    latents += log_uniform(rng, 0.05, 2.5) * rng.normal(size=(rows, factors)) @ loadings
    if rng.random() < 0.25:
        centres = rng.normal(size=(int(rng.integers(2, 12)), columns)) * log_uniform(rng, 0.5, 3)
        latents += centres[rng.integers(len(centres), size=rows)]
    return standardize(latents)


def observe(rng: Generator, latents: Floats) -> tuple[Floats, Floats]:
    """Return the columns as recorded, and the values through which they act on a target.

    The two differ because category codes are in arbitrary order, and because a skewed column
    often acts through its rank rather than its size.
    """
    categorical_share = rng.choice([0.0, rng.uniform(0, 0.6), rng.uniform(0.5, 1)], p=[0.35, 0.45, 0.2])
    pairs = [
        _as_category(rng, column) if rng.random() < categorical_share else _as_number(rng, column)
        for column in latents.T
    ]
    recorded, acting = (np.stack(side, axis=1) for side in zip(*pairs, strict=True))
    return recorded, standardize(acting)


def blank_some(rng: Generator, recorded: Floats) -> Floats:
    """Blank cells in some columns and impute them with the mean, as the encoder will."""
    rates = rng.uniform(0, 0.4, recorded.shape[1]) * (rng.random(recorded.shape[1]) < 0.4)
    return np.where(rng.random(recorded.shape) < rates, recorded.mean(axis=0), recorded)


def _as_category(rng: Generator, latent: Floats) -> tuple[Floats, Floats]:
    levels = 2 if rng.random() < 0.45 else int(log_uniform(rng, 3, 14))
    ranks = np.searchsorted(np.sort(rng.normal(size=levels - 1)) * 0.9, latent)
    codes = rng.permutation(levels)[ranks] if rng.random() < 0.7 else ranks
    return codes.astype(np.float64), ranks.astype(np.float64)


def _as_number(rng: Generator, latent: Floats) -> tuple[Floats, Floats]:
    shape = rng.choice(["normal", "skewed", "flat", "many zeros", "tails"], p=[0.35, 0.3, 0.15, 0.12, 0.08])
    recorded = latent
    if shape == "skewed":
        recorded = np.exp(latent * rng.uniform(0.2, 1.4)) * rng.choice([1, -1], p=[0.85, 0.15])
    elif shape == "flat":
        recorded = np.tanh(latent * 0.85)
    elif shape == "many zeros":
        recorded = np.maximum(latent - rng.uniform(-1, 1), 0)
    elif shape == "tails":
        recorded = np.sinh(latent * rng.uniform(0.7, 1.5))
    if rng.random() < 0.3:
        recorded = np.round(standardize(recorded) * log_uniform(rng, 1, 8))
    return recorded, latent if shape == "skewed" and rng.random() < 0.6 else recorded
