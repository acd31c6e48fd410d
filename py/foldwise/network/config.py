"""The sizes of a TabICLv2 network, under the names that its checkpoint uses."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any, Literal

from foldwise.errors import InputError

Kind = Literal["classifier", "regressor"]

# Switches with one behaviour that the graphs implement; True is upstream's shorthand for some.
_REQUIRED: dict[str, tuple[object, ...]] = {
    "col_affine": (False,),
    "col_feature_group": ("same", True),
    "col_target_aware": (True,),
    "col_ssmax": ("qassmax-mlp-elementwise", True),
    "icl_ssmax": ("qassmax-mlp-elementwise", True),
    "activation": ("gelu",),
    "norm_first": (True,),
}
# These act only in training. The rotary base is already in the tensor of frequencies.
_WITHOUT_EFFECT = {"dropout", "recompute", "zero_init", "row_rope_base"}


@dataclass(frozen=True)
class Config:
    """A network's sizes. The defaults are upstream's, which a checkpoint gets for any key that it omits."""

    max_classes: int = 10
    num_quantiles: int = 999
    embed_dim: int = 128
    col_num_blocks: int = 3
    col_nhead: int = 8
    col_num_inds: int = 128
    col_feature_group_size: int = 3
    row_num_blocks: int = 3
    row_nhead: int = 8
    row_num_cls: int = 4
    row_rope_interleaved: bool = True
    icl_num_blocks: int = 12
    icl_nhead: int = 8
    ff_factor: int = 2
    bias_free_ln: bool = False

    def __post_init__(self) -> None:
        unused = "num_quantiles" if self.max_classes else "max_classes"
        for field in fields(self):
            value = getattr(self, field.name)
            lowest = 0 if field.type is bool or field.name == unused else 1
            if type(value) is not field.type or value < lowest:
                raise InputError(f"its config has {field.name} = {value!r}, which is not a usable value")
        if self.max_classes == 1:
            raise InputError("its config has max_classes = 1, and a classifier needs two")
        if self.embed_dim % self.col_nhead or self.embed_dim % (2 * self.row_nhead):
            raise InputError(f"its config's heads do not divide embed_dim = {self.embed_dim}")
        if self.row_dim % self.icl_nhead:
            raise InputError(f"its config's icl_nhead does not divide the row width {self.row_dim}")

    @classmethod
    def from_checkpoint(cls, config: Mapping[str, Any]) -> "Config":
        sizes = {field.name for field in fields(cls)}
        for key, value in config.items():
            if key in _REQUIRED and value not in _REQUIRED[key]:
                raise InputError(
                    f"its config has {key} = {value!r}; Foldwise runs only {_REQUIRED[key][0]!r}"
                )
            if key not in sizes and key not in _REQUIRED and key not in _WITHOUT_EFFECT:
                raise InputError(f"its config has {key} = {value!r}, which is no setting of TabICLv2")
        return cls(**{key: value for key, value in config.items() if key in sizes})

    def to_json(self) -> dict[str, int]:
        return asdict(self)

    @property
    def kind(self) -> Kind:
        return "classifier" if self.max_classes else "regressor"

    @property
    def row_dim(self) -> int:
        """A row's width: its CLS tokens side by side."""
        return self.embed_dim * self.row_num_cls

    @property
    def label_dim(self) -> int:
        return self.max_classes or 1

    @property
    def output_dim(self) -> int:
        return self.max_classes or self.num_quantiles
