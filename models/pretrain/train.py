"""Pre-train a compact TabICLv2: `python -m models.pretrain.train classifier|regressor`.

Every batch is a function of the seed and the step, so a stopped run resumes where it was.
"""

import argparse
import time
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tabicl._model.tabicl import TabICL
from torch import Tensor, nn
from torch.nn import functional

from models.pretrain.muon import Muon
from models.pretrain.prior import MAX_CLASSES, sample_batch, sample_shape

ARCHITECTURE: dict[str, Any] = {
    "num_quantiles": 199,
    "embed_dim": 32,
    "col_num_blocks": 2,
    "col_nhead": 2,
    "col_num_inds": 16,
    "col_affine": False,
    "col_feature_group": "same",
    "col_feature_group_size": 3,
    "col_target_aware": True,
    "col_ssmax": "qassmax-mlp-elementwise",
    "row_num_blocks": 2,
    "row_nhead": 2,
    "row_num_cls": 3,
    "row_rope_base": 100000,
    "row_rope_interleaved": False,
    "icl_num_blocks": 4,
    "icl_nhead": 3,
    "icl_ssmax": "qassmax-mlp-elementwise",
    "ff_factor": 2,
    "dropout": 0.0,
    "activation": "gelu",
    "norm_first": True,
    "bias_free_ln": False,
    "recompute": False,
}
LEARNING_RATE = 3e-3
WARM_UP_STEPS = 50
FLAT_SHARE = 0.3
SAVE_EVERY = 250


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


def make_optimizers(model: nn.Module) -> list[torch.optim.Optimizer]:
    hidden, scaling, rest = [], [], []
    for name, parameter in model.named_parameters():
        if "ssmax_layer" in name:
            scaling.append(parameter)
        elif parameter.ndim == 2 and "weight" in name and (".blocks." in name or "decoder.0" in name):
            hidden.append(parameter)
        else:
            rest.append(parameter)
    groups: list[dict[str, Any]] = [{"params": rest}, {"params": scaling, "lr": LEARNING_RATE / 10}]
    return [
        Muon(hidden, lr=LEARNING_RATE),
        torch.optim.AdamW(groups, lr=LEARNING_RATE, betas=(0.9, 0.98), weight_decay=0.0, fused=True),
    ]


def class_loss(logits: Tensor, known: Tensor, held_out: Tensor) -> Tensor:
    absent = torch.arange(MAX_CLASSES) > known.amax(dim=1)[:, None, None]
    logits = logits.masked_fill(absent, -torch.inf)
    return functional.cross_entropy(logits.flatten(0, 1), held_out.flatten().long(), ignore_index=-1)


def pinball_loss(quantiles: Tensor, held_out: Tensor) -> Tensor:
    levels = torch.linspace(0, 1, quantiles.shape[-1] + 2)[1:-1]
    errors = held_out[..., None] - quantiles
    return torch.maximum(levels * errors, (levels - 1) * errors).mean()


def batch_loss(model: nn.Module, rng: np.random.Generator, progress: float, classification: bool) -> Tensor:
    shape = sample_shape(rng, progress)
    features, targets = (torch.from_numpy(part).float() for part in sample_batch(rng, shape, classification))
    known, held_out = targets[:, : shape.context], targets[:, shape.context :]
    outputs = model(features, known)
    return class_loss(outputs, known, held_out) if classification else pinball_loss(outputs, held_out)


def train(kind: str, steps: int, seed: int, folder: Path, start_from: Path | None) -> None:
    classification = kind == "classifier"
    config = {"max_classes": MAX_CLASSES if classification else 0, **ARCHITECTURE}
    torch.manual_seed(seed)
    model = TabICL(**config)
    initialize(model)
    if start_from:
        warm_start(model, start_from)
    optimizers = make_optimizers(model)

    def rate(step: int) -> float:
        return min(1.0, (step + 1) / WARM_UP_STEPS, (1 - step / steps) / (1 - FLAT_SHARE))

    schedules = [torch.optim.lr_scheduler.LambdaLR(optimizer, rate) for optimizer in optimizers]
    resumable = [model, *optimizers, *schedules]
    state_file = folder / f"{kind}.state"
    if state_file.exists():
        for part, state in zip(resumable, torch.load(state_file, weights_only=True), strict=True):
            part.load_state_dict(state)

    losses = []
    for step in range(schedules[0].last_epoch, steps):
        # A warm-started model is past the point where only small tables teach it anything.
        progress = max(step / steps, 0.4 if start_from else 0.0)
        loss = batch_loss(model, np.random.default_rng([seed, step]), progress, classification)
        model.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(model.parameters(), 1.0, error_if_nonfinite=True)
        for optimizer, schedule in zip(optimizers, schedules, strict=True):
            optimizer.step()
            schedule.step()
        losses.append(loss.item())
        if (step + 1) % SAVE_EVERY == 0 or step + 1 == steps:
            save([part.state_dict() for part in resumable], state_file)
            save({"config": config, "state_dict": model.state_dict()}, folder / f"compact-{kind}.ckpt")
            print(f"step {step + 1}: loss {np.mean(losses):.4f}, {time.process_time():.0f} CPU-s", flush=True)
            losses.clear()


def save(content: object, path: Path) -> None:
    partial = path.with_suffix(".partial")
    torch.save(content, partial)
    partial.replace(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["classifier", "regressor"])
    parser.add_argument("--steps", type=int, required=True)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--folder", type=Path, default=Path(".cache/pretrain"))
    parser.add_argument("--start-from", type=Path, help="a checkpoint of the same architecture")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    train(options.kind, options.steps, options.seed, options.folder, options.start_from)


if __name__ == "__main__":
    main()
