"""An evaluation in progress. Whoever drives it sees every step, and stops it by not asking for the next."""

import time
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing
from dataclasses import dataclass, field, replace

import numpy as np

from foldwise.auditing.features import Exclusion
from foldwise.errors import InputError, UnavailableError
from foldwise.jobs.evaluate.scoring import interval_design, score_split
from foldwise.jobs.evaluate.settings import Settings
from foldwise.jobs.question import Problem, with_random_splits
from foldwise.learners.constant import Constant
from foldwise.learners.encoding import LARGEST_NUMBER
from foldwise.learners.learner import Fold, Learner, Prediction
from foldwise.learners.tabicl import TabICL
from foldwise.metrics import ScoredSplit, SplitResamples
from foldwise.network.backend import Device
from foldwise.network.inference import Network
from foldwise.splits import Split


@dataclass(frozen=True)
class Outcome:
    """One model on one split."""

    split: Split
    prediction: Prediction
    scored: ScoredSplit
    seconds: float
    """From encoding the context to the last prediction, without compiling shaders."""


@dataclass(frozen=True)
class Trial:
    """Every model on one set of splits. Only splits that all models have finished are in it."""

    problem: Problem
    outcomes: dict[str, list[Outcome]] = field(default_factory=dict)

    @property
    def scored(self) -> dict[str, list[ScoredSplit]]:
        return {name: [each.scored for each in outcomes] for name, outcomes in self.outcomes.items()}

    @property
    def finished(self) -> int:
        return len(next(iter(self.outcomes.values()), []))


@dataclass(frozen=True)
class Progress:
    finished: int
    splits: int
    share: float
    seconds_left: float
    """Once all splits have finished, this and `share` are about drawing the intervals."""


class Evaluation:
    def __init__(self, problem: Problem, settings: Settings, device: Device, network: Network | None) -> None:
        check_runnable(problem, settings)
        self.settings, self.device, self.network = settings, device, network
        self.problem = problem = without_free_text(problem)
        problems = [problem, with_random_splits(problem)] if settings.compare_random else [problem]
        self.trials = [
            Trial(replace(each, splits=each.splits.first_repeats(settings.repeats))) for each in problems
        ]
        self.resamples: dict[str, SplitResamples] = {}
        self.is_complete = False
        self._learners = {name: self._learner(name) for name in settings.models}

    async def run(self) -> AsyncGenerator[Progress]:
        work = [(trial, split) for trial in self.trials for split in trial.problem.splits]
        started = self._clock()

        def progress(finished: int, share: float) -> Progress:
            return Progress(finished, len(work), share, (self._clock() - started) * (1 - share) / share)

        for finished, (trial, split) in enumerate(work):
            outcomes = {}
            for name, learner in self._learners.items():
                async with aclosing(self._attempt(learner, trial.problem, split)) as steps:
                    async for step in steps:
                        if isinstance(step, Outcome):
                            outcomes[name] = step
                        else:
                            yield progress(finished, (finished + step) / len(work))
            for name, outcome in outcomes.items():
                trial.outcomes.setdefault(name, []).append(outcome)
            yield progress(finished + 1, (finished + 1) / len(work))

        started = self._clock()
        for share in self._resample():
            yield progress(len(work), share)
        self.is_complete = True

    def _resample(self) -> Iterator[float]:
        trial = self.trials[0]
        design = interval_design(trial.problem)
        for done, (name, splits) in enumerate(trial.scored.items()):
            if not design.overlaps(splits):
                self.resamples[name] = SplitResamples(splits, design)
                yield from ((done + share) / len(trial.outcomes) for share in self.resamples[name].steps)

    async def _attempt(
        self, learner: Learner, problem: Problem, split: Split
    ) -> AsyncGenerator[float | Outcome]:
        target = problem.target
        fold = Fold(
            problem.features, split.train, split.test, target.values[split.train], len(target.classes)
        )
        seconds, resumed = 0.0, self._clock()
        async with aclosing(learner.predict(fold)) as steps:
            async for step in steps:
                seconds += self._clock() - resumed
                if not isinstance(step, Prediction):
                    yield step
                elif np.isfinite(step.values).all():
                    yield Outcome(split, step, score_split(problem, split, step.values), seconds)
                else:
                    raise UnavailableError(
                        "The model's outputs are not numbers. Try other weights or another runner."
                    )
                resumed = self._clock()

    def _clock(self) -> float:
        """Wall time that stands still while shaders compile."""
        return time.perf_counter() - (self.network.backend.usage().compile_seconds if self.network else 0.0)

    def _learner(self, name: str) -> Learner:
        if name == "constant":
            return Constant()
        assert self.network is not None
        return TabICL(self.network, self.settings.ensemble, self.settings.context_rows)


def check_runnable(problem: Problem, settings: Settings) -> None:
    """Refuse what cannot work, before any weights are fetched or a browser is started."""
    if settings.compare_random and problem.splits.regime == "iid":
        raise InputError("These splits are random already. --compare-random needs --group or --time.")
    target = problem.target
    if np.abs(target.values[target.labelled]).max() > LARGEST_NUMBER:
        raise InputError(
            f'"{target.name}" has values beyond {LARGEST_NUMBER:g}, whose squares overflow. '
            "Use a larger unit, or mark such values as missing (--missing)."
        )
    if settings.needs_network and not without_free_text(problem).features:
        raise InputError(
            f'No column is left to predict "{target.name}" from: all are excluded or free text. '
            "`foldwise inspect` with --target gives the reasons, and --keep brings a column back."
        )


def without_free_text(problem: Problem) -> Problem:
    reason = "It is free text, which no model reads. If it names categories, set its type to category."
    text = [
        Exclusion(column.name, "free_text", reason) for column in problem.features if column.type == "text"
    ]
    features = tuple(column for column in problem.features if column.type != "text")
    return replace(problem, features=features, excluded=(*problem.excluded, *text))
