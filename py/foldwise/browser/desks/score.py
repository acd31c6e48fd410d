"""Scoring a sheet of predictions in the page."""

import time

from foldwise.aliases import Json
from foldwise.browser.turns import TURN_SECONDS
from foldwise.browser.workspace import MAIN, Workspace, present
from foldwise.jobs.audit import own
from foldwise.jobs.audit.columns import find_column
from foldwise.jobs.audit.planning import PASSED_NAMES
from foldwise.jobs.command import command_of
from foldwise.jobs.score import ScoreRequest, score_steps
from foldwise.jobs.score.cells import all_cells
from foldwise.jobs.score.guess import guess_pair, guess_probabilities
from foldwise.jobs.score.vocabulary import in_order
from foldwise.steps import Steps
from foldwise.table import Table

MOST_CLASSES_LISTED = 200


class SteppedDesk:
    """Work that goes on for a turn each time that the page calls `advance`."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._steps: Steps[Json] | None = None

    def advance(self) -> Json:
        steps, deadline = present(self._steps, "run"), time.perf_counter() + TURN_SECONDS
        try:
            while True:
                share = next(steps)
                if time.perf_counter() > deadline:
                    return {"share": share, "report": None}
        except StopIteration as end:
            self._steps = None
            return {"share": 1, "report": end.value}

    def _tables(self, slots: dict[str, str]) -> dict[str, Table]:
        return {role: self._workspace.table(slot) for role, slot in slots.items()}


class Desk(SteppedDesk):
    def guess(self) -> Json:
        """What the open table seems to hold, to fill the form with."""
        table = self._workspace.table()
        if own.is_own(table):
            model, models, _ = own.lines_of_model(table, None)
            return {"form": "predictions", "models": models, "options": {"model": model}}
        (actual, predicted), passed = guess_pair(table), find_column(table, PASSED_NAMES)
        if passed and not (actual and predicted):
            return {"form": "grades", "models": [], "options": {"passed": passed.name}}
        return {"form": "labels", "models": [], "options": {"actual": actual, "predicted": predicted}}

    def classes(self, column: str, slot: str = MAIN, answers: str = MAIN) -> Json:
        """A column's values, unless there are too many, and their probabilities among `answers`."""
        table = self._workspace.table(slot)
        labels = [label for label in all_cells(table, table.column(column)).labels()[0] if label]
        labels = in_order(labels) if len(labels) <= MOST_CLASSES_LISTED else []
        return {
            "labels": labels,
            "probability": guess_probabilities(self._workspace.table(answers), column, labels),
        }

    def start(self, options: Json, slots: dict[str, str]) -> None:
        """`slots` has the slot of the table of `predictions` and of `history`, if there are any."""
        self._steps = self._score(ScoreRequest.from_json(options), options, self._tables(slots))

    def _score(self, request: ScoreRequest, options: Json, beside: dict[str, Table]) -> Steps[Json]:
        table = self._workspace.table()
        report = yield from score_steps(table, request, **beside)
        files = {role: each.name for role, each in beside.items()}
        return {**report, "command": command_of("score", table, options | files)}
