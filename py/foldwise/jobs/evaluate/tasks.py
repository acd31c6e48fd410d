"""What an evaluation's models are given: a fold for each split, for each variant's, and for importance."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from foldwise.chores import Chore
from foldwise.jobs.evaluate.agenda import Agenda, importance_task, task_name, variant_task
from foldwise.jobs.evaluate.trial import Outcome
from foldwise.jobs.planning.flattery import already_made
from foldwise.jobs.problem import Problem, Variant
from foldwise.jobs.suiting import applicable, baselines_for
from foldwise.learners.importance import Shuffles
from foldwise.learners.learner import Fold
from foldwise.learners.lineup import BASELINES, QUICK, Groundwork, Lineup, Predictions
from foldwise.metrics import ScoredSplit, SplitResamples
from foldwise.splits import Split
from foldwise.steps import Steps


@dataclass
class Memory:
    """What an evaluation has worked out, so that a later one does only what it adds."""

    made: dict[Split | str, Predictions] = field(default_factory=dict)
    """By split, and for importance by its task's name."""
    outcomes: dict[tuple[Split, str], Outcome] = field(default_factory=dict)
    resamples: dict[tuple[ScoredSplit, ...], SplitResamples] = field(default_factory=dict)


@dataclass
class Task:
    """Some models on one fold."""

    name: str
    lineup: Lineup
    fold: Fold
    made: Predictions = field(default_factory=dict)
    groundwork: Groundwork | None = None
    follower: "Task | None" = None
    """Has the same table and training rows, so the quick models predict its test rows too."""

    @property
    def quick_models(self) -> list[str]:
        return [name for name in self.lineup.running if name not in ("tabicl", *BASELINES)]

    @property
    def is_begun(self) -> bool:
        return any(name in self.made for name in self.quick_models)

    @property
    def has_network(self) -> bool:
        return "tabicl" in self.lineup.running

    @property
    def quick_share(self) -> float:
        """About how much of its time the quick models take."""
        costs = {name: self.lineup.costs.get(name, 0.0) + 1e-3 for name in self.lineup.running}
        return sum(costs[name] for name in self.quick_models) / sum(costs.values())

    def quick_part(self) -> Chore[tuple[Predictions, Groundwork | None]]:
        """Take all of a lone task without a network, and else the quick models."""
        lineup, fold = replace(self.lineup, tabicl=None, costs=dict(self.lineup.costs)), self.fold
        if self.has_network or self.follower:
            fold = replace(fold, needs_held_out=fold.needs_held_out or "blend" in lineup.models)
            lineup = replace(lineup, models=self.quick_models)
        if self.follower:
            fold = replace(fold, test=np.concatenate([fold.test, self.follower.fold.test]))
        return partial(lineup.run_apart, fold, keeps_groundwork=self.has_network)

    def run_quick_part(self) -> Steps[None]:
        self.receive(*(yield from self.quick_part()()))

    def receive(self, made: Predictions, groundwork: Groundwork | None) -> None:
        """Take what its `quick_part` has given."""
        own, self.groundwork = len(self.fold.test), groundwork
        for name, both in made.items():
            self.made[name] = replace(both, values=both.values[:own])
            if self.follower:
                self.follower.made[name] = replace(both, values=both.values[own:], held_out=None, seconds=0.0)
                self.follower.groundwork = groundwork


@dataclass(frozen=True)
class Tasks:
    agenda: Agenda
    memory: Memory | None

    def __iter__(self) -> Iterator[Task]:
        """In the run's order, without one that follows another."""
        for trial, problem in enumerate(self.agenda.problems):
            yield from (self.of_split(trial, split) for split in problem.splits)
        for variant in self.agenda.variants:
            yield from (self.of_variant(variant, split) for split in variant.problem.splits)
        if (split := self.split_for_importance) and not self.of_split(0, split).follower:
            yield self.of_importance

    def of_split(self, trial: int, split: Split) -> Task:
        problem, settings, lineup = self.agenda.problems[trial], self.agenda.settings, self.agenda.lineup
        models, parts = applicable(settings.models, problem), applicable(lineup.parts, problem) or QUICK
        lineup = replace(lineup, models=[*models, *baselines_for(problem)], parts=parts, reach=problem.reach)
        task = self._task(task_name(trial, split), lineup, problem, split)
        can_lead = self.agenda.fits_once and task.quick_models and not task.is_begun
        if can_lead and split is self.split_for_importance:
            task.fold, task.follower = replace(self.shuffles.fold, test=split.test), self.of_importance
        task.fold = replace(task.fold, needs_held_out=settings.gives_intervals and not task.fold.classes)
        return task

    def of_variant(self, variant: Variant, split: Split) -> Task:
        lineup = self.agenda.lineup_for(variant)
        return self._task(variant_task(variant, split), lineup, variant.problem, split)

    @cached_property
    def of_importance(self) -> Task:
        """With every model, since the best is not known yet."""
        assert self.split_for_importance
        name, lineup = importance_task(self.split_for_importance), self.agenda.lineup
        lineup = replace(lineup, models=applicable(lineup.running, self.agenda.problems[0]))
        return Task(name, lineup, self.shuffles.fold, self._made(name))

    @cached_property
    def shuffles(self) -> Shuffles:
        split = self.split_for_importance
        assert split
        return Shuffles.of(self.agenda.problems[0].fold(split.train, split.test))

    @cached_property
    def split_for_importance(self) -> Split | None:
        """The one with the most training rows, if importance is measured."""
        main = self.agenda.problems[0]
        split = max(main.splits, key=lambda each: len(each.train))
        is_measured = self.agenda.settings.measures_importance and main.features and len(split.test) > 1
        return split if is_measured else None

    def _task(self, name: str, lineup: Lineup, problem: Problem, split: Split) -> Task:
        task = Task(name, lineup, problem.fold(split.train, split.test), self._made(split))
        if "blend" in lineup.models and not task.is_begun:
            made = already_made(problem, split)
            task.made.update({model: made[model] for model in task.quick_models if model in made})
        return task

    def _made(self, key: Split | str) -> Predictions:
        return {} if self.memory is None else self.memory.made.setdefault(key, {})
