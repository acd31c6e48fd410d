"""The protocol's splitters for plain arrays. Each works as scikit-learn's `cv=` argument."""

# scikit-learn passes the features by the name X.
# ruff: noqa: N803

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from foldwise.aliases import Ints
from foldwise.errors import InputError
from foldwise.splits import iid, temporal
from foldwise.splits.arrays import Arrays
from foldwise.splits.design import DEFAULT_SHARES, Design, holdout_sizes
from foldwise.splits.grouped_folds import grouped_k_fold
from foldwise.splits.grouped_holdout import grouped_holdout
from foldwise.splits.model import SEED, Split, Splits, count_rows
from foldwise.splits.protocol import FOLDS
from foldwise.splits.spans import Span


class Splitter(ABC):
    def splits(self, X: Any, y: ArrayLike | None = None, groups: ArrayLike | None = None) -> Splits:
        """Every split of the rows of `X`, with its repeat, its fold and any validation rows."""
        return Splits(tuple(self._divide(Arrays(count_rows(X), y, groups, type(self).__name__))))

    def split(
        self, X: Any, y: ArrayLike | None = None, groups: ArrayLike | None = None
    ) -> Iterator[tuple[Ints, Ints]]:
        """Training rows and scored rows, which are the validation rows where there are any."""
        return self.splits(X, y, groups).split()

    def get_n_splits(self, X: Any = None, y: ArrayLike | None = None, groups: ArrayLike | None = None) -> int:
        """The number of splits. Without `X` it is the most there can be: few groups or times allow fewer."""
        return self._most_splits() if X is None else len(self.splits(X, y, groups))

    @abstractmethod
    def _divide(self, arrays: Arrays) -> list[Split]: ...

    def _most_splits(self) -> int:
        return 1


@dataclass(frozen=True)
class KFold(Splitter):
    """Shuffled folds, index for index those of scikit-learn's `RepeatedKFold`."""

    folds: int = FOLDS
    repeats: int = 1
    seed: int = SEED
    _stratified: ClassVar[bool] = False

    def __post_init__(self) -> None:
        _require_whole(self, folds=2, repeats=1, seed=0)

    def _divide(self, arrays: Arrays) -> list[Split]:
        return iid.k_fold(arrays.rows, arrays.labels(self._stratified), self.folds, self.repeats, self.seed)

    def _most_splits(self) -> int:
        return self.folds * self.repeats


class StratifiedKFold(KFold):
    """Folds with the class mix of `y`, index for index those of `RepeatedStratifiedKFold`."""

    _stratified = True


class GroupKFold(KFold):
    """Folds of about equal size that keep each of `groups` whole. No two repeats are the same."""

    def _divide(self, arrays: Arrays) -> list[Split]:
        return grouped_k_fold(arrays.grouped(self._stratified), self.folds, self.repeats, self.seed)


class StratifiedGroupKFold(GroupKFold):
    """Grouped folds that also balance the classes of `y`, and keep each in training where they can."""

    _stratified = True


@dataclass(frozen=True)
class RollingOrigin(Splitter):
    """Test windows that follow their training rows. Pass times as `groups`, or have the rows in order."""

    folds: int | None = None
    horizon: str | float | None = None
    gap: str | float | None = None

    def __post_init__(self) -> None:
        if self.folds is not None:
            _require_whole(self, folds=1)

    def _divide(self, arrays: Arrays) -> list[Split]:
        design = Design(self.folds, horizon=_text(self.horizon), gap=_text(self.gap))
        times, dated = arrays.times()
        horizon = Span.optional(design.horizon, "horizon", dated=dated)
        return temporal.rolling_origin(
            times, self.folds, horizon, Span.optional(design.gap, "gap", dated=dated)
        )

    def _most_splits(self) -> int:
        return self.folds or temporal.DEFAULT_WINDOWS


@dataclass(frozen=True)
class Holdout(Splitter):
    """One random split. As `cv=` it scores the validation rows, so a search never scores the test rows."""

    shares: str = DEFAULT_SHARES
    stratify: bool = False
    seed: int = SEED

    def __post_init__(self) -> None:
        _require_whole(self, seed=0)

    def _divide(self, arrays: Arrays) -> list[Split]:
        sizes = holdout_sizes(self.shares, arrays.rows)
        return [iid.holdout(arrays.rows, arrays.labels(self.stratify), sizes, self.seed)]


class GroupHoldout(Holdout):
    """One split that keeps each of `groups` whole."""

    def _divide(self, arrays: Arrays) -> list[Split]:
        sizes = holdout_sizes(self.shares, arrays.rows)
        return [grouped_holdout(arrays.grouped(self.stratify), sizes, self.seed)]


@dataclass(frozen=True)
class TimeHoldout(Splitter):
    """One split in time order. Pass times as `groups`, or have the rows in order."""

    shares: str = DEFAULT_SHARES
    gap: str | float | None = None

    def _divide(self, arrays: Arrays) -> list[Split]:
        times, dated = arrays.times()
        gap = Span.optional(_text(self.gap), "gap", dated=dated)
        return [temporal.holdout(times, holdout_sizes(self.shares, arrays.rows), gap)]


def _require_whole(splitter: Splitter, **least: int) -> None:
    for name, lowest in least.items():
        value = getattr(splitter, name)
        if not isinstance(value, int | np.integer) or not lowest <= int(value) < 1 << 32:
            raise InputError(f"{splitter}: `{name}` must be a whole number of at least {lowest}, below 2³².")


def _text(span: str | float | None) -> str | None:
    return None if span is None else str(span)
