"""Predicting one kind of row, under the test that is like it: quick models, their check, and then TabICL."""

from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing, closing, contextmanager
from dataclasses import replace

from foldwise.aliases import Floats
from foldwise.findings import Finding
from foldwise.jobs.evaluate import EvaluateOptions, Evaluation, check_runnable, full_report
from foldwise.jobs.evaluate.fields import EvaluationReport
from foldwise.jobs.evaluate.tasks import Memory
from foldwise.jobs.evaluate.verdict import is_far_better, judged_score, verdict_of
from foldwise.jobs.forecast.judgement import Judgement
from foldwise.jobs.forecast.roster import Roster
from foldwise.jobs.predict.answer import Piece
from foldwise.jobs.predict.blanks import find_blanks
from foldwise.jobs.predict.budget import Budget
from foldwise.jobs.predict.lesson import Lesson
from foldwise.jobs.predict.options import PredictOptions
from foldwise.jobs.problem import Problem
from foldwise.jobs.suiting import baselines_for, can_run
from foldwise.jobs.text_model import TextModel
from foldwise.jobs.trust import Trust, trust_in
from foldwise.learners.lineup import BASELINES, Lineup, Predictions
from foldwise.learners.series.methods import SERIES
from foldwise.learners.tabicl import TabICL
from foldwise.metrics.resampling import FEWEST_RESAMPLES
from foldwise.network.backend import Device
from foldwise.network.inference import Network

# With fewer rows, one repeat of the protocol is too little to tell a signal from luck.
_ROWS_FOR_ONE_REPEAT = 2_000
_REPEATS_TO_SETTLE = 4


