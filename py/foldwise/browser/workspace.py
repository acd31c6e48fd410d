"""What the page is working on: its tables, the problem set on the main one, and each job's last run.

Methods import the layers above `table` themselves, which keeps those out of the engine's start.
"""

from __future__ import annotations

import json
import time
from functools import cached_property
from typing import TYPE_CHECKING, Any

from foldwise.aliases import Json
from foldwise.jobs.inspect import describe
from foldwise.jobs.run import MAIN, Value, present
from foldwise.table import ReadOptions, Table, TableReader
from foldwise.table.sheet_choice import ANY_TABLE, Sought

if TYPE_CHECKING:
    from foldwise.browser.networks import NetworkSlot
    from foldwise.jobs.problem import Problem
    from foldwise.jobs.text_model import Encoded
    from foldwise.learners.pace import Pace

TURN_SECONDS = 0.2
ROWS_TO_PREDICT = "rows"


class Workspace:
    def __init__(self) -> None:
        self._reader: TableReader | None = None
        self._tables: dict[str, Table] = {}
        self._problem: Problem | None = None
        self._runs: dict[type, Any] = {}
        self.paces: dict[object, Pace] = {}
        self.encoded: dict[str, Encoded] = {}
        """The open table's sentence vectors, by the runner that was asked for."""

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

    def hold(self, run: object) -> None:
        self._runs[type(run)] = run

    def held(self, job: type[Value]) -> Value:
        run: Value | None = self._runs.get(job)
        return present(run, "run")

    def explain_metrics(self) -> Json:
        from foldwise.metrics import registry_json

        return registry_json()

    def start_reading(self, name: str, options: Json, slot: str | None = MAIN) -> None:
        """The table that is open stays open until this one has been read in full."""
        training = self._tables.get(MAIN) if slot == ROWS_TO_PREDICT else None
        sought = Sought.rows_for(training) if training else ANY_TABLE
        self._reader = TableReader(name, ReadOptions.from_json(options), sought)

    def feed(self, chunk: bytes) -> None:
        present(self._reader, "file").feed(chunk)

    def finish_reading(self, slot: str | None = MAIN) -> Json:
        """Without a slot, the table is only described."""
        reader, deadline = present(self._reader, "file"), time.perf_counter() + TURN_SECONDS
        for share in reader.finishing():
            if time.perf_counter() > deadline:
                return {"share": share, "table": None}
        table, self._reader = reader.finish(), None
        if slot is not None:
            self._tables[slot] = table
        if slot == MAIN:
            self._problem = None
            self._runs.clear()
            self.paces.clear()
            self.encoded.clear()
        return {"share": 1, "table": describe(table)}

    def abandon_reading(self) -> None:
        self._reader = None

    def splits_keys(self, question: Json) -> Json:
        """The names under which the page stores the splits for this question. Stored data depends on them.

        Those that the user has `given` win. Those that were `made` must not stand in the way of another
        choice of regime, so their name holds whatever that choice rests on.
        """
        from foldwise.jobs.history.arranging import laid_out
        from foldwise.jobs.question import Question

        asked = Question.from_json(question)
        layout, design = laid_out(self.table(), asked), asked.design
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


workspace = Workspace()
