"""What the desks that score and audit have in common."""

import time

from foldwise.aliases import Json
from foldwise.browser.turns import TURN_SECONDS
from foldwise.browser.workspace import Workspace, present
from foldwise.steps import Steps
from foldwise.table import Table

_SHARE_TO_JUDGE_BY = 0.1


class SteppedDesk:
    """Work that goes on for a turn each time that the page calls `advance`."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._steps: Steps[Json] | None = None
        self._started = 0.0

    def advance(self) -> Json:
        steps, deadline = present(self._steps, "run"), time.perf_counter() + TURN_SECONDS
        try:
            share = next(steps)
            while time.perf_counter() < deadline:
                share = next(steps)
        except StopIteration as end:
            self._steps = None
            return {"share": 1, "seconds_left": 0, "report": end.value}
        taken = time.perf_counter() - self._started
        left = taken * (1 - share) / share if share > _SHARE_TO_JUDGE_BY else None
        return {"share": share, "seconds_left": left, "report": None}

    def _begin(self, steps: Steps[Json]) -> None:
        self._steps, self._started = steps, time.perf_counter()

    def _tables(self, slots: dict[str, str]) -> dict[str, Table]:
        return {role: self._workspace.table(slot) for role, slot in slots.items()}
