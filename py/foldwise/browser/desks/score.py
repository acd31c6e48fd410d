"""Scoring a sheet of predictions in the page."""

from foldwise.aliases import Json
from foldwise.browser.desks.stepped import SteppedDesk
from foldwise.browser.forms.checking import CheckForm, first_guess
from foldwise.jobs.command import command_of
from foldwise.jobs.score import ScoreOptions, score_steps
from foldwise.steps import Steps
from foldwise.table import Table


class Desk(SteppedDesk):
    def guess(self) -> Json:
        return first_guess(self._workspace.table())

    def form(self, form: str, beside: str | None = None, **chosen: str | None) -> Json:
        """`beside` is a slot."""
        second = self._workspace.table(beside) if beside else None
        return CheckForm(form, self._workspace.table(), second, **chosen).to_json()

    def start(self, options: Json, slots: dict[str, str]) -> None:
        """`slots` has the slot of the table of `predictions` and of `history`, if there are any."""
        self._begin(self._score(ScoreOptions.from_json(options), options, self._tables(slots)))

    def _score(self, request: ScoreOptions, options: Json, beside: dict[str, Table]) -> Steps[Json]:
        table = self._workspace.table()
        report = yield from score_steps(table, request, **beside)
        files = {role: each.name for role, each in beside.items()}
        return {**report, "command": command_of("score", table, options | files)}
