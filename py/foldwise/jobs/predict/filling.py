"""Filling blanks, in stages that each leave a usable answer: quick models, their check, and then TabICL."""

from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from dataclasses import dataclass, replace
from operator import is_not
from time import perf_counter
from typing import Literal

from foldwise.aliases import Json
from foldwise.errors import InputError
from foldwise.findings import Finding
from foldwise.jobs.evaluate import Evaluation, Settings, check_runnable, full_report
from foldwise.jobs.evaluate.evaluation import has_inputs
from foldwise.jobs.evaluate.settings import baselines_for
from foldwise.jobs.predict.answer import Answer
from foldwise.jobs.predict.blanks import find_blanks
from foldwise.jobs.predict.budget import Budget
from foldwise.jobs.predict.options import FillOptions
from foldwise.jobs.question import Problem
from foldwise.learners.lineup import BASELINES, Lineup, Predictions
from foldwise.learners.tabicl import DEFAULT_MEMBERS, TabICL
from foldwise.metrics.resampling import FEWEST_RESAMPLES
from foldwise.network.backend import Device
from foldwise.network.inference import Network
from foldwise.splits import Split
from foldwise.table import Table

Stage = Literal["quick", "checking", "tabicl"]

# With fewer rows, one repeat of the protocol is too little to tell a signal from luck.
_ROWS_FOR_ONE_REPEAT = 2_000
_REPEATS_TO_SETTLE = 4


@dataclass(frozen=True)
class Step:
    stage: Stage
    share: float
    """Of this stage, like `seconds_left`."""
    seconds_left: float
    has_news: bool = False
    """Whether the answer, or what is known of its quality, has just changed."""


