"""Check a device before trusting its results: attention against plain arithmetic, and the whole network
against a device that is trusted.

GPU drivers can be wrong without failing: with subgroups of 4, onnxruntime's fused attention is.
"""

import numpy as np

from foldwise.aliases import Floats, Floats32
from foldwise.errors import UnavailableError
from foldwise.network.backend import Backend, Precision
from foldwise.network.config import Config
from foldwise.network.inference import Network, RowOutputs
from foldwise.network.many_classes import softmax
from foldwise.network.precision import TOLERANCES

_COLUMNS = 5
# (training rows, test rows). 16 bits also get a context whose terms are too many for such a sum to take in.
_TABLES: dict[Precision, list[tuple[int, int]]] = {"fp32": [(70, 20)], "fp16": [(70, 20), (2_500, 60)]}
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
    return _largest(np.array(errors))


async def known_outputs(network: Network, checked: Precision = "fp32") -> Floats:
    """Probabilities, or standardised predictions, for the tables on which that precision is checked."""
    return np.concatenate([await seeded_outputs(network, *size) for size in _TABLES[checked]])


async def seeded_outputs(network: Network, training_rows: int, test_rows: int) -> Floats:
    """Run the network on a seeded table with heavy tails."""
    random = np.random.RandomState(0)
    features = random.standard_t(3, (training_rows + test_rows, _COLUMNS))
    train, test = features[:training_rows], features[training_rows:]
    signal = np.tanh(train[:, 0] - train[:, 1])
    is_classifier = network.config.kind == "classifier"
    # Without noise a good model is sure of most rows, and a probability near 0 or 1 hides a device's error.
    classes = (signal > -random.standard_normal(training_rows)).astype(np.int64)
    labels = classes if is_classifier else signal / signal.std()
    (answer,) = [step async for step in network.predict(train, labels, test) if isinstance(step, RowOutputs)]
    outputs = answer.outputs.astype(np.float64)
    with np.errstate(invalid="ignore"):
        return softmax(outputs[:, :2]) if is_classifier else outputs.mean(axis=1)


async def network_error(network: Network, expected: Floats, checked: Precision = "fp32") -> float:
    """Measure the error against `expected`, a trusted device's `known_outputs` with the same weights."""
    return _largest(np.abs(await known_outputs(network, checked) - expected))


def require_within(error: float, device: str, precision: Precision = "fp32") -> None:
    if error > TOLERANCES[precision]:
        check = "the known-answer check" + " in fp16" * (precision == "fp16")
        outcome = f"it is off by {error:.2g}" if error < np.inf else "its outputs are not numbers"
        raise UnavailableError(f"{device} failed {check}: {outcome}.")


def _largest(errors: Floats) -> float:
    return float(errors.max()) if np.isfinite(errors).all() else np.inf


def _attention(heads: int, *parts: Floats32) -> Floats:
    queries, keys, values = (part.astype(np.float64).reshape(*part.shape[:2], heads, -1) for part in parts)
    weights = np.exp(np.einsum("bqhd,bkhd->bhqk", queries, keys) / np.sqrt(queries.shape[-1]))
    mixed: Floats = np.einsum("bhqk,bkhd->bqhd", weights / weights.sum(axis=-1, keepdims=True), values)
    return mixed.reshape(parts[0].shape)
