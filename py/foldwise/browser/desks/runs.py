"""Around an evaluation: the estimate of its time, and the saved work that it goes on from.

The page, or the desktop that drives it, does the storing.
"""

from typing import Any

from foldwise.aliases import Json
from foldwise.browser.turns import Turns
from foldwise.browser.workspace import Workspace, present
from foldwise.code_digest import code_digest
from foldwise.jobs.evaluate import Evaluation
from foldwise.jobs.evaluate.estimate import estimate, time_device
from foldwise.jobs.evaluate.identity import work_key, work_title
from foldwise.jobs.evaluate.journal import Changes, Journal


class Desk:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._considered: Evaluation | None = None
        self._timing: Turns[float] | None = None

    async def consider(self, **choices: Any) -> str:
        """The key of an evaluation that may follow, or with no choices of the one that has started."""
        await self.dismiss()
        workspace = self._workspace
        self._considered = evaluation = (
            await workspace.new_evaluation(**choices) if choices else workspace.evaluation
        )
        self._timing = (
            None if evaluation.pace.is_measured else Turns(time_device(evaluation), workspace.network)
        )
        return work_key(evaluation, code_digest())

    async def estimate(self, saved: list[str]) -> Json | None:
        """None for as long as the device is still being timed."""
        evaluation = present(self._considered, "run")
        if self._timing and await self._timing.take() is not None:
            return None
        return estimate(evaluation, saved)

    async def dismiss(self) -> None:
        if self._timing:
            await self._timing.give_up()
        self._considered = self._timing = None

    def keep_work(self) -> Json:
        """Of the evaluation that has been started, before its first turn."""
        evaluation = self._workspace.evaluation
        evaluation.journal = Journal(work_key(evaluation, code_digest()))
        return {"key": evaluation.journal.key, "title": work_title(evaluation.problem)}

    def restore(self, name: str, record: str) -> None:
        self._journal.restore(name, record)

    def last_changes(self) -> Changes:
        return self._journal.take_changes(at_once=not self._workspace.evaluation.is_final)

    @property
    def _journal(self) -> Journal:
        return present(self._workspace.evaluation.journal, "saved work")
