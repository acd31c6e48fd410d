"""Findings for a page, where a remedy is a button that sets options rather than advice to type them."""

from collections.abc import Iterator
from dataclasses import fields
from typing import Any, NotRequired, TypedDict

from foldwise.findings import Action, Finding, FindingJson
from foldwise.jobs.problem import Problem
from foldwise.jobs.question import Question
from foldwise.jobs.run import Choices
from foldwise.table import Table
from foldwise.table.names import fold
from foldwise.table.options import NO_OPTIONS, ReadOptions
from foldwise.wording import MENTION

_READING_OPTIONS = {field.name for field in fields(ReadOptions)}
_OPPOSITES = {"keep": "exclude", "exclude": "keep", "missing": "not_missing", "not_missing": "missing"}


class Button(TypedDict):
    """It leads to the whole of other `reading` options, to another `question`, or to a `control`."""

    label: str
    reading: NotRequired[Choices]
    question: NotRequired[Choices]
    control: NotRequired[str]


class Advice(FindingJson):
    reported: str
    """The message as a report has it, without cells."""
    actions: list[Button]
    settled: bool
    """Its column is left out already, so it asks nothing of the user."""


def reading_remedies(table: Table) -> list[Advice]:
    return [_with_buttons(finding, table, None) for finding in table.findings]


def question_remedies(problem: Problem) -> list[Advice]:
    return [_with_buttons(finding, problem.table, problem) for finding in problem.findings]


def _with_buttons(finding: Finding, table: Table, problem: Problem | None) -> Advice:
    buttons, excluded = list(_buttons(finding, table, problem)), problem.excluded if problem else ()
    says_what_buttons_do = buttons and problem is None and MENTION.search(finding.remedy or "")
    return {
        **finding.to_json_with_cells(),
        "reported": finding.message,
        "remedy": None if says_what_buttons_do else finding.remedy,
        "actions": buttons,
        "settled": any((each.column, each.code) == (finding.column, finding.code) for each in excluded),
    }


def _buttons(finding: Finding, table: Table, problem: Problem | None) -> Iterator[Button]:
    reading = table.origin.options if table.origin else NO_OPTIONS
    for action in finding.actions:
        if action.value is None:
            yield {"label": action.label, "control": action.option}
        elif action.option in _READING_OPTIONS:
            yield {"label": action.label, "reading": _applied(action, reading.to_json())}
        elif problem and not _is_in_force(action, problem):
            yield {"label": action.label, "question": _asked(action, problem.question).to_json()}


def _is_in_force(action: Action, problem: Problem) -> bool:
    """To keep a column that is an input anyway still vouches for it."""
    if not any(column.name == action.value for column in problem.features):
        return action.option == "exclude"
    return action.option == "keep" and fold(str(action.value)) in map(fold, problem.question.keep)


def _asked(action: Action, question: Question) -> Question:
    choices = _applied(action, question.to_json())
    if action.option in ("group", "time"):
        choices["keep"] = [name for name in choices["keep"] if name != action.value]
        choices["regime"] = "auto"
    return Question.from_json(choices)


def _applied(action: Action, options: dict[str, Any]) -> dict[str, Any]:
    option, value = action.option, action.value
    before = options.get(option)
    if isinstance(value, dict):
        return options | {option: (before or {}) | value}
    if isinstance(value, tuple):
        return options | {option: [*(before or ()), *value]}
    if opposite := _OPPOSITES.get(option):
        others = [each for each in options.get(opposite, ()) if each != value]
        return options | {opposite: others, option: [*(before or ()), value]}
    return options | {option: [*before, value] if isinstance(before, list) else value}
