"""Synthetic feature columns: dependent latent values, seen the way spreadsheets record them."""

import numpy as np
from numpy.random import Generator

from foldwise.aliases import Floats


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def standardize(values: Floats) -> Floats:
    scaled: Floats = (values - values.mean(axis=0)) / (values.std(axis=0) + 1e-6)
    return scaled


def sample_latents(rng: Generator, rows: int, columns: int) -> Floats:
    """Gaussian columns that share a few factors, may fall into clusters, and may derive from each other."""
    factors = int(rng.integers(1, max(2, columns // 2) + 1))
    loadings = rng.normal(size=(factors, columns)) * (rng.random((factors, columns)) < rng.uniform(0.1, 1))
    latents = rng.normal(size=(rows, columns))
    latents += log_uniform(rng, 0.05, 2.5) * rng.normal(size=(rows, factors)) @ loadings
    if rng.random() < 0.3:
        clusters = int(log_uniform(rng, 2, 40))
        centres = rng.normal(size=(clusters, columns)) * log_uniform(rng, 0.5, 6)
        shares = rng.dirichlet(np.full(clusters, 2.0))
        latents += centres[rng.choice(clusters, size=rows, p=shares)] * (rng.random(columns) < 0.8)
    latents = standardize(latents)
    if rng.random() < 0.35:
        for column in np.flatnonzero(rng.random(columns) < rng.uniform(0, 0.5)):
            latents[:, column] = _derived(rng, *latents.T[rng.integers(columns, size=2)])
    return latents


def _derived(rng: Generator, first: Floats, second: Floats) -> Floats:
    formulas = (first, first + second / 2, first - 0.8 * second, (first + 1) * second, np.abs(first + second))
    noise = log_uniform(rng, 0.01, 0.7) * rng.normal(size=len(first))
    return standardize(standardize(formulas[rng.integers(len(formulas))]) + noise)


def observe(rng: Generator, latents: Floats, categorical_share: float | None = None) -> tuple[Floats, Floats]:
    """Return the columns as recorded, and the values through which they act on a target.

    The two differ because category codes are in arbitrary order, and because a skewed column
    often acts through its rank rather than its size.
    """
    if categorical_share is None:
        categorical_share = rng.choice([0.0, rng.uniform(0, 0.6), rng.uniform(0.5, 1.1)], p=[0.3, 0.45, 0.25])
    blank_share = rng.uniform(0, 0.7) if rng.random() < 0.25 else 0.0
    pairs = []
    for latent in latents.T:
        is_category = rng.random() < categorical_share
        recorded, acting = _as_category(rng, latent) if is_category else _as_number(rng, latent)
        if rng.random() < blank_share:
            recorded, acting = _with_blanks(rng, recorded, acting, latents, is_category)
        pairs.append((recorded, acting))
    recorded, acting = (np.stack(side, axis=1) for side in zip(*pairs, strict=True))
    return recorded, standardize(acting)


def _with_blanks(
    rng: Generator, recorded: Floats, acting: Floats, latents: Floats, is_category: bool
) -> tuple[Floats, Floats]:
    """Blanks, at random or for a reason, filled in as the encoder fills them."""
    reason = latents[:, rng.integers(min(3, latents.shape[1]))] * rng.choice([0, 1, 10])
    urge = reason + rng.normal(size=len(recorded))
    is_blank = urge > np.quantile(urge, 1 - log_uniform(rng, 0.02, 0.6))
    if rng.random() < 0.5:
        acting = np.where(is_blank, rng.choice(acting), acting)
    return np.where(is_blank, -1 if is_category else recorded[~is_blank].mean(), recorded), acting


def _as_category(rng: Generator, latent: Floats) -> tuple[Floats, Floats]:
    levels = 2 if rng.random() < 0.45 else int(log_uniform(rng, 3, 9 if rng.random() < 0.8 else 50))
    cuts = np.sort(rng.normal(size=levels - 1)) * rng.uniform(0.6, 1.3)
    ranks = np.searchsorted(np.clip(cuts, -2.3, 2.3), latent)
    codes = rng.permutation(levels)[ranks] if rng.random() < 0.65 else ranks
    effects = rng.normal(size=levels) if rng.random() < 0.3 else np.arange(levels, dtype=np.float64)
    return codes.astype(np.float64), effects[ranks]


def _as_number(rng: Generator, latent: Floats) -> tuple[Floats, Floats]:
    shapes = {"normal": 0.3, "skewed": 0.28, "flat": 0.14, "many zeros": 0.11, "tails": 0.07, "counts": 0.1}
    shape = rng.choice(list(shapes), p=list(shapes.values()))
    recorded = latent = np.clip(latent, -5, 5)
    if shape == "skewed":
        recorded = np.exp(latent * rng.uniform(0.2, 1.8)) * rng.choice([1, -1], p=[0.85, 0.15])
    elif shape == "flat":
        recorded = np.tanh(latent * 0.85)
    elif shape == "many zeros":
        recorded = np.maximum(latent - rng.uniform(-1, 1.2), 0) ** rng.choice([0.3, 1, 2])
    elif shape == "tails":
        recorded = np.sinh(latent * rng.uniform(0.7, 1.5))
    elif shape == "counts":
        recorded = np.floor(np.exp(latent * rng.uniform(0.4, 1) + rng.uniform(-0.5, 1.5)))
    if shape != "counts" and rng.random() < 0.25:
        recorded = np.round(standardize(recorded) * log_uniform(rng, 1, 10))
    return recorded, latent if shape == "skewed" and rng.random() < 0.7 else recorded