class Filling:
    def __init__(
        self,
        problem: Problem,
        second: Table | None,
        options: FillOptions,
        device: Device,
        load_network: Callable[[], Awaitable[Network]],
        *,
        may_rethreshold: bool = True,
    ) -> None:
        """The network is loaded only when its turn comes, so no download delays the first answer."""
        self.problem, self.asked = problem, options
        is_possible = len(problem.splits) > 0 and (has_inputs(problem) or options.chosen in BASELINES)
        self.options = options if is_possible else replace(options, model="constant")
        if len(problem.splits):
            check_runnable(problem, Settings((self.options.chosen,)))
        self._require_two_classes(options)
        self.blanks = find_blanks(problem, second)
        has_threshold = problem.target.task == "binary" and (may_rethreshold or options.rule)
        if self.options.chosen == "tabicl" and problem.target.task != "regression" and not has_threshold:
            # Held-out rows cost half as much again, and would place no interval and no threshold.
            self.blanks = replace(self.blanks, fold=replace(self.blanks.fold, needs_held_out=False))
        self.answer: Answer | None = None
        self.evaluation: Json | None = None
        """The report of the latest cross-validation that has finished."""
        self.tabicl: TabICL | None = None
        """As it ran, once it is part of the answer."""
        self.findings: list[Finding] = []
        self.is_complete = False
        self._device, self._load_network = device, load_network
        self._made: Predictions = {}
        self._checked: dict[Split, Predictions] = {}
        self._repeats = options.repeats or (2 if len(problem.layout.rows) < _ROWS_FOR_ONE_REPEAT else 1)

    @property
    def device(self) -> Device:
        return self.tabicl.network.backend.device if self.tabicl else self._device

    async def run(self) -> AsyncGenerator[Step]:
        stages: list[tuple[Stage, AsyncGenerator[float]]] = []
        if self.options.quick_models:
            stages += [
                ("quick", self._predict(None)),
                ("checking", self._check(None)),
                ("checking", self._settle()),
            ]
        if self.options.needs_network:
            stages.append(("tabicl", self._add_tabicl()))
        for stage, work in stages:
            started, known = perf_counter(), (self.answer, self.evaluation)
            async with aclosing(work) as shares:
                async for share in shares:
                    left = (perf_counter() - started) * (1 - share) / max(share, 0.02)
                    known, before = (self.answer, self.evaluation), known
                    yield Step(
                        stage,
                        share,
                        min(left, self.options.budget) if stage == "tabicl" else left,
                        any(map(is_not, known, before)),
                    )
        self.is_complete = True

    def rethreshold(self, threshold: object = None, costs: object = None, top: object = None) -> None:
        rule = {"threshold": threshold, "costs": costs, "top": top}
        options = FillOptions.from_json(self.options.to_json() | rule)
        self._require_two_classes(options)
        answer = self.answer and replace(self.answer, options=options)
        if answer:
            # Worked out first, so that a rule that cannot be met leaves the answer as it was.
            _ = answer.threshold
        self.answer, self.options, self.asked = (
            answer,
            options,
            FillOptions.from_json(self.asked.to_json() | rule),
        )

    async def _predict(self, tabicl: TabICL | None) -> AsyncGenerator[float]:
        async with aclosing(self._lineup(tabicl).run(self.blanks.fold, self._made)) as shares:
            async for share in shares:
                yield share
        self.answer = Answer(self.problem, self.blanks, self._made[self.options.chosen], self.options)
        self.tabicl = tabicl
        yield 1.0

    async def _check(self, tabicl: TabICL | None) -> AsyncGenerator[float]:
        if not len(self.problem.splits):
            return
        network = tabicl.network if tabicl else None
        evaluation = Evaluation(
            self.problem, self._settings(tabicl), self._device, network, self._checked, FEWEST_RESAMPLES
        )
        async with aclosing(evaluation.run()) as steps:
            async for progress in steps:
                yield min(progress.share, 0.99)
        self.evaluation = full_report(evaluation)
        yield 1.0

    async def _settle(self) -> AsyncGenerator[float]:
        """Nobody is told that there is no signal on the evidence of a few splits."""
        is_open = (
            self.evaluation
            and not self.evaluation["verdict"]["signal"]
            and self.options.chosen not in BASELINES
        )
        if is_open and self.options.repeats is None and self.problem.splits.repeats > self._repeats:
            self._repeats = _REPEATS_TO_SETTLE
            async with aclosing(self._check(None)) as shares:
                async for share in shares:
                    yield share

    async def _add_tabicl(self) -> AsyncGenerator[float]:
        yield 0.0
        options, network = self.options, await self._load_network()
        asked = TabICL(
            network, options.ensemble or DEFAULT_MEMBERS, options.context_rows, options.context_columns
        )
        budget = Budget(options.budget, self._lineup(asked), asked, self.blanks.fold)
        async with aclosing(budget.probe()) as shares:
            async for share in shares:
                yield share
        plan = budget.plan(fixed_members=options.ensemble is not None)
        must_run = self.answer is None or bool(options.ensemble and options.context_rows)
        folds = [
            self.problem.fold(each.train, each.test)
            for each in self.problem.splits.first_repeats(self._repeats)
        ]
        predicting, checking = budget.to_predict(plan), budget.to_check(plan, folds)
        part = predicting / (predicting + checking) if 0 < predicting + checking < budget.left else 1.0
        if must_run or predicting <= budget.left:
            async with aclosing(_within(self._predict(plan), None if must_run else budget)) as shares:
                async for share in shares:
                    yield part * share
        if self.tabicl is None:
            self.findings.append(
                budget.shortfall("tabicl_left_out", "TabICL is not in these predictions", predicting)
            )
            return
        budget.learn(plan, self._made["tabicl"].seconds)
        if (checking := budget.to_check(plan, folds)) <= budget.left:
            async with aclosing(_within(self._check(plan), budget)) as shares:
                async for share in shares:
                    yield part + (1 - part) * share
        if self.evaluation is None or self.evaluation["run"]["weights"] is None:
            what = "TabICL is in these predictions, but was not cross-validated"
            self.findings.append(
                budget.shortfall("tabicl_unchecked", what, budget.to_predict(plan) + checking)
            )

    def _lineup(self, tabicl: TabICL | None) -> Lineup:
        parts = self.options.blend if tabicl else self.options.quick_models
        return Lineup([self.options.chosen], parts, tabicl, self.problem.reach)

    def _settings(self, tabicl: TabICL | None) -> Settings:
        """The chosen model, beside its parts and the baselines."""
        chosen, lineup = self.options.chosen, self._lineup(tabicl)
        parts = lineup.parts if chosen == "blend" else ()
        sizes = tabicl and {
            "ensemble": tabicl.members,
            "context_rows": tabicl.context_rows,
            "context_columns": tabicl.context_columns,
        }
        return Settings.from_json(
            {
                "models": [*parts, chosen, *baselines_for(self.problem)],
                "blend": parts or None,
                "repeats": self._repeats,
                "importance": True,
                "interval": self.options.interval,
                **(sizes or {}),
            }
        )

    def _require_two_classes(self, options: FillOptions) -> None:
        target = self.problem.target
        if options.rule and target.task != "binary" and len(self.problem.splits):
            raise InputError(
                f'A threshold needs a target with two classes, but "{target.name}" is {target.task}.'
            )


async def _within(work: AsyncGenerator[float], budget: Budget | None) -> AsyncGenerator[float]:
    """The work's steps, until the budget is spent. Work that is all but done may finish."""
    async with aclosing(work) as shares:
        async for share in shares:
            yield share
            if budget and budget.left < 0 and share < 1:
                return
