"""The command line that repeats a run."""

from collections.abc import Mapping

from foldwise.flags import command_line
from foldwise.jobs.provenance import reading_of
from foldwise.jobs.question import Question
from foldwise.table import Table


def repeating(job: str, table: Table, question: Question, options: Mapping[str, object]) -> str | None:
    """A data frame has no command."""
    if table.origin is None or table.origin.source.format == "frame":
        return None
    return command_of(job, table, {**question.changed(), **options})


def command_of(job: str, table: Table, options: Mapping[str, object]) -> str:
    return command_line(job, table.name, {**options, **reading_of(table)})
