"""How much worse a model predicts test rows once a column is shuffled among them.

All the shuffled copies are test rows of one fold, so each model is fitted, or its context encoded, once.
"""

from dataclasses import dataclass, replace
from typing import TypedDict

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.learners.learner import Fold
from foldwise.learners.sampling import evenly_spaced, most_related_columns, sampled
from foldwise.numerics import log, mean, sample_variance
from foldwise.splits import SEED

MOST_COPIES = 4_000
MOST_TRAINING_ROWS = 100_000
"""They are copied, and the models are fitted to them again."""
_MOST_COLUMNS = 100
_MOST_SHUFFLES = 5
_LEAST_PROBABILITY = 1e-6


class ColumnImportance(TypedDict):
    column: str
    increase: float
    error: float


class Importance(TypedDict):
    metric: str
    rows: int
    columns: list[ColumnImportance]


@dataclass(frozen=True, eq=False)
class Shuffles:
    fold: Fold
    """Its test rows are `rows` as they are, and then again for each column and shuffle."""
    rows: Ints
    columns: list[str]

    @classmethod
    def of(cls, fold: Fold) -> "Shuffles":
        fold = sampled(fold, MOST_TRAINING_ROWS, len(fold.features))
        chosen = most_related_columns(fold, _MOST_COLUMNS)
        rows = evenly_spaced(fold.test, MOST_COPIES // len(chosen))
        shuffles = min(MOST_COPIES // (len(chosen) * len(rows)), _MOST_SHUFFLES)
        random = np.random.RandomState(SEED)
        shuffled = np.concatenate([random.permutation(rows) for _ in range(shuffles)])
        plain = np.concatenate([fold.train, rows, np.tile(rows, shuffles * len(chosen))])
        copied = fold.of_rows(plain)
        features = list(copied.features)
        for place, at in enumerate(chosen):
            taken, start = plain.copy(), len(fold.train) + len(rows) + place * len(shuffled)
            taken[start : start + len(shuffled)] = shuffled
            features[at] = fold.features[at].take(taken)
        train, test = np.split(np.arange(len(plain), dtype=np.int64), [len(fold.train)])
        names = [fold.features[at].name for at in chosen]
        return cls(replace(copied, features=features, train=train, test=test), rows, names)

    def importance(self, values: Floats, labels: Floats | Ints) -> Importance:
        """Given the predictions for `fold` and the labels of every table row."""
        actual = np.tile(labels[self.rows], len(values) // len(self.rows))
        if self.fold.classes:
            losses = -log(values[np.arange(len(values)), actual.astype(np.intp)] + _LEAST_PROBABILITY)
        else:
            losses = np.abs(values - actual)
        plain, shuffled = np.split(losses, [len(self.rows)])
        increases = shuffled.reshape(len(self.columns), -1, len(self.rows)).mean(axis=1) - plain
        columns: list[ColumnImportance] = [
            {"column": name, "increase": mean(of_rows), "error": _standard_error(of_rows)}
            for name, of_rows in zip(self.columns, increases, strict=True)
        ]
        return {
            "metric": "log_loss" if self.fold.classes else "mae",
            "rows": len(self.rows),
            "columns": sorted(columns, key=lambda each: -each["increase"]),
        }


def _standard_error(values: Floats) -> float:
    return float(np.sqrt(sample_variance(values) / len(values)))
