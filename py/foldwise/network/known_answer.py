"""Check a device's attention kernels against plain arithmetic before trusting its results.

GPU drivers can be wrong without failing: with subgroups of 4, onnxruntime's fused attention is.
"""

import numpy as np

from foldwise.aliases import Floats, Floats32
from foldwise.network.backend import Backend
from foldwise.network.config import Config

TOLERANCE = 1e-4
# (batch, queries, keys). Kernels differ for one query, for a few, and for more than a tile of them.
_SHAPES = ((2, 1, 37), (2, 4, 11), (2, 67, 83))


def attention_layouts(config: Config) -> dict[str, tuple[int, int]]:
    """The width and the number of heads in each stage."""
    return {
        "columns": (config.embed_dim, config.col_nhead),
        "rows": (config.embed_dim, config.row_nhead),
        "context": (config.row_dim, config.icl_nhead),
    }


async def attention_error(backend: Backend, config: Config) -> float:
    """The largest absolute error over the network's head sizes; infinite if an output is not a number."""
    random, layouts, errors = np.random.RandomState(0), attention_layouts(config), []
    for batch, queries, keys in _SHAPES:
        lengths = {"queries": queries, "keys": keys, "values": keys}
        inputs = {
            f"{stage}_{part}": random.standard_normal((batch, length, width)).astype(np.float32)
            for stage, (width, _) in layouts.items()
            for part, length in lengths.items()
        }
        outputs = await backend.run("check_attention", inputs)
        try:
            for stage, (_, heads) in layouts.items():
                expected = _attention(heads, *(inputs[f"{stage}_{part}"] for part in lengths))
                errors.append(np.abs(await backend.read(outputs[stage]) - expected).max())
        finally:
            backend.release(outputs.values())
    return float(np.max(errors)) if np.isfinite(errors).all() else np.inf


def _attention(heads: int, *parts: Floats32) -> Floats:
    queries, keys, values = (part.astype(np.float64).reshape(*part.shape[:2], heads, -1) for part in parts)
    weights = np.exp(np.einsum("bqhd,bkhd->bhqk", queries, keys) / np.sqrt(queries.shape[-1]))
    mixed: Floats = np.einsum("bhqk,bkhd->bqhd", weights / weights.sum(axis=-1, keepdims=True), values)
    return mixed.reshape(parts[0].shape)
