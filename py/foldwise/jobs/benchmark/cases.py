"""What the benchmark runs: seeded tables of fixed sizes, each in three folds."""

from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Literal

import numpy as np

from foldwise.learners.effort import Passes
from foldwise.learners.learner import Fold
from foldwise.network.config import Config
from foldwise.network.inference import Network, Weights
from foldwise.table import Column
from foldwise.table.labels import counted

FOLDS = 3

Opener = Callable[[], AbstractAsyncContextManager[Network]]


@dataclass(frozen=True)
class Case:
    purpose: Literal["parity", "speed"]
    rows: int
    columns: int
    members: int = 1
    aim_seconds: float | None = None

    @property
    def title(self) -> str:
        return f"{self.rows:,} × {self.columns:,}, {counted(self.members, 'member')}"

    def operations(self, config: Config) -> float:
        """Of one split."""
        tested = self.rows // FOLDS
        return self.members * Passes(1, self.rows - tested, tested, self.columns).operations(config)

    def folds(self) -> list[Fold]:
        """Two classes that follow from the first columns."""
        cells = np.random.RandomState(0).standard_normal((self.columns + 1, self.rows))
        features = [Column(f"x{at}", "number", values) for at, values in enumerate(cells[:-1])]
        labels = (cells[0] + cells[1] * cells[2] + cells[-1] > 0).astype(np.int64)
        rows = np.arange(self.rows, dtype=np.int64)
        tested = [rows % FOLDS == fold for fold in range(FOLDS)]
        return [Fold(features, rows[~test], rows[test], labels[~test], 2) for test in tested]


@dataclass(frozen=True)
class Subject:
    """One set of weights, and how its host opens them on the GPU and on the device that is trusted."""

    weights: Weights
    cases: Sequence[Case]
    open_gpu: Opener
    open_reference: Opener


def cases_for(*, official_size: bool) -> list[Case]:
    """From the smallest up, since each one's time foretells the next one's."""
    if official_size:
        return [Case("parity", 300, 8), Case("speed", 1_000, 20, 8, 0.3), Case("speed", 10_000, 100, 1, 2.4)]
    return [
        Case("parity", 75, 4),
        Case("speed", 1_000, 20, 8),
        # More cells than a GPU takes at once, so its chunks are checked too.
        Case("parity", 3_000, 40),
        Case("speed", 10_000, 100),
    ]
