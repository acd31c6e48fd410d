"""The network's error on each table of a batch."""

import math

import torch
from torch import Tensor

from foldwise.network.config import Kind
from models.pretrain.forward import Module, embed_cells, mix_rows, predict_rows
from models.pretrain.prior import MAX_CLASSES, UNSEEN, Batch


def table_losses(model: Module, kind: Kind, batch: Batch) -> Tensor:
    """Log loss for classes; for numbers, pinball loss and the error of the quantiles' mean."""
    features, known, held_out = (
        torch.from_numpy(part).float() for part in (batch.features, batch.known, batch.held_out)
    )
    if kind == "regressor":
        quantiles = predict_rows(model, mix_rows(model, embed_cells(model, features, known)), known)
        return _number_loss(quantiles, held_out)
    predict = _many_class_logs if known.max() >= MAX_CLASSES else _class_logs
    logs, is_seen = predict(model, features, known), held_out != UNSEEN
    chosen = logs.gather(2, held_out.long().clamp(min=0))
    return -(chosen * is_seen).sum(dim=(1, 2)) / is_seen.sum(dim=(1, 2)).clamp(min=1)


def _number_loss(quantiles: Tensor, draws: Tensor) -> Tensor:
    levels = torch.linspace(0, 1, quantiles.shape[-1] + 2)[1:-1]
    # Two draws are enough for so many quantiles, and each costs as much as a block does.
    errors = draws[:, :, :2, None] - quantiles[:, :, None]
    pinball = (errors * (levels - (errors < 0).float())).mean(dim=(1, 2, 3))
    squared = (draws - quantiles.mean(dim=2, keepdim=True)).square().mean(dim=(1, 2))
    return 1.75 * pinball + 0.5 * (squared + 1e-6).sqrt()


def _class_logs(model: Module, features: Tensor, known: Tensor) -> Tensor:
    return _choose(model, mix_rows(model, embed_cells(model, features, known)), known)


def _choose(model: Module, rows: Tensor, known: Tensor) -> Tensor:
    is_absent = torch.arange(MAX_CLASSES) > known.amax(dim=1)[:, None, None]
    return predict_rows(model, rows, known).masked_fill(is_absent, -1e4).log_softmax(dim=2)


def _many_class_logs(model: Module, features: Tensor, known: Tensor) -> Tensor:
    """One table of up to 100 classes, the way that `network/many_classes.py` will run it."""
    classes, context = int(known.max()) + 1, known.shape[1]
    base = math.ceil(math.sqrt(classes))
    digits = torch.cat([known % base, known // base])
    rows = mix_rows(model, embed_cells(model, features.expand(2, -1, -1), digits).mean(dim=0, keepdim=True))
    branches = torch.arange(classes).tensor_split(math.ceil(classes / MAX_CLASSES))
    branch_of = torch.bucketize(known, torch.tensor([branch[-1] for branch in branches]).float())
    root, logs = _choose(model, rows, branch_of), []
    for number, branch in enumerate(branches):
        is_inside = branch_of[0] == number
        own = torch.cat([rows[:, :context][:, is_inside], rows[:, context:]], dim=1)
        leaf = _choose(model, own, known[:, is_inside] - branch[0])
        logs.append(root[..., number, None] + leaf[..., : len(branch)])
    return torch.cat(logs, dim=2)
