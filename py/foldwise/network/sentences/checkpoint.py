"""The encoder's published file, as token embeddings and as weights for our own graph.

The file has 8-bit weights, and is a quarter of the size of the one with 32. Its own graph also rounds each
layer's inputs, by the range of the whole batch, so a text's vector would depend on its neighbours and on the
runner. Ours takes only the weights, and computes in 32 bits.
"""

from collections.abc import Iterator

import numpy as np

from foldwise.aliases import Floats32, Ints
from foldwise.network.layout import Slot, pack_arrays, place_arrays
from foldwise.network.sentences.protobuf import read_tensors

NAME = "minilm"
MODEL_FILE, VOCABULARY_FILE = "model_quantized.onnx", "vocab.txt"
DIGEST = "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"
"""The SHA-256 of the one model file that this module can read."""
WIDTH, HIDDEN_WIDTH, HEADS, BLOCKS = 384, 1536, 12, 6

# Ours for each of a block's layers, the file's name for it, and its inputs and outputs.
_LAYERS = [
    ("query", "attention.self.query", WIDTH, WIDTH),
    ("key", "attention.self.key", WIDTH, WIDTH),
    ("value", "attention.self.value", WIDTH, WIDTH),
    ("out", "attention.output.dense", WIDTH, WIDTH),
    ("up", "intermediate.dense", WIDTH, HIDDEN_WIDTH),
    ("down", "output.dense", HIDDEN_WIDTH, WIDTH),
]
_NORMS = [("out", "attention.output.LayerNorm"), ("down", "output.LayerNorm")]


class EncoderCheckpoint:
    def __init__(self, file: bytes) -> None:
        self._tensors = read_tensors(file)

    def embed(self, tokens: Ints) -> Floats32:
        """(texts, tokens) -> (texts, tokens, width). Done here, it spares each worker a table of 47 MB."""
        places = self._rows("position", np.arange(tokens.shape[1])) + self._rows("token_type", 0)
        return self._rows("word", tokens) + places

    def packed(self) -> bytes:
        """The file of weights that the graph refers to."""
        # The matrices have lost their names, but not their order.
        matrices = (name for name in self._tensors if name.startswith("onnx::") and name.endswith("_scale"))
        arrays = {
            name: self._tensors[source] if source else self._restored(next(matrices).removesuffix("_scale"))
            for name, source, _ in _arrays()
        }
        return pack_arrays(arrays, encoder_slots()).getvalue()

    def _rows(self, table: str, rows: Ints | int) -> Floats32:
        return self._restored(f"embeddings.{table}_embeddings.weight", rows)

    def _restored(self, name: str, rows: Ints | int | slice = slice(None)) -> Floats32:
        steps: Floats32 = self._tensors[f"{name}_quantized"][rows].astype(np.float32)
        steps -= self._tensors[f"{name}_zero_point"]
        steps *= self._tensors[f"{name}_scale"]
        return steps


def encoder_slots() -> dict[str, Slot]:
    """Where `packed` puts each array. A site's graph is written from this, without the file."""
    return place_arrays({name: np.broadcast_to(np.float32(0), shape) for name, _, shape in _arrays()})


def _arrays() -> Iterator[tuple[str, str | None, tuple[int, ...]]]:
    """Our name for each array, the file's unless it is a matrix, and its shape."""
    for part in ("weight", "bias"):
        yield f"norm.{part}", f"embeddings.LayerNorm.{part}", (WIDTH,)
    for block in range(BLOCKS):
        for layer, source, inputs, outputs in _LAYERS:
            yield f"{block}.{layer}.weight", None, (inputs, outputs)
            yield f"{block}.{layer}.bias", f"encoder.layer.{block}.{source}.bias", (outputs,)
        for layer, source in _NORMS:
            for part in ("weight", "bias"):
                yield f"{block}.{layer}.norm.{part}", f"encoder.layer.{block}.{source}.{part}", (WIDTH,)