class Part:
    def __init__(
        self,
        problem: Problem,
        options: PredictOptions,
        device: Device,
        text_model: TextModel,
        *,
        may_threshold: bool,
    ) -> None:
        self.problem = problem
        is_possible = len(problem.splits) > 0 and can_run(options.chosen, problem)
        self.options = options.suited_to(problem) if is_possible else replace(options, model="constant")
        if len(problem.splits):
            check_runnable(problem, EvaluateOptions((self.options.chosen,)))
        self.blanks = find_blanks(problem)
        has_threshold = problem.target.task == "binary" and may_threshold
        if self.options.chosen == "tabicl" and problem.target.task != "regression" and not has_threshold:
            # Held-out rows cost half as much again, and would place no interval and no threshold.
            self.blanks = replace(self.blanks, fold=replace(self.blanks.fold, needs_held_out=False))
        self.model = self.options.chosen
        """The one that predicts, which the check may change unless the user named it."""
        self.piece: Piece | None = None
        self.untaught: Piece | None = None
        """The piece as it was before any `lesson`."""
        self.lesson: Lesson | None = None
        self.network_values: Floats | None = None
        """TabICL's part in the untaught piece."""
        self.trust: Trust | None = None
        self.evaluation: EvaluationReport | None = None
        """The report of the latest cross-validation that has finished."""
        roster = Roster.of(problem)
        self.judgement = None if roster is None else Judgement(roster, self.model)
        """Of a forecast of amounts."""
        self.tabicl: TabICL | None = None
        """As it ran, once it has predicted."""
        self.has_vectors = False
        """Whether its piece was predicted with the sentence encoder's."""
        self.findings: list[Finding] = []
        self._device, self._text_model = device, text_model
        if self.options.needs_network or self._lineup(None).learned:
            fold, names = self.blanks.fold, {column.name for column in problem.encodable}
            text_model.want((each for each in fold.features if each.name in names), [fold.train, fold.test])
        self._made: Predictions = {}
        self._checked = Memory()
        self._next_check: Evaluation | None = None
        self._repeats = options.repeats or (2 if len(problem.layout.rows) < _ROWS_FOR_ONE_REPEAT else 1)

    @property
    def keeps_its_model(self) -> bool:
        """A verdict goes by a few windows of the largest series, where the blend has weighed them all."""
        return bool(self.problem.reach) and self.problem.follows_series and self.options.chosen == "blend"

    async def predict(self, tabicl: TabICL | None = None) -> AsyncGenerator[float]:
        lineup = self._lineup(tabicl)
        lineup = replace(lineup, models=list(dict.fromkeys([*lineup.models, self.model])))
        async with aclosing(lineup.run(self.blanks.fold, self._made)) as shares:
            async for share in shares:
                yield share
        self.untaught, self.tabicl = Piece(self.problem, self.blanks, self._made[self.model]), tabicl
        self.network_values = self._made["tabicl"].values if "tabicl" in self._made else None
        self.take(None)
        self.has_vectors = any(column.vectors is not None for column in self.blanks.fold.features)
        yield 1.0

    def take(self, lesson: Lesson | None) -> None:
        assert self.untaught is not None
        self.lesson, self.piece = lesson, lesson.applied_to(self.untaught) if lesson else self.untaught

    async def add_vectors(self) -> AsyncGenerator[float]:
        """Predict afresh, now that the texts have their vectors."""
        self.blanks, self._made = replace(self.blanks, fold=self._text_model.given_to(self.blanks.fold)), {}
        if self.options.quick_models:
            async with aclosing(self.predict()) as shares:
                async for share in shares:
                    yield share

    @contextmanager
    def checking_ahead(self) -> Iterator[None]:
        """Let other cores start on the quick models' check, unless that must wait for the texts' vectors."""
        if not len(self.problem.splits) or self._text_model.is_wanted:
            yield
            return
        with closing(self._check_with(None)) as self._next_check:
            self._next_check.begin()
            yield

    async def check(self, tabicl: TabICL | None = None) -> AsyncGenerator[float]:
        if not len(self.problem.splits):
            return
        evaluation, self._next_check = self._next_check or self._check_with(tabicl), None
        async with aclosing(evaluation.run()) as steps:
            async for progress in steps:
                yield min(progress.share, 0.99)
        report = full_report(evaluation)
        if (model := self._tested_choice(report)) != self.model:
            self.model = model
            async with aclosing(self.predict(tabicl)) as shares:
                async for _ in shares:
                    pass
        self.evaluation = report
        if self.judgement:
            self.judgement = Judgement(self.judgement.roster, self.model, evaluation.trials[0])
        else:
            self.trust = trust_in(self.model, evaluation.trials[0])
        yield 1.0

    async def settle(self) -> AsyncGenerator[float]:
        """Nobody is told that there is no signal on the evidence of a few splits."""
        is_open = (
            self.evaluation
            and not verdict_of(self.evaluation)["signal"]
            and self.options.chosen not in BASELINES
        )
        if is_open and self.options.repeats is None and self.problem.splits.repeats > self._repeats:
            self._repeats = _REPEATS_TO_SETTLE
            async with aclosing(self.check()) as shares:
                async for share in shares:
                    yield share

    async def add_tabicl(self, network: Network, seconds: float) -> AsyncGenerator[float]:
        """`seconds` is its share of the budget."""
        options = self.options
        asked = TabICL.as_asked(network, options.ensemble, options.context_rows, options.context_columns)
        asked = replace(asked, is_sparing=self._lineup(asked).spares_tabicl)
        budget = Budget(seconds, options.budget, self._lineup(asked), asked, self.blanks.fold)
        async with aclosing(budget.probe()) as shares:
            async for share in shares:
                yield share
        plan = budget.plan(fixed_members=options.ensemble is not None)
        must_run = self.piece is None or bool(options.ensemble and options.context_rows)
        folds = [
            self.problem.fold(each.train, each.test)
            for each in self.problem.usable_splits.first_repeats(self._repeats)
        ]
        predicting, checking = budget.to_predict(plan), budget.to_check(plan, folds)
        part = predicting / (predicting + checking) if 0 < predicting + checking < budget.left else 1.0
        if must_run or predicting <= budget.left:
            async with aclosing(_within(self.predict(plan), None if must_run else budget)) as shares:
                async for share in shares:
                    yield part * share
        if self.tabicl is None:
            self.findings.append(
                budget.shortfall("tabicl_left_out", "TabICL is not in these predictions", predicting)
            )
            return
        budget.learn(plan, self._made["tabicl"].seconds)
        if (checking := budget.to_check(plan, folds)) <= budget.left:
            async with aclosing(_within(self.check(plan), budget)) as shares:
                async for share in shares:
                    yield part + (1 - part) * share
        if self.evaluation is None or self.evaluation["run"]["weights"] is None:
            used = "is in these predictions" if self.piece and self.piece.prediction.members else "has run"
            what = f"TabICL {used}, but was not cross-validated"
            self.findings.append(
                budget.shortfall("tabicl_unchecked", what, budget.to_predict(plan) + checking)
            )

    def _check_with(self, tabicl: TabICL | None) -> Evaluation:
        network, settings = tabicl.network if tabicl else None, self._settings(tabicl)
        return Evaluation(
            self.problem, settings, self._device, network, self._checked, FEWEST_RESAMPLES, self._text_model
        )

    def _tested_choice(self, report: EvaluationReport) -> str:
        """A slight lead is no reason to give up the blend, which the final fit weighs afresh."""
        chosen, verdict = self.options.chosen, verdict_of(report)
        if self.keeps_its_model:
            return chosen
        best = verdict["best"]
        is_outdone = chosen in verdict["worse_than_baseline"] or (
            verdict["clear_winner"]
            and is_far_better(judged_score(report, best), judged_score(report, chosen), verdict["metric"])
        )
        return best if is_outdone and not self.options.model else chosen

    def _lineup(self, tabicl: TabICL | None) -> Lineup:
        parts = self.options.blend if tabicl else self.options.quick_models
        return Lineup([self.options.chosen], parts, tabicl, self.problem.reach)

    def _settings(self, tabicl: TabICL | None) -> EvaluateOptions:
        """The chosen model, beside its parts and the baselines."""
        chosen, lineup = self.options.chosen, self._lineup(tabicl)
        parts = lineup.parts if chosen == "blend" else ()
        sizes = tabicl and {
            "ensemble": tabicl.fixed_members,
            "context_rows": tabicl.context_rows,
            "context_columns": tabicl.context_columns,
        }
        return EvaluateOptions.from_json(
            {
                # By themselves the series' own models are the blend, and need no second score.
                "models": [*(() if parts == (SERIES,) else parts), chosen, *baselines_for(self.problem)],
                "blend": parts or None,
                "repeats": self._repeats,
                "importance": True,
                "interval": self.options.interval,
                "text_model": self.options.text_model,
                **(sizes or {}),
            }
        )


async def _within(work: AsyncGenerator[float], budget: Budget | None) -> AsyncGenerator[float]:
    """The work's steps, until the budget is spent. Work that is all but done may finish."""
    async with aclosing(work) as shares:
        async for share in shares:
            yield share
            if budget and budget.left < 0 and share < 1:
                return
