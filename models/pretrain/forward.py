"""TabICLv2's forward pass for training on a CPU, over the parameters of upstream's module.

It computes what the module does, but only for the tokens that reach the loss, and stage by stage,
which more than 10 classes need. Tensors are (batch, tokens, width).
"""

import math
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

# Upstream's modules carry no type annotations.
Module = Any


def embed_cells(model: Module, features: Tensor, labels: Tensor) -> Tensor:
    """Stage 1: (tables, rows, columns) to (tables, rows, columns, embed)."""
    stage, context = model.col_embedder, labels.shape[1]
    tables, rows, columns = features.shape
    groups = torch.stack([features.mT.roll(-offset, 1) for offset in (1, 2, 4)], dim=-1)
    marks = functional.pad(_embed_labels(stage.y_encoder, labels), (0, 0, 0, rows - context))
    cells = (stage.in_linear(groups) + marks[:, None]).flatten(0, 1)
    for block in stage.tf_col.blocks:
        points = block.ind_vectors.expand(len(cells), -1, -1)
        summary = _attend(block.multihead_attn1, points, cells[:, :context])
        cells = _attend(block.multihead_attn2, cells, summary)
    return torch.unflatten(cells, 0, (tables, columns)).transpose(1, 2)


def mix_rows(model: Module, cells: Tensor) -> Tensor:
    """Stage 2: (tables, rows, columns, embed) to (tables, rows, row width)."""
    stage, (tables, rows, *_) = model.row_interactor, cells.shape
    tokens = torch.cat([stage.cls_tokens.expand(tables, rows, -1, -1), cells], dim=2).flatten(0, 1)
    angles = torch.outer(torch.arange(tokens.shape[1]), stage.tf_row.rope.freqs)
    *earlier, last = stage.tf_row.blocks
    for block in earlier:
        tokens = _attend(block, tokens, tokens, angles)
    summaries: Tensor = stage.out_ln(_attend(last, tokens[:, : len(stage.cls_tokens)], tokens, angles))
    return summaries.reshape(tables, rows, -1)


def predict_rows(model: Module, rows: Tensor, labels: Tensor) -> Tensor:
    """Stage 3: logits or quantiles for the rows after the labelled ones."""
    stage, context = model.icl_predictor, labels.shape[1]
    rows = rows + functional.pad(_embed_labels(stage.y_encoder, labels), (0, 0, 0, rows.shape[1] - context))
    *earlier, last = stage.tf_icl.blocks
    for block in earlier:
        rows = _attend(block, rows, rows[:, :context])
    outputs: Tensor = stage.decoder(stage.ln(_attend(last, rows[:, context:], rows[:, :context])))
    return outputs


def _embed_labels(encoder: Module, labels: Tensor) -> Tensor:
    classes = encoder.in_features
    encoded = functional.one_hot(labels.long(), classes).float() if classes > 1 else labels[..., None]
    return functional.linear(encoded, encoder.weight, encoder.bias)


def _attend(block: Module, x: Tensor, source: Tensor, angles: Tensor | None = None) -> Tensor:
    attention, width = block.attn, x.shape[-1]
    weights, biases = (
        each.split([width, 2 * width]) for each in (attention.in_proj_weight, attention.in_proj_bias)
    )
    normalized = block.norm1(x)
    queries = functional.linear(normalized, weights[0], biases[0]).view(*x.shape[:2], attention.num_heads, -1)
    memory = functional.linear(normalized if source is x else block.norm1(source), weights[1], biases[1])
    keys, values = memory.view(*source.shape[:2], 2, attention.num_heads, -1).unbind(2)
    if angles is not None:
        queries, keys = _rotate(queries, angles), _rotate(keys, angles)
    if (scaling := attention.ssmax_layer) is not None:
        by_length = scaling.base_mlp(torch.tensor([math.log(source.shape[1])])).view(queries.shape[2:])
        queries = queries * by_length * (1 + scaling.query_mlp(queries).tanh())
    queries, keys, values = (each.transpose(1, 2) for each in (queries, keys, values))
    attended = functional.scaled_dot_product_attention(queries, keys, values)
    x = x + attention.out_proj(attended.transpose(1, 2).flatten(2))
    updated: Tensor = x + block.linear2(functional.gelu(block.linear1(block.norm2(x))))
    return updated


def _rotate(x: Tensor, angles: Tensor) -> Tensor:
    angles = angles[: x.shape[1], None]
    first, second = x.chunk(2, dim=-1)
    cos, sin = angles.cos(), angles.sin()
    return torch.cat([first * cos - second * sin, second * cos + first * sin], dim=-1)
