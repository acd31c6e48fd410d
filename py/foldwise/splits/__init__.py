"""The split protocol, its splitters and the split file."""

from foldwise.splits.checks import check_splits
from foldwise.splits.design import Design
from foldwise.splits.file import format_splits, parse_splits
from foldwise.splits.layout import Layout
from foldwise.splits.model import SEED, Origin, Regime, Split, Splits
from foldwise.splits.protocol import make_splits, protocol_repeats
from foldwise.splits.splitters import (
    GroupHoldout,
    GroupKFold,
    Holdout,
    KFold,
    RollingOrigin,
    StratifiedGroupKFold,
    StratifiedKFold,
    TimeHoldout,
)

__all__ = [
    "SEED",
    "Design",
    "GroupHoldout",
    "GroupKFold",
    "Holdout",
    "KFold",
    "Layout",
    "Origin",
    "Regime",
    "RollingOrigin",
    "Split",
    "Splits",
    "StratifiedGroupKFold",
    "StratifiedKFold",
    "TimeHoldout",
    "check_splits",
    "format_splits",
    "make_splits",
    "parse_splits",
    "protocol_repeats",
]
