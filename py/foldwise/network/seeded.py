"""Weights of any size from a seed, to time a device and check its arithmetic. They predict nothing."""

from math import prod

import numpy as np

from foldwise.aliases import Floats32
from foldwise.network.checkpoint import Checkpoint
from foldwise.network.config import Config
from foldwise.network.layout import tensor_shapes

# At full strength these would make all rows alike within a few blocks, and any two devices would agree.
_QUIET = ("out_proj", "linear2", "base_mlp", "y_encoder")


def seeded_checkpoint(config: Config) -> Checkpoint:
    shapes, random = tensor_shapes(config), np.random.RandomState(0)
    # Each tensor is a window on one draw, which spares the browser 25 million more.
    noise = random.standard_normal(2 * max(map(prod, shapes.values()))).astype(np.float32)
    tensors = {}
    for name, shape in shapes.items():
        start = random.randint(len(noise) // 2)
        tensors[name] = _scaled(name, noise[start : start + prod(shape)].reshape(shape))
    return Checkpoint(config, tensors)


def _scaled(name: str, noise: Floats32) -> Floats32:
    if name.endswith(("freqs", "ind_vectors", "cls_tokens")):
        return 0.5 * noise
    if noise.ndim == 1:
        is_gain = name.endswith(("weight", "base_mlp.2.bias"))
        return float(is_gain) + 0.1 * noise
    strength: float = (0.4 if any(part in name for part in _QUIET) else 1.0) * noise.shape[1] ** -0.5
    return strength * noise
