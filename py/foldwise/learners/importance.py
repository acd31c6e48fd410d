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

MOST_ROWS = 100_000
"""They are copied. Of a longer table, the models are fitted again to so many."""
_MOST_COPIES = 4_000
# More copies of the same rows would hardly narrow an error that is mostly that of the rows.
_COPIES_OF_A_COLUMN = 200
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
    """Its test rows are `rows` as they are, and then again for each column and shuffle.

    The copies follow the table's own rows, which keep their places unless they are more than `MOST_ROWS`.
    """
    rows: Ints
    columns: list[str]

    @classmethod
    def of(cls, fold: Fold) -> "Shuffles":
        fold = sampled(fold, MOST_ROWS, len(fold.features))
        chosen = most_related_columns(fold, _MOST_COLUMNS)
        rows = evenly_spaced(fold.test, _MOST_COPIES // len(chosen))
        fold, random = replace(fold, test=rows), np.random.RandomState(SEED)
        if len(fold.features[0].stored) > MOST_ROWS:
            fold = fold.apart()
        own, shuffles = len(fold.features[0].stored), _shuffles(len(rows), len(chosen))
        shuffled = np.concatenate([random.permutation(fold.test) for _ in range(shuffles)])
        plain = np.concatenate([np.arange(own), np.tile(fold.test, 1 + shuffles * len(chosen))])
        copied = fold.of_rows(plain)
        features = list(copied.features)
        for place, at in enumerate(chosen):
            taken, start = plain.copy(), own + len(rows) + place * len(shuffled)
            taken[start : start + len(shuffled)] = shuffled
            features[at] = fold.features[at].take(taken)
        test, names = np.arange(own, len(plain), dtype=np.int64), [fold.features[at].name for at in chosen]
        return cls(replace(copied, features=features, test=test), rows, names)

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


def copies_of(test_rows: int, columns: int) -> int:
    """Count the rows that are predicted to measure importance."""
    columns = min(max(columns, 1), _MOST_COLUMNS)
    rows = min(test_rows, _MOST_COPIES // columns)
    return rows * (1 + columns * _shuffles(rows, columns))


def _shuffles(rows: int, columns: int) -> int:
    return min(_MOST_COPIES // (columns * rows), -(-_COPIES_OF_A_COLUMN // rows), _MOST_SHUFFLES)


def _standard_error(values: Floats) -> float:
    return float(np.sqrt(sample_variance(values) / len(values)))
