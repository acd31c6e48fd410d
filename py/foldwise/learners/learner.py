"""What every model is given, and what it gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.steps import Work
from foldwise.table import Column


@dataclass(frozen=True)
class Rows:
    """Some rows of a table, to be predicted. The other fields are as `Fold` has them."""

    features: Sequence[Column]
    at: Ints
    groups: Ints | None = None
    times: Floats | None = None

    @classmethod
    def of(cls, features: Sequence[Column]) -> "Rows":
        """Take every row of these columns."""
        return cls(features, np.arange(len(features[0].stored), dtype=np.int64))

    def __len__(self) -> int:
        return len(self.at)

    def __getitem__(self, some: slice | Ints) -> "Rows":
        return replace(self, at=self.at[some])


@dataclass(frozen=True)
class Fold:
    """One split's work. It holds no test label, so none can reach a model."""

    features: Sequence[Column]
    train: Ints
    test: Ints
    labels: Floats | Ints
    """The training rows' class codes, or their values."""
    classes: int
    """How many classes the whole table has; 0 in regression."""
    groups: Ints | None = None
    """The group, or the series, of every table row."""
    times: Floats | None = None
    """The time of every table row, if the test rows come later than the training rows."""
    needs_held_out: bool = False
    """Whether `Prediction.held_out` will be read. Models that get it for nothing may always fill it."""
    dated: bool = False
    """Whether `times` are seconds since 1970, and not bare numbers."""
    copies: Ints | None = None
    """A number for every table row, which it shares only with its copies."""
    whole: float | None = None
    """What stands for 100% if the target is said to be a share, or infinity if it is said to be none."""
    limits_wild: bool = True
    vouched: tuple[float, ...] = ()
    """Numbers that are real, however far they lie from the rest."""
    reads_text: bool = True

    def rows(self, at: Ints) -> Rows:
        return Rows(self.features, at, self.groups, self.times)

    def trained_on(self, positions: Ints) -> "Fold":
        return replace(self, train=self.train[positions], labels=self.labels[positions])

    def of_rows(self, rows: Ints) -> "Fold":
        """With these table rows as its table. The caller renumbers `train` and `test`."""
        return replace(
            self,
            features=[column.take(rows) for column in self.features],
            groups=None if self.groups is None else self.groups[rows],
            times=None if self.times is None else self.times[rows],
            copies=None if self.copies is None else self.copies[rows],
        )

    def apart(self) -> "Fold":
        """With only its own rows as its table, since the models copy whole columns."""
        rows = np.concatenate([self.train, self.test])
        train, test = np.split(np.arange(len(rows), dtype=np.int64), [len(self.train)])
        return replace(self.of_rows(rows), train=train, test=test)


@dataclass(frozen=True)
class Prediction:
    values: Floats
    """Probabilities (test rows, classes), or one number per test row."""
    members: int | None = None
    context_rows: int | None = None
    input_digest: str | None = None
    """A hash of the rows and labels that the model was fed, to compare between runners."""
    held_out: Floats | None = None
    """Like `values` for the training rows, each predicted without its own label, group or future.

    Rows that were never held out are NaN: the earliest in time, and those that a slow model skips.
    """
    is_sampled: bool = False
    """Whether `context_rows` are fewer than it was offered."""
    context_columns: tuple[str, ...] | None = None
    """The columns that were chosen, if not all were used."""
    weights: Mapping[str, float] | None = None
    """Of a blend's parts."""
    used_vectors: bool | None = None
    """Whether sentence vectors helped on inner splits, and so were kept. None if no column had any."""
    sizes: Floats | None = None
    """Of a forecast's usual miss in each test row."""
    multiples: Floats | None = None
    """Of those sizes, within which rising shares of its misses stay."""
    seconds: float = 0.0
    held_out_seconds: float = 0.0
    """What `held_out` took beyond `seconds`, if it was timed apart."""


class Model(Protocol):
    """What a learner has learned. It can be pickled."""

    def predict(self, rows: Rows) -> Work[Floats]:
        """Predict rows with the columns that it was fitted on, as `Prediction.values` has them."""


class Fit(NamedTuple):
    model: Model
    prediction: Prediction


class Learner(Protocol):
    def fit(self, fold: Fold) -> Work[Fit]:
        """Learn from the training rows, and predict any test rows on the way, which can share the work."""
