"""From a checkpoint's tensors to the arrays that the graphs use, packed into one file.

Names and offsets depend on the config alone, so graphs built for a config fit all its checkpoints.
"""

import io
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from foldwise.aliases import Floats32
from foldwise.errors import InputError
from foldwise.network.checkpoint import Checkpoint
from foldwise.network.config import Config
from foldwise.network.folding import fold_weights

WEIGHTS_FILE = "weights.bin"
# Rotary angles are tabulated because WGSL promises only 11 bits for sin and cos, and only up to π.
MAX_ROW_TOKENS = 2048 + 64
_SCALING_WIDTH = 64
_ALIGNMENT = 256


@dataclass(frozen=True)
class Slot:
    offset: int
    shape: tuple[int, ...]


def pack_weights(checkpoint: Checkpoint) -> tuple[dict[str, Slot], bytes]:
    unused = dict(checkpoint.tensors)
    arrays = _Arranger(checkpoint.config, partial(_take_from, unused)).arrange()
    if unused:
        raise InputError(f"it has a tensor that TabICLv2 does not use: {next(iter(unused))}")
    slots = place_arrays(arrays)
    packed = pack_arrays(arrays, slots)
    fold_weights(checkpoint.config, _views(packed.getbuffer(), slots))
    return slots, packed.getvalue()


def slots_of(config: Config) -> dict[str, Slot]:
    """Where `pack_weights` puts each array of any checkpoint with this config."""
    return place_arrays(_Arranger(config, lambda _, *shape: np.zeros(shape, np.float32)).arrange())


def tensor_shapes(config: Config) -> dict[str, tuple[int, ...]]:
    """What a checkpoint with this config holds."""
    shapes = {}

    def note(name: str, *shape: int) -> Floats32:
        shapes[name] = shape
        return np.broadcast_to(np.float32(0), shape)

    _Arranger(config, note).arrange()
    return shapes


def pack_arrays(arrays: Mapping[str, Floats32], slots: dict[str, Slot]) -> io.BytesIO:
    packed = io.BytesIO()
    # Writing the end first sizes the buffer once, which matters where the heap never shrinks.
    for name, slot in reversed(slots.items()):
        packed.seek(slot.offset)
        packed.write(arrays[name].astype("<f4").tobytes())
    return packed


def place_arrays(arrays: Mapping[str, Floats32]) -> dict[str, Slot]:
    slots, end = {}, 0
    for name, array in arrays.items():
        slots[name] = Slot(end + -end % _ALIGNMENT, array.shape)
        end = slots[name].offset + 4 * array.size
    return slots


def _views(packed: memoryview, slots: Mapping[str, Slot]) -> dict[str, Floats32]:
    return {name: np.ndarray(slot.shape, "<f4", packed, slot.offset) for name, slot in slots.items()}


def _take_from(tensors: dict[str, Floats32], name: str, *shape: int) -> Floats32:
    if name not in tensors:
        raise InputError(f"it lacks the tensor {name}")
    tensor = tensors.pop(name)
    if tensor.shape != shape:
        raise InputError(f"its tensor {name} has shape {tensor.shape}, but its config implies {shape}")
    return tensor


