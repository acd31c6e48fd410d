"""Fixed synthetic tables on which checkpoints and sizes are chosen. No real table has a say."""

from functools import cache

import numpy as np
import torch

from foldwise.network.config import Kind
from models.pretrain.columns import log_uniform
from models.pretrain.forward import Module
from models.pretrain.losses import table_losses
from models.pretrain.prior import Batch, Shape, sample_batch

TABLES = 120
# Keeps a table that is all but solved from ruling the geometric mean.
_FLOOR = 0.02


def validation_loss(model: Module, kind: Kind) -> float:
    """The geometric mean over tables, as real results are reported."""
    with torch.no_grad():
        losses = torch.cat([table_losses(model, kind, batch) for batch in _tables(kind)])
    return float((losses + _FLOOR).log().mean().exp()) - _FLOOR


@cache
def _tables(kind: Kind) -> list[Batch]:
    """As long and wide as spreadsheets are, from a stream that no training step draws on."""
    rng, batches = np.random.default_rng(np.random.SeedSequence(0, spawn_key=(1,))), []
    for number in range(TABLES):
        context, columns = round(log_uniform(rng, 150, 2_000)), round(log_uniform(rng, 4, 50))
        shape = Shape(1, context + 200, context, columns, has_many_classes=number % 12 == 0)
        batches.append(sample_batch(rng, kind, shape))
    return batches
