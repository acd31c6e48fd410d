"""An evaluation in progress. Whoever drives it sees every step, and stops it by not asking for the next."""

from collections.abc import AsyncGenerator
from contextlib import aclosing, closing
from dataclasses import replace

from foldwise.chores import room_for, side_by_side
from foldwise.jobs.evaluate.agenda import (
    IMPORTANCE,
    INTERVALS,
    Agenda,
    Seconds,
    Tracker,
    task_name,
    total,
    variant_task,
)
from foldwise.jobs.evaluate.ahead import Ahead
from foldwise.jobs.evaluate.fields import ModelImportance
from foldwise.jobs.evaluate.journal import Entry, Inventory, Journal
from foldwise.jobs.evaluate.options import EvaluateOptions
from foldwise.jobs.evaluate.runnable import check_runnable
from foldwise.jobs.evaluate.scoring import interval_design
from foldwise.jobs.evaluate.tasks import Memory, Task, Tasks
from foldwise.jobs.evaluate.trial import Outcome, Trial
from foldwise.jobs.evaluate.verdict import Standings
from foldwise.jobs.problem import Problem, with_random_splits
from foldwise.jobs.run import Progress
from foldwise.jobs.suiting import applicable
from foldwise.jobs.text_model import ENCODING, TextModel
from foldwise.learners.blend import mix
from foldwise.learners.lineup import Lineup
from foldwise.learners.pace import Pace
from foldwise.learners.tabicl import TabICL
from foldwise.metrics import SplitResamples
from foldwise.network.backend import Device
from foldwise.network.inference import Network
from foldwise.splits import Split
from foldwise.steps import Steps, between


