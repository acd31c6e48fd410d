"""The command line that repeats a run."""

import shlex
from collections.abc import Iterator

from foldwise.aliases import Json
from foldwise.jobs.provenance import reading_of
from foldwise.jobs.question import Question
from foldwise.table import Table
from foldwise.table.options import flag

_FLAGS = {"types": "--type", "skip_rows": "--skip-row"}
_COMMA_SEPARATED = ("models", "blend", "costs")


def command_line(job: str, table: Table, question: Question, options: Json) -> str | None:
    """Quoted for a POSIX shell, without the options that are None. A data frame has no command."""
    if table.origin is None or table.origin.source.format == "frame":
        return None
    defaults = Question(question.target).to_json()
    asked = {name: value for name, value in question.to_json().items() if value != defaults[name]}
    return command_of(job, table, {"target": question.target, **asked, **options})


def command_of(job: str, table: Table, options: Json) -> str:
    everything = {**options, **reading_of(table)}
    path = f"./{table.name}" if table.name.startswith("-") else table.name
    words = (word for name, value in everything.items() for word in _words(name, value))
    return shlex.join(["foldwise", job, path, *words])


def _words(name: str, value: object) -> Iterator[str]:
    option = _FLAGS.get(name, flag(name))
    match value:
        case None:
            return
        case bool():
            yield option if value else option.replace("--", "--no-", 1)
        case dict():
            yield from _words(name, [f"{key}={each}" for key, each in value.items()])
        case list() | tuple() if name in _COMMA_SEPARATED:
            yield from (option, ",".join(map(str, value)))
        case list() | tuple():
            yield from (word for each in value for word in _words(name, each))
        case _:
            yield from [f"{option}={value}"] if str(value).startswith("-") else [option, str(value)]
