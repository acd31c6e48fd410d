"""One table of a tournament, and what each entrant made of its splits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from foldwise.aliases import Floats
from foldwise.jobs.evaluate.scoring import RANKED_BY, score_split
from foldwise.jobs.problem import Problem
from foldwise.jobs.tournament.index import IndexEntry
from foldwise.jobs.tournament.standings import Scoresheet
from foldwise.learners.learner import Prediction
from foldwise.splits import Split, Splits


@dataclass(frozen=True)
class Lack:
    """Why an entrant has no prediction for a split."""

    reason: str
    is_failure: bool = True
    """False where it did not enter, as a classifier does not on a table of amounts."""


@dataclass(frozen=True)
class SplitResult:
    error: float | None
    undefined: str | None
    """Why a prediction has no error."""
    prediction: Prediction
    """Without its values."""


@dataclass(frozen=True, eq=False)
class Contest:
    entry: IndexEntry
    problem: Problem
    repeats: int | None

    @property
    def name(self) -> str:
        return self.entry.name

    @cached_property
    def splits(self) -> Splits:
        """Those that are played."""
        return self.problem.usable_splits.first_repeats(self.repeats)

    @property
    def metric(self) -> str:
        return RANKED_BY[self.problem.target.task]

    def judge(self, split: Split, prediction: Prediction) -> SplitResult:
        scores = score_split(self.problem, split, prediction.values).scores
        error = scores.values[self.metric]
        if error is not None and self.metric == "roc_auc":
            error = max(1 - error, 0.0)
        emptied = replace(prediction, values=np.empty(0), held_out=None)
        return SplitResult(error, scores.undefined.get(self.metric), emptied)


@dataclass(frozen=True, eq=False)
class Played:
    contest: Contest
    results: Mapping[str, Sequence[SplitResult | Lack]]
    """By entrant, for each split."""

    @cached_property
    def sheet(self) -> Scoresheet:
        errors, seconds = np.array([list(map(_numbers, each)) for each in self.results.values()]).T
        return Scoresheet(self.contest.name, errors, seconds)


def _numbers(result: SplitResult | Lack) -> Floats:
    found = (None, None) if isinstance(result, Lack) else (result.error, result.prediction.seconds)
    return np.array(found, np.float64)
