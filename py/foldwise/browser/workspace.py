"""What the page is working on: a table, the problem set on it, and an evaluation of that.

Each public method can be called from the page. Long work returns after each turn, and goes on only when
it is called again. Methods import the layers above `table` themselves, which keeps those out of the boot.
"""

from __future__ import annotations

import json
import time
from dataclasses import asdict
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from foldwise.aliases import Json
from foldwise.browser.turns import TURN_SECONDS, Turns
from foldwise.errors import InputError
from foldwise.jobs.evaluate.fields import EvaluationReport
from foldwise.jobs.evaluate.predictions import PredictionsPiece
from foldwise.jobs.inspect import describe
from foldwise.jobs.parity.fields import Observation
from foldwise.table import ReadOptions, Table, TableReader

if TYPE_CHECKING:
    from foldwise.browser.devices import Runner
    from foldwise.browser.networks import NetworkSlot
    from foldwise.jobs.evaluate import Evaluation, Progress
    from foldwise.jobs.problem import Problem
    from foldwise.learners.pace import Pace

MAIN = "table"

Value = TypeVar("Value")


class Workspace:
    def __init__(self) -> None:
        self._reader: TableReader | None = None
        self._tables: dict[str, Table] = {}
        self._problem: Problem | None = None
        self._evaluation: Evaluation | None = None
        self._turns: Turns[Progress] | None = None
        self._paces: dict[object, Pace] = {}

    @cached_property
    def network(self) -> NetworkSlot:
        from foldwise.browser.networks import NetworkSlot

        return NetworkSlot()

    def table(self, slot: str = MAIN) -> Table:
        """Other slots hold the tables that go with the main one, such as the rows to predict."""
        return present(self._tables.get(slot), slot)

    @property
    def problem(self) -> Problem:
        return present(self._problem, "target")

    @property
    def evaluation(self) -> Evaluation:
        return present(self._evaluation, "run")

    def explain_metrics(self) -> Json:
        from foldwise.metrics import registry_json

        return registry_json()

    def start_reading(self, name: str, options: Json) -> None:
        """The table that is open stays open until this one has been read in full."""
        self._reader = TableReader(name, ReadOptions.from_json(options))

    def feed(self, chunk: bytes) -> None:
        present(self._reader, "file").feed(chunk)

    def finish_reading(self, slot: str = MAIN) -> Json:
        reader, deadline = present(self._reader, "file"), time.perf_counter() + TURN_SECONDS
        for share in reader.finishing():
            if time.perf_counter() > deadline:
                return {"share": share, "table": None}
        self._tables[slot], self._reader = reader.finish(), None
        if slot == MAIN:
            self._problem = self._evaluation = None
            self._paces.clear()
        return {"share": 1, "table": describe(self._tables[slot])}

    def abandon_reading(self) -> None:
        self._reader = None

    def splits_keys(self, question: Json) -> Json:
        """The names under which the page stores the splits for this question. Stored data depends on them.

        Those that the user has `given` win. Those that were `made` must not stand in the way of another
        choice of regime, so their name holds whatever that choice rests on.
        """
        from foldwise.jobs.question import Question

        asked = Question.from_json(question)
        layout, design = asked.layout(self.table()), asked.design
        origin, is_stratified = layout.origin, design.stratify and layout.target.task != "regression"
        key = [origin.digest, origin.target, origin.regime, sorted(origin.group), origin.time]
        given = [*key, design.folds, is_stratified, design.shares, design.horizon, design.gap]
        grounds = [sorted(asked.exclude), sorted(asked.keep), asked.auto_exclude] if asked.is_open else []
        made = [*given, asked.regime, *grounds] if origin.regime == "iid" else given
        return {"given": json.dumps(given), "made": json.dumps(made)}

    def prepare(self, question: Json, splits: str | None = None, source: str = "The split file") -> Json:
        from foldwise.jobs.planning import prepare
        from foldwise.jobs.question import Question
        from foldwise.splits import parse_splits

        given = None if splits is None else parse_splits(splits, source)
        self._problem = problem = prepare(self.table(), Question.from_json(question), given)
        return {**problem.to_json(), "question": problem.question.to_json()}

    def split_file(self) -> str:
        from foldwise.splits import format_splits

        return format_splits(self.problem.splits)

    async def new_evaluation(
        self,
        settings: Json,
        catalog: list[Json],
        weights: str | None,
        runner: Runner,
        subset: Json | None = None,
    ) -> Evaluation:
        from foldwise.jobs.evaluate import EvaluateOptions, Evaluation, check_runnable, network_kind
        from foldwise.jobs.evaluate.journal import arithmetic
        from foldwise.jobs.parity import Subset
        from foldwise.network.backend import WASM

        problem, asked = self.problem, EvaluateOptions.from_json(settings)
        check_runnable(problem, asked)
        network = (
            await self.network.load(catalog, weights, network_kind(problem), runner, asked.precision)
            if asked.needs_network
            else None
        )
        problem = Subset(**subset).of(problem) if subset else problem
        evaluation = Evaluation(problem, asked, network.backend.device if network else WASM, network)
        timed_on = (
            network and network.weights.digest,
            arithmetic(evaluation.device),
            len(problem.target.classes),
        )
        evaluation.pace = self._paces.setdefault(timed_on, evaluation.pace)
        return evaluation

    async def start_evaluation(self, **choices: Any) -> EvaluationReport:
        from foldwise.jobs.evaluate import running_report

        await self._give_up()
        self._evaluation = await self.new_evaluation(**choices)
        self._turns = Turns(self._evaluation.run(), self.network)
        return running_report(self._evaluation)

    async def advance(self, with_report: bool = True) -> Json | None:
        """Work for a turn. The report comes along when a split has finished, and None means that all have."""
        from foldwise.jobs.evaluate import running_report

        evaluation = self.evaluation
        finished_before = evaluation.trials[0].finished
        if (progress := await present(self._turns, "run").take()) is None:
            return None
        has_news = with_report and evaluation.trials[0].finished > finished_before
        to_store = {"changes": evaluation.journal.take_changes()} if evaluation.journal else {}
        return {**asdict(progress), "report": running_report(evaluation) if has_news else None, **to_store}

    async def finish_evaluation(self) -> EvaluationReport:
        """The report of the splits that are finished. Any others are given up."""
        from foldwise.jobs.evaluate import full_report

        await self._give_up()
        return full_report(self.evaluation)

    def predictions(self, piece: int = 0) -> PredictionsPiece:
        """A piece of predictions.csv. The page joins them."""
        from foldwise.jobs.evaluate import predictions_piece

        return predictions_piece(self.evaluation, piece)

    def observe(self, reference: Observation) -> Observation:
        from foldwise.jobs.parity import observe

        return observe(self.problem, self.evaluation, reference)

    async def _give_up(self) -> None:
        if self._turns is not None:
            await self._turns.give_up()


def present(value: Value | None, what: str) -> Value:
    if value is None:
        raise InputError(f"There is no {what} yet.")
    return value
