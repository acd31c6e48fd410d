"""The outcomes of an evaluation's splits."""

from dataclasses import dataclass, field, replace

import numpy as np

from foldwise.jobs.evaluate.scoring import score_split
from foldwise.jobs.problem import Problem
from foldwise.learners.intervals import prediction_intervals
from foldwise.learners.learner import Fold, Prediction
from foldwise.metrics import ScoredSplit
from foldwise.numerics import mean
from foldwise.splits import Split


@dataclass(frozen=True)
class Coverage:
    """Of the prediction intervals on one split's test rows."""

    covered: float
    mean_width: float


@dataclass(frozen=True)
class Outcome:
    """One model on one split."""

    split: Split
    prediction: Prediction
    scored: ScoredSplit
    judged: ScoredSplit
    """Without the rows whose target is wild, whose errors would drown all others."""
    coverage: Coverage | None = None

    @classmethod
    def of(
        cls, problem: Problem, split: Split, fold: Fold, prediction: Prediction, level: float
    ) -> "Outcome":
        coverage, actual = None, problem.target.values[split.test]
        if (intervals := prediction_intervals(fold, prediction, level)) is not None:
            low, high = intervals.T
            coverage = Coverage(mean(np.logical_and(low <= actual, actual <= high)), mean(high - low))
        scored = score_split(problem, split, prediction.values)
        judged, is_ordinary = scored, ~np.isin(split.test, problem.wild_rows)
        if is_ordinary.any() and not is_ordinary.all():
            ordinary = replace(split, test=split.test[is_ordinary])
            judged = score_split(problem, ordinary, prediction.values[is_ordinary])
        return cls(split, replace(prediction, held_out=None), scored, judged, coverage)

    @property
    def seconds(self) -> float:
        """From the training rows to the last prediction, without compiling shaders."""
        return self.prediction.seconds


@dataclass(frozen=True)
class Trial:
    """Every model on one set of splits. Only splits that all models have finished are in it."""

    problem: Problem
    outcomes: dict[str, list[Outcome]] = field(default_factory=dict)
    unlisted: dict[str, list[Outcome]] = field(default_factory=dict)
    """Baselines that were not asked for, and only give the verdict something to compare with."""

    @property
    def scored(self) -> dict[str, list[ScoredSplit]]:
        everything = self.outcomes | self.unlisted
        return {name: [each.scored for each in outcomes] for name, outcomes in everything.items()}

    @property
    def judged(self) -> dict[str, list[ScoredSplit]]:
        everything = self.outcomes | self.unlisted
        return {name: [each.judged for each in outcomes] for name, outcomes in everything.items()}

    @property
    def finished(self) -> int:
        return len(next(iter(self.outcomes.values()), []))

    @property
    def of_network(self) -> list[Outcome]:
        """Those that say how TabICL ran: its own, or those of a blend that holds it."""
        return next((each for each in self.outcomes.values() if each[0].prediction.members), [])
