"""What every model is given, and what it gives back."""

from collections.abc import AsyncGenerator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from foldwise.aliases import Floats, Ints
from foldwise.table import Column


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
    seconds: float = 0.0
    held_out_seconds: float = 0.0
    """What `held_out` took beyond `seconds`, if it was timed apart."""


class Learner(Protocol):
    def predict(self, fold: Fold) -> AsyncGenerator[float | Prediction]:
        """Yield the share of the work done after each step, then the prediction."""
