"""Scoring as its host runs it."""

from foldwise.jobs.command import command_of
from foldwise.jobs.run import Choices, Host, WholeJob
from foldwise.jobs.score.fields import ScoreReport
from foldwise.jobs.score.job import score_steps
from foldwise.jobs.score.options import ScoreOptions
from foldwise.steps import Steps


class ScoreJob(WholeJob[ScoreReport]):
    options = ScoreOptions

    def work(self, host: Host, options: Choices, slots: dict[str, str]) -> Steps[ScoreReport]:
        """`slots` has the slot of the table of `predictions` and of `history`, if there are any."""
        table, beside = host.table(), {role: host.table(slot) for role, slot in slots.items()}
        report = yield from score_steps(table, ScoreOptions.from_json(options), **beside)
        files = {role: each.name for role, each in beside.items()}
        return {**report, "command": command_of("score", table, {**options, **files})}
