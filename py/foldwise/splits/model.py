"""Splits once they are made: row positions, and what they were made for."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NotRequired, TypedDict

import numpy as np

from foldwise.aliases import Ints
from foldwise.errors import InputError
from foldwise.splits.design import Design, DesignJson
from foldwise.wording import mention

Regime = Literal["iid", "grouped", "temporal"]
PartName = Literal["training", "validation", "test"]

FORMAT = 1
SEED = 4267


class SplitTable(TypedDict):
    rows: int
    digest: str


class _SplitMarks(TypedDict, total=False):
    copies: bool
    chosen: bool


class SplitHeader(_SplitMarks):
    """What is not required may be missing from a file that was written by hand."""

    format: int
    table: SplitTable
    target: str
    regime: Regime
    group: NotRequired[list[str]]
    time: NotRequired[str | None]
    seed: NotRequired[int | None]
    design: NotRequired[DesignJson | None]
    method: NotRequired[str | None]
    splits_digest: NotRequired[str]


class SplitIndices(TypedDict):
    """By repeat, and then by fold."""

    splits: dict[str, dict[str, list[list[int]]]]
    validation: NotRequired[dict[str, dict[str, list[int]]]]


class SplitFile(SplitHeader, SplitIndices):
    pass


def count_rows(features: Any) -> int:
    """A sparse matrix has a shape but no length."""
    return int(features.shape[0]) if hasattr(features, "shape") else len(features)


@dataclass(frozen=True, eq=False)
class Split:
    """Positions of table rows. Anything tuned may use `validation`, and never `test`."""

    repeat: int
    fold: int
    train: Ints
    test: Ints
    validation: Ints | None = None

    @property
    def parts(self) -> dict[PartName, Ints]:
        """Each part by its name, in the order that time must follow."""
        middle: dict[PartName, Ints] = {} if self.validation is None else {"validation": self.validation}
        return {"training": self.train, **middle, "test": self.test}

    def within(self, rows: Ints) -> "Split":
        """This split of some rows, as positions in the table that they were taken from."""
        validation = None if self.validation is None else rows[self.validation]
        return Split(self.repeat, self.fold, rows[self.train], rows[self.test], validation)


@dataclass(frozen=True)
class Origin:
    """The table and the columns that splits were made for."""

    rows: int
    digest: str
    target: str
    group: tuple[str, ...] = ()
    time: str | None = None
    copies: bool = False
    """Whether rows that are dealt at random take their copies with them."""

    @property
    def regime(self) -> Regime:
        if self.time is not None:
            return "temporal"
        return "grouped" if self.group else "iid"


@dataclass(frozen=True, eq=False)
class Splits:
    """Every split of one table, in order of repeat and fold. It also works as scikit-learn's `cv=`."""

    items: tuple[Split, ...] = field(repr=False)
    origin: Origin | None = None
    """None for a bare file of indices, until it has been checked against a table."""
    design: Design | None = None
    """None, like `seed` and `method`, for splits that were made elsewhere or edited since."""
    seed: int | None = None
    method: str | None = None
    """A sentence on how the rows were divided."""
    source: str = "The split file"
    """What messages call these splits."""
    chosen: bool = False
    """Whether Foldwise chose their regime, and not the user."""

    def __iter__(self) -> Iterator[Split]:
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, position: int) -> Split:
        return self.items[position]

    @property
    def regime(self) -> Regime:
        return self.origin.regime if self.origin else "iid"

    @property
    def repeats(self) -> int:
        return len({split.repeat for split in self})

    @property
    def folds(self) -> int:
        return max(Counter(split.repeat for split in self).values())

    @cached_property
    def digest(self) -> str:
        """SHA-256 of the indices alone, as little-endian 64-bit integers."""
        digest = hashlib.sha256()
        for split in self:
            digest.update(np.array([split.repeat, split.fold, len(split.parts)], "<i8").tobytes())
            for rows in split.parts.values():
                digest.update(np.array([len(rows)], "<i8").tobytes())
                digest.update(rows.astype("<i8", copy=False).tobytes())
        return digest.hexdigest()

    def first_repeats(self, count: int | None) -> "Splits":
        """Only the first `count` repeats, or all of them if there are no more or `count` is None."""
        if count is None:
            return self
        if count < 1:
            raise InputError(f"{mention('repeats')} must be 1 or more, not {count}.")
        kept = sorted({split.repeat for split in self})[:count]
        return replace(self, items=tuple(split for split in self if split.repeat in kept))

    def without(self, rows: Ints) -> "Splits":
        """With these rows in no part. A split that has no training or test row left is dropped."""
        if not len(rows):
            return self
        items = (
            Split(each.repeat, each.fold, *(part[~np.isin(part, rows)] for part in (each.train, each.test)))
            for each in self
        )
        return replace(self, items=tuple(each for each in items if len(each.train) and len(each.test)))

    def split(self, X: object = None, y: object = None, groups: object = None) -> Iterator[tuple[Ints, Ints]]:  # noqa: N803
        """Training rows and scored rows, which are the validation rows where there are any."""
        if X is not None and self.origin and (rows := count_rows(X)) != self.origin.rows:
            raise InputError(
                f"These splits were made for a table of {self.origin.rows:,} rows, but X has {rows:,}. "
                "Pass every row in the table's order, those with a blank target too."
            )
        return ((each.train, each.test if each.validation is None else each.validation) for each in self)

    def get_n_splits(self, X: object = None, y: object = None, groups: object = None) -> int:  # noqa: N803
        return len(self)

    def to_json(self) -> SplitIndices:
        """The split file, which is bare if the splits have no origin."""
        return self.file_for(self.origin) if self.origin else self._indices()

    def file_for(self, origin: Origin) -> SplitFile:
        marks: _SplitMarks = {"copies": True} if origin.copies else {}
        if self.chosen:
            marks["chosen"] = True
        return {
            "format": FORMAT,
            "table": {"rows": origin.rows, "digest": origin.digest},
            "target": origin.target,
            "regime": origin.regime,
            "group": list(origin.group),
            "time": origin.time,
            **marks,
            "seed": self.seed,
            "design": self.design.to_json() if self.design else None,
            "method": self.method,
            "splits_digest": self.digest,
            **self._indices(),
        }

    def _indices(self) -> SplitIndices:
        indices: SplitIndices = {"splits": {}}
        for split in self:
            repeat, fold = str(split.repeat), str(split.fold)
            indices["splits"].setdefault(repeat, {})[fold] = [split.train.tolist(), split.test.tolist()]
            if split.validation is not None:
                indices.setdefault("validation", {}).setdefault(repeat, {})[fold] = split.validation.tolist()
        return indices
