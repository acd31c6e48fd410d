"""Seeded checkpoints made by upstream's own module, for tests and timing. They predict nothing."""

import torch
from tabicl._model.tabicl import TabICL

from models.pretrain import architecture

ARCHITECTURE = architecture.config_of("classifier", "small")
OFFICIAL_ARCHITECTURE = {
    **ARCHITECTURE,
    "num_quantiles": 999,
    "embed_dim": 128,
    "col_num_blocks": 3,
    "col_nhead": 8,
    "col_num_inds": 128,
    "row_num_blocks": 3,
    "row_nhead": 8,
    "row_num_cls": 4,
    "icl_num_blocks": 12,
    "icl_nhead": 8,
}


def config_of(size, kind):
    sizes = OFFICIAL_ARCHITECTURE if size == "official" else ARCHITECTURE
    regressor = kind == "regressor"
    return {**sizes, "max_classes": 0 if regressor else 10, "bias_free_ln": regressor}


def randomized_module(config, seed=0):
    """A fresh module has zeroed layers that would hide attention bugs, so every tensor is redrawn."""
    torch.manual_seed(seed)
    module = TabICL(**config).eval()
    with torch.no_grad():
        for name, tensor in module.named_parameters():
            if name.endswith("freqs"):
                tensor.mul_(torch.empty_like(tensor).uniform_(0.8, 1.2))
            elif name.endswith(("ind_vectors", "cls_tokens")):
                tensor.normal_(std=0.5)
            elif tensor.ndim == 1:
                is_gain = name.endswith(("weight", "base_mlp.2.bias"))
                tensor.normal_(mean=float(is_gain), std=0.1)
            else:
                # Quiet residual branches keep rows distinct through all the blocks.
                is_quiet = any(part in name for part in ("out_proj", "linear2", "base_mlp", "y_encoder"))
                tensor.normal_(std=(0.4 if is_quiet else 1.0) * tensor.shape[1] ** -0.5)
        # Unrelated quantiles would average to the same mean for every row.
        last_layer = module.icl_predictor.decoder[2].weight
        last_layer.add_(last_layer[0].clone())
    return module


def save_checkpoint(path, config, seed=0):
    torch.save({"config": config, "state_dict": randomized_module(config, seed).state_dict()}, path)
    return path


def load_module(path):
    checkpoint = torch.load(path, weights_only=True)
    module = TabICL(**checkpoint["config"]).eval()
    module.load_state_dict(checkpoint["state_dict"])
    return module
