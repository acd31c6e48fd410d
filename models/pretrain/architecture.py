"""The sizes on offer, and the weights from which training starts."""

from pathlib import Path
from typing import Any

import torch
from torch import nn

from foldwise.network.config import Kind
from models.pretrain.prior import MAX_CLASSES

_SHARED: dict[str, Any] = {
    "num_quantiles": 99,
    "col_affine": False,
    "col_feature_group": "same",
    "col_feature_group_size": 3,
    "col_target_aware": True,
    "col_ssmax": "qassmax-mlp-elementwise",
    "row_rope_base": 100000,
    "row_rope_interleaved": False,
    "icl_ssmax": "qassmax-mlp-elementwise",
    "ff_factor": 2,
    "dropout": 0.0,
    "activation": "gelu",
    "norm_first": True,
    "bias_free_ln": False,
    "recompute": False,
}
_SIZED = (
    *("embed_dim", "col_num_blocks", "col_nhead", "col_num_inds"),
    *("row_num_blocks", "row_nhead", "row_num_cls"),
    *("icl_num_blocks", "icl_nhead"),
)
SIZES = {
    "small": (32, 2, 2, 16, 2, 2, 3, 4, 3),
    "medium": (48, 2, 3, 24, 2, 3, 2, 4, 3),
    "large": (64, 3, 4, 32, 3, 4, 2, 5, 4),
}


def config_of(kind: Kind, size: str) -> dict[str, Any]:
    sizes = dict(zip(_SIZED, SIZES[size], strict=True))
    return {"max_classes": MAX_CLASSES if kind == "classifier" else 0, **sizes, **_SHARED}


def initialize(model: nn.Module) -> None:
    """Start attention as "look at similar tokens and copy them", which is most of what it must learn."""
    with torch.no_grad():
        for module in model.modules():
            if not isinstance(module, nn.MultiheadAttention):
                continue
            query, key, value = module.in_proj_weight.chunk(3)
            nn.init.orthogonal_(query)
            nn.init.orthogonal_(value)
            key.copy_(query)
            module.out_proj.weight.copy_(value.T / 2)
        for name, parameter in model.named_parameters():
            if "base_mlp.2" in name:
                parameter.fill_(1.0 if name.endswith("bias") else 0.0)
            elif name.endswith(("ind_vectors", "cls_tokens")):
                parameter.normal_(std=0.5)


def warm_start(model: nn.Module, checkpoint: Path) -> None:
    """Take every tensor that fits; the label encoders and the last layer differ between tasks."""
    own = model.state_dict()
    donor = torch.load(checkpoint, weights_only=True)["state_dict"]
    own.update({name: tensor for name, tensor in donor.items() if tensor.shape == own[name].shape})
    model.load_state_dict(own)
