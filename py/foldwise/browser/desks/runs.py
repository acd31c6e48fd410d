"""Around an evaluation: its settings, the estimate of its time, and the saved work that it goes on from.

The page, or the desktop that drives it, does the storing.
"""

import asyncio
from typing import Any

from foldwise.aliases import Json
from foldwise.browser.forms.models import settings_for
from foldwise.browser.turns import TURN_SECONDS, Turns
from foldwise.browser.workspace import Workspace, present
from foldwise.code_digest import code_digest
from foldwise.jobs.evaluate import Evaluation
from foldwise.jobs.evaluate.estimate import estimate, time_device
from foldwise.jobs.evaluate.identity import work_key, work_title
from foldwise.jobs.evaluate.journal import Changes, Journal


class Desk:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._opening: asyncio.Task[Evaluation] | None = None
        self._timing: Turns[float] | None = None

    def settings(self, choices: Json) -> Json:
        return settings_for(self._workspace.problem, choices)

    async def consider(self, **choices: Any) -> None:
        """An evaluation that may follow. Its network loads between other calls, and delays none."""
        await self.dismiss()
        self._opening = asyncio.create_task(self._workspace.new_evaluation(**choices))
        # One that has been dismissed may fail unheeded.
        self._opening.add_done_callback(asyncio.Task.exception)

    async def key(self) -> str | None:
        """Of the saved work. None for as long as the network is still loading."""
        if self._opening and not (await asyncio.wait([self._opening], timeout=TURN_SECONDS))[0]:
            return None
        return work_key(self._subject, code_digest())

    async def estimate(self, saved: list[str]) -> object:
        """None for as long as the device is still being timed."""
        evaluation = self._subject
        if not evaluation.pace.is_measured:
            self._timing = self._timing or Turns(time_device(evaluation), self._workspace.network)
            if await self._timing.take() is not None:
                return None
            # The report counts those of the run, and the timing's vary with the device's speed.
            for backend in self._workspace.network.backends:
                backend.restart_dispatch_count()
        return estimate(evaluation, saved)

    async def dismiss(self) -> None:
        if self._timing:
            await self._timing.give_up()
        self._opening = self._timing = None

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
    def _subject(self) -> Evaluation:
        """The one that is being considered, or else the one that has been started."""
        return self._opening.result() if self._opening else self._workspace.evaluation

    @property
    def _journal(self) -> Journal:
        return present(self._workspace.evaluation.journal, "saved work")
