"""Pre-train a compact TabICLv2: `python -m models.pretrain.train classifier|regressor --steps N`.

Every batch is a function of the seed and the step, so the same command resumes a stopped run.
With another `--steps`, the rest of the run follows the schedule of that length.
"""

import argparse
import time
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, get_args

import numpy as np
import torch
from tabicl._model.tabicl import TabICL
from torch import nn

from foldwise.network.config import Kind
from models.pretrain.architecture import SIZES, config_of, initialize, warm_start
from models.pretrain.losses import table_losses
from models.pretrain.muon import Muon
from models.pretrain.prior import sample_batch, sample_shape
from models.pretrain.validation import validation_loss

WARM_UP_STEPS = 50
FLAT_SHARE = 0.3
GROWING_SHARE = 0.7
BATCHES_A_STEP = 2
SAVE_EVERY = 100


@dataclass(frozen=True)
class Recipe:
    kind: Kind
    size: str
    steps: int
    seed: int
    learning_rate: float
    start_from: str | None

    def rate_share(self, step: int) -> float:
        return min(1.0, (step + 1) / WARM_UP_STEPS, (1 - step / self.steps) / (1 - FLAT_SHARE))

    def growth(self, step: int) -> float:
        # A warm-started model is past the point where only small tables teach it anything.
        start = 0.6 if self.start_from else 0.0
        return min(1.0, start + (1 - start) * step / self.steps / GROWING_SHARE)


def make_optimizers(model: nn.Module, rate: float) -> list[torch.optim.Optimizer]:
    hidden, scaling, rest = [], [], []
    for name, parameter in model.named_parameters():
        if "ssmax_layer" in name:
            scaling.append(parameter)
        elif parameter.ndim == 2 and "weight" in name and (".blocks." in name or "decoder.0" in name):
            hidden.append(parameter)
        else:
            rest.append(parameter)
    groups: list[dict[str, Any]] = [{"params": rest}, {"params": scaling, "lr": rate / 10}]
    return [Muon(hidden, rate), torch.optim.AdamW(groups, rate, (0.9, 0.98), weight_decay=0.0, fused=True)]


def compute_gradients(model: nn.Module, recipe: Recipe, step: int) -> None:
    rng = np.random.default_rng([recipe.seed, step])
    model.zero_grad()
    for _ in range(BATCHES_A_STEP):
        batch = sample_batch(rng, recipe.kind, sample_shape(rng, recipe.kind, recipe.growth(step)))
        losses = table_losses(model, recipe.kind, batch)
        # Errors are compared as ratios, so halving a small one counts nearly as much as halving a large one.
        # A lone long table tests many rows, and counts for more than one of a crowd of short ones.
        loss = (losses + 0.3).log().sum() / len(losses) ** 0.5
        loss.backward()
    nn.utils.clip_grad_norm_(model.parameters(), 1.0, error_if_nonfinite=True)


def train(recipe: Recipe, folder: Path, validations: int) -> None:
    """Leaves in `folder` the checkpoint with the lowest validation loss."""
    config = config_of(recipe.kind, recipe.size)
    torch.manual_seed(recipe.seed)
    model = TabICL(**config)
    initialize(model)
    if recipe.start_from:
        warm_start(model, Path(recipe.start_from))
    optimizers = make_optimizers(model, recipe.learning_rate)
    schedules = [torch.optim.lr_scheduler.LambdaLR(optimizer, recipe.rate_share) for optimizer in optimizers]
    parts = [model, *optimizers, *schedules]

    folder.mkdir(parents=True, exist_ok=True)
    state_file = folder / f"{recipe.kind}.state"
    state: dict[str, Any] = {"recipe": asdict(recipe), "seconds": 0.0, "lowest": np.inf}
    if state_file.exists():
        state = torch.load(state_file, weights_only=True)
        if {**state["recipe"], "steps": recipe.steps} != asdict(recipe):
            raise SystemExit(f"{state_file} is from a run with other options. Choose another --folder.")
        for part, saved in zip(parts, state["parts"], strict=True):
            part.load_state_dict(saved)

    validated = {round(recipe.steps * (number + 1) / validations) for number in range(validations)}
    for step in range(schedules[0].last_epoch + 1, recipe.steps + 1):
        started = time.process_time()
        compute_gradients(model, recipe, step)
        for optimizer, schedule in zip(optimizers, schedules, strict=True):
            optimizer.step()
            schedule.step()
        state["seconds"] += time.process_time() - started
        if step in validated:
            loss = validation_loss(model, recipe.kind)
            print(f"step {step}: validation {loss:.4f}, {state['seconds'] / 60:.1f} CPU-minutes", flush=True)
            if loss < state["lowest"]:
                state["lowest"] = loss
                save(
                    {"config": config, "state_dict": model.state_dict()},
                    folder / f"compact-{recipe.kind}.ckpt",
                )
        if step in validated or step % SAVE_EVERY == 0:
            save({**state, "parts": [part.state_dict() for part in parts]}, state_file)


def save(content: object, path: Path) -> None:
    partial = path.with_suffix(".partial")
    torch.save(content, partial)
    partial.replace(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=get_args(Kind))
    parser.add_argument("--steps", type=int, required=True)
    parser.add_argument("--size", choices=SIZES, default="small")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--learning-rate", type=float, default=3e-3)
    parser.add_argument("--start-from", help="a checkpoint of the same size, of either kind")
    parser.add_argument("--folder", type=Path, default=Path(".cache/pretrain"))
    parser.add_argument("--validations", type=int, default=5)
    options = vars(parser.parse_args())
    folder, validations = options.pop("folder"), options.pop("validations")
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    train(Recipe(**options), folder, validations)


if __name__ == "__main__":
    main()