class Evaluation:
    def __init__(
        self,
        problem: Problem,
        settings: EvaluateOptions,
        device: Device,
        network: Network | None,
        memory: Memory | None = None,
        resamples: int | None = None,
        text_model: TextModel | None = None,
    ) -> None:
        check_runnable(problem, settings)
        self.settings = settings = settings.suited_to(problem)
        self.network, self._device = network, device
        self.problem = problem
        self._problems = (
            [self.problem, with_random_splits(self.problem)] if settings.compare_random else [self.problem]
        )
        self._resamples_wanted, self._memory = resamples, memory or Memory()
        self.text_model = text_model or TextModel()
        self._agenda = self.agenda(quick=settings.quick)
        self._lineup, self._tasks = self._agenda.lineup, Tasks(self._agenda, memory)
        for each in self._agenda.learned_problems:
            self.text_model.want(
                each.encodable, [rows for split in each.splits for rows in (split.train, split.test)]
            )
        self.has_encoder = self.text_model.can_run()
        """As the run begins. If the encoder fails later, the run's work is not saved."""
        self.trials = [Trial(each) for each in self._agenda.problems]
        self.variants = [(each, Trial(each.problem)) for each in self._agenda.variants]
        self.design = replace(interval_design(self.trials[0].problem), resamples=resamples)
        self.resamples: dict[str, SplitResamples] = {}
        self.importance: ModelImportance | None = None
        self.is_complete = False
        self.pace = Pace()
        self.journal: Journal | None = None
        """Set it before the run, which then goes on from the journal's work and adds its own."""
        self._ahead: Ahead | None = None

    @property
    def device(self) -> Device:
        """As it is now, since a run can lose its GPU."""
        return self.network.backend.device if self.network else self._device

    @property
    def is_final(self) -> bool:
        """Whether nothing is left to go on with."""
        return self.is_complete and not self.settings.quick

    def agenda(self, *, quick: bool) -> Agenda:
        settings = replace(self.settings, quick=quick).suited_to(self.problem)
        sizes = settings.ensemble, settings.context_rows, settings.context_columns
        tabicl = (
            replace(TabICL.as_asked(self.network, *sizes), averaged=settings.averaged)
            if self.network
            else None
        )
        return Agenda(
            [
                replace(each, splits=each.usable_splits.first_repeats(settings.repeats_run))
                for each in self._problems
            ],
            settings,
            Lineup(settings.models, settings.blend, tabicl, self.problem.reach),
            self._resamples_wanted,
            self.text_model,
        )

    def begin(self) -> None:
        """Let other cores start on the quick models, if any can. `run` does so itself, and also closes."""
        if self._ahead or not room_for(self._agenda.bytes_each):
            return
        saved = Inventory(self.journal.records if self.journal else ())
        tasks = [
            replace(task, fold=self.text_model.given_to(task.fold))
            for task in self._tasks
            if task.quick_models
            and not (task.is_begun or any(saved.has(task.name, name) for name in task.quick_models))
        ]
        if len(tasks) > 1:
            seconds = self._agenda.quick_seconds(self.pace)
            expected = sum(seconds.get(task.name, seconds[IMPORTANCE]) for task in tasks)
            self._ahead = Ahead(tasks, self._agenda.bytes_each, expected)

    def close(self) -> None:
        if self._ahead:
            self._ahead.close()
        self._ahead = None

    async def run(self) -> AsyncGenerator[Progress]:
        with closing(self):
            async with aclosing(self._run()) as steps:
                async for progress in steps:
                    yield progress

    async def _run(self) -> AsyncGenerator[Progress]:
        work = [(at, split) for at, trial in enumerate(self.trials) for split in trial.problem.splits]
        whole = self._agenda.seconds(self.pace)
        to_do = self._agenda.seconds(self.pace, self.journal.records) if self.journal else whole
        tracker = Tracker(to_do, total(whole), self._lineup.clock)
        self._lineup.costs.update(whole[task_name(*work[0])])

        def progress(task: str, share: float, finished: int = len(work)) -> Progress:
            whole_share, seconds_left = tracker.at(task, share)
            stage = f"{finished} of {len(work)} splits" if finished < len(work) else "finishing"
            return Progress(whole_share, stage, seconds_left)

        async with aclosing(self.text_model.encode()) as steps:
            async for share in steps:
                yield replace(progress(ENCODING, share), stage=ENCODING)
        self.begin()
        for finished, (at, split) in enumerate(work):
            task = task_name(at, split)
            async with aclosing(
                self._attempt(self._tasks.of_split(at, split), self.trials[at], split)
            ) as steps:
                async for share in steps:
                    yield progress(task, share, finished)
            yield replace(progress(task, 1, finished + 1), has_news=at == 0)
        for variant, trial in self.variants:
            for split in trial.problem.splits:
                task = variant_task(variant, split)
                async with aclosing(
                    self._vary(self._tasks.of_variant(variant, split), trial, split)
                ) as steps:
                    async for share in steps:
                        yield progress(task, share)
        async with aclosing(self._measure_importance(whole[IMPORTANCE])) as steps:
            async for share in steps:
                yield progress(IMPORTANCE, share)
        self.close()
        for share in self._resample():
            yield progress(INTERVALS, share)
        self.is_complete = True

    async def _attempt(self, task: Task, trial: Trial, split: Split) -> AsyncGenerator[float]:
        problem = trial.problem
        async with aclosing(self._predict(task)) as steps:
            async for share in steps:
                yield share
        outcomes, listed = {}, applicable(self.settings.models, problem)
        for model in dict.fromkeys(task.lineup.models):
            prediction, known = task.made[model], self._memory.outcomes.get((split, model))
            if known is None or known.prediction.values is not prediction.values:
                known = Outcome.of(problem, split, task.fold, prediction, self.settings.level)
            outcomes[model] = self._memory.outcomes[split, model] = known
            yield 1.0
        for model, outcome in outcomes.items():
            (trial.outcomes if model in listed else trial.unlisted).setdefault(model, []).append(outcome)

    async def _vary(self, task: Task, trial: Trial, split: Split) -> AsyncGenerator[float]:
        async with aclosing(self._predict(task)) as steps:
            async for share in steps:
                yield share
        (name,) = task.lineup.models
        prediction = replace(task.made[name], held_out=None)
        outcome = Outcome.of(trial.problem, split, task.fold, prediction, self.settings.level)
        trial.outcomes.setdefault(name, []).append(outcome)

    async def _predict(self, task: Task) -> AsyncGenerator[float]:
        """Run the lineup, but for what other cores have done and what the journal holds."""
        lineup, made, start = task.lineup, task.made, 0.0
        task.fold = self.text_model.given_to(task.fold)
        if self._ahead:
            start = task.quick_share if self._ahead.has(task) else 0.0
            for share in self._ahead.take(task):
                yield start * share
        is_as_keyed = self.has_encoder == self.text_model.is_ready
        entry = Entry(self.journal, task.name, lineup) if self.journal and is_as_keyed else None
        if entry:
            entry.recall(made)
        if task.follower and not task.is_begun:
            start = task.quick_share
            for share in between(0.0, start, task.run_quick_part()):
                yield share
        if entry:
            entry.keep(made)
            lineup = replace(lineup, tabicl=lineup.tabicl and replace(lineup.tabicl, answers=entry))
        if start and made.keys() >= set(lineup.models):
            return
        async with aclosing(lineup.run(task.fold, made, task.groundwork)) as steps:
            async for share in steps:
                if entry:
                    entry.keep(made)
                yield start + (1 - start) * share

    async def _measure_importance(self, costs: Seconds) -> AsyncGenerator[float]:
        """Of the best model."""
        trial, split = self.trials[0], self._tasks.split_for_importance
        if not (split and (contenders := Standings(trial).contenders)):
            return
        outcome = next(each for each in trial.outcomes[contenders[0]] if each.split is split)
        weights = outcome.prediction.weights or {contenders[0]: 1.0}
        lineup = replace(self._lineup.with_one_member(), models=list(weights), costs=dict(costs))
        task = replace(self._tasks.of_importance, lineup=lineup)
        async with aclosing(self._predict(task)) as steps:
            async for share in steps:
                yield share
        measured = self._tasks.shuffles.importance(
            mix({name: task.made[name] for name in weights}, weights).values, trial.problem.target.values
        )
        self.importance = {"model": contenders[0], **measured}

    def _resample(self) -> Steps[None]:
        design, known = self.design, self._memory.resamples
        wanted = {
            name: known.setdefault(tuple(splits), SplitResamples(splits, design))
            for name, splits in self.trials[0].scored.items()
            if not design.overlaps(splits)
        }
        lacking = [each for each in wanted.values() if not each.drawn]
        results = yield from side_by_side([each.draw for each in lacking], self._agenda.bytes_each)
        for each, drawn in zip(lacking, results, strict=True):
            each.drawn = drawn
        self.resamples = wanted
