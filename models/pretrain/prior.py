"""Batches of synthetic tables, as the network will see real ones."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from foldwise.aliases import Floats
from foldwise.learners.scaling import Scaling
from foldwise.network.config import Kind
from models.pretrain.columns import log_uniform
from models.pretrain.targets import classes_table, numbers_table

MAX_CLASSES = 10
UNSEEN = -1
"""The code of a class that the context lacks. It cannot be predicted, so the loss leaves it out."""
# A batch's work, in cells. The last stage spends about as much on a row as the others on this many.
_BATCH_CELLS, _CELLS_A_ROW = 9_000, 8


@dataclass(frozen=True)
class Shape:
    tables: int
    rows: int
    context: int
    columns: int
    has_many_classes: bool = False


@dataclass(frozen=True)
class Batch:
    features: Floats
    """(tables, rows, columns), the context's rows first."""
    known: Floats
    """(tables, context)"""
    held_out: Floats
    """(tables, the other rows, draws)"""


def sample_shape(rng: Generator, kind: Kind, growth: float) -> Shape:
    """Small tables teach the most for their cost, so long and wide ones come as `growth` nears 1."""
    rows = log_uniform(rng, 56, 110 + 450 * growth**2)
    columns = log_uniform(rng, 1.5 + 1.5 * growth, 7 + 24 * growth)
    extreme = rng.random() / max(growth - 0.4, 1e-9)
    if extreme < 0.14:
        rows = log_uniform(rng, 600, 3_000)
    elif extreme < 0.24:
        columns = log_uniform(rng, 28, 100)
    if has_many_classes := kind == "classifier" and rng.random() < 0.12 * (growth - 0.25):
        rows, columns = max(rows, log_uniform(rng, 200, 700)), max(columns, log_uniform(rng, 6, 40))
    tables = 1 if has_many_classes else max(1, round(_BATCH_CELLS / (rows * (columns + _CELLS_A_ROW))))
    context = max(rows * rng.uniform(0.5, 0.8), rows - 400)
    return Shape(tables, round(rows), round(context), round(columns), has_many_classes)


def sample_batch(rng: Generator, kind: Kind, shape: Shape) -> Batch:
    sample = _coded_classes if kind == "classifier" else _standardized_numbers
    tables = [sample(rng, shape) for _ in range(shape.tables)]
    features = np.stack([_scaled(rng, recorded, shape.context) for recorded, _ in tables])
    targets = np.stack([target for _, target in tables])
    return Batch(features, targets[:, : shape.context, 0], targets[:, shape.context :])


def _coded_classes(rng: Generator, shape: Shape) -> tuple[Floats, Floats]:
    while True:
        classes = 2 if rng.random() < 0.42 else int(log_uniform(rng, 3, MAX_CLASSES + 1))
        if shape.has_many_classes:
            classes = int(log_uniform(rng, MAX_CLASSES + 1, 36))
        recorded, labels = classes_table(rng, shape.rows, shape.columns, classes)
        seen = np.unique(labels[: shape.context, 0])
        if len(seen) > 1:
            codes = np.full(classes, float(UNSEEN))
            codes[seen] = rng.permutation(len(seen))
            return recorded, codes[labels]


def _standardized_numbers(rng: Generator, shape: Shape) -> tuple[Floats, Floats]:
    while True:
        recorded, target = numbers_table(rng, shape.rows, shape.columns)
        known = target[: shape.context, 0]
        if known.std() > 1e-3:
            return recorded, np.clip((target - known.mean()) / known.std(), -12, 12)


def _scaled(rng: Generator, recorded: Floats, context: int) -> Floats:
    # Half of an ensemble's members use the power transform. It is slow, and its output is the easier kind.
    return Scaling(recorded[:context], power=rng.random() < 0.15).of(recorded)