class _Arranger:
    """Takes each tensor once, by its name and the shape that the config implies."""

    def __init__(self, config: Config, take: Callable[..., Floats32]) -> None:
        self._config, self._take = config, take
        self._arrays: dict[str, Floats32] = {}

    def arrange(self) -> dict[str, Floats32]:
        self._column_stage()
        self._row_stage()
        self._context_stage()
        return self._arrays

    def _column_stage(self) -> None:
        config, width = self._config, self._config.embed_dim
        self._linear("columns.cell", "col_embedder.in_linear", config.col_feature_group_size, width)
        self._label("columns.label", "col_embedder.y_encoder", width)
        for index in range(config.col_num_blocks):
            name, source = f"columns.{index}", f"col_embedder.tf_col.blocks.{index}"
            self._arrays[f"{name}.gather.points"] = self._take(
                f"{source}.ind_vectors", config.col_num_inds, width
            )
            self._block(f"{name}.gather", f"{source}.multihead_attn1", width)
            self._scaling(f"{name}.gather", f"{source}.multihead_attn1", width, config.col_nhead)
            self._block(f"{name}.spread", f"{source}.multihead_attn2", width)

    def _row_stage(self) -> None:
        config, width = self._config, self._config.embed_dim
        self._arrays["rows.cls"] = self._take("row_interactor.cls_tokens", config.row_num_cls, width)
        frequencies = self._take("row_interactor.tf_row.rope.freqs", width // config.row_nhead // 2)
        angles = np.outer(np.arange(MAX_ROW_TOKENS, dtype=np.float32), frequencies)
        # Hosts differ in the last bit of sin and cos. Rounding from 64 bits hides that.
        for name, wave in (("rows.cos", np.cos), ("rows.sin", np.sin)):
            self._arrays[name] = wave(angles.astype(np.float64)).astype(np.float32)
        for index in range(config.row_num_blocks):
            self._block(f"rows.{index}", f"row_interactor.tf_row.blocks.{index}", width)
        self._norm("rows.norm", "row_interactor.out_ln", width)

    def _context_stage(self) -> None:
        config, width = self._config, self._config.row_dim
        self._label("context.label", "icl_predictor.y_encoder", width)
        for index in range(config.icl_num_blocks):
            name, source = f"context.{index}", f"icl_predictor.tf_icl.blocks.{index}"
            self._block(name, source, width)
            self._scaling(name, source, width, config.icl_nhead)
        self._norm("context.norm", "icl_predictor.ln", width)
        self._mlp("context.decoder", "icl_predictor.decoder", width, 2 * width, config.output_dim)

    def _block(self, name: str, source: str, width: int) -> None:
        matrices = np.split(self._take(f"{source}.attn.in_proj_weight", 3 * width, width), 3)
        biases = np.split(self._take(f"{source}.attn.in_proj_bias", 3 * width), 3)
        for part, matrix, bias in zip(("query", "key", "value"), matrices, biases, strict=True):
            self._arrays[f"{name}.{part}.weight"], self._arrays[f"{name}.{part}.bias"] = matrix.T, bias
        self._linear(f"{name}.out", f"{source}.attn.out_proj", width, width)
        hidden = width * self._config.ff_factor
        self._linear(f"{name}.mlp.up", f"{source}.linear1", width, hidden)
        self._linear(f"{name}.mlp.down", f"{source}.linear2", hidden, width)
        self._norm(f"{name}.norm1", f"{source}.norm1", width)
        self._norm(f"{name}.norm2", f"{source}.norm2", width)

    def _scaling(self, name: str, source: str, width: int, heads: int) -> None:
        layer, head = f"{source}.attn.ssmax_layer", width // heads
        self._mlp(f"{name}.by_length", f"{layer}.base_mlp", 1, _SCALING_WIDTH, width)
        self._mlp(f"{name}.by_query", f"{layer}.query_mlp", head, _SCALING_WIDTH, head)

    def _mlp(self, name: str, source: str, inputs: int, hidden: int, outputs: int) -> None:
        self._linear(f"{name}.up", f"{source}.0", inputs, hidden)
        self._linear(f"{name}.down", f"{source}.2", hidden, outputs)

    def _linear(self, name: str, source: str, inputs: int, outputs: int) -> None:
        self._arrays[f"{name}.weight"] = self._take(f"{source}.weight", outputs, inputs).T
        self._arrays[f"{name}.bias"] = self._take(f"{source}.bias", outputs)

    def _label(self, name: str, source: str, width: int) -> None:
        """Arrange a label's encoder with its bias as the last row, so that a row can go without both."""
        matrix = self._take(f"{source}.weight", width, self._config.label_dim).T
        self._arrays[f"{name}.weight"] = np.vstack([matrix, self._take(f"{source}.bias", width)])

    def _norm(self, name: str, source: str, width: int) -> None:
        self._arrays[f"{name}.weight"] = self._take(f"{source}.weight", width)
        has_bias = not self._config.bias_free_ln
        self._arrays[f"{name}.bias"] = (
            self._take(f"{source}.bias", width) if has_bias else np.zeros(width, "f4")
        )
