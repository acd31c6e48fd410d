"""Around a column's predictions: their grid, and the ways to have them made differently."""

import math
from typing import Literal, TypedDict, cast

from foldwise.jobs.evaluate.verdict import verdict_of
from foldwise.jobs.predict.answer import Answer
from foldwise.jobs.predict.filling import Filling
from foldwise.jobs.run import Choices
from foldwise.table.written import PREDICTED, UNUSUAL

_SAMPLED_ROWS = 64
_KEY_CODES = ("time", "group", "identifier")
_MOST_KEYS = 2


Role = Literal["predicted", "new", "warning", "given"]


class ShownColumn(TypedDict):
    name: str
    role: Role
    is_number: bool
    at: int
    """Its place in a row of `Answer.preview`, which starts with the row's number."""
    examples: list[str]


class NextSteps(TypedDict):
    """A better model or a budget that is enough, if there is one, and where each kind of rule starts."""

    model: str | None
    budget: float | None
    rules: dict[str, Choices]


def grid_columns(answer: Answer) -> list[ShownColumn]:
    """What tells the rows apart comes first, then the new columns, then the rest."""
    problem, sample = answer.problem, answer.preview(0, _SAMPLED_ROWS)["cells"]
    sheet = answer.sheet
    roles: dict[str, Role] = {PREDICTED: "predicted", UNUSUAL: "warning"}
    described: list[tuple[str, Role, bool]] = [
        (name, roles.get(sheet.endings[name], "new"), isinstance(values[0], float))
        for name, values in sheet.columns.items()
    ]
    described += [(column.name, "given", column.type == "number") for column in sheet.table.columns]
    columns = [
        ShownColumn(name=name, role=role, is_number=is_number, at=at, examples=[row[at] for row in sample])
        for at, (name, role, is_number) in enumerate(described, 1)
    ]
    keys = [each.column for each in problem.excluded if each.code in _KEY_CODES]
    texts = [column.name for column in problem.features if column.type == "text"]
    leading = list(dict.fromkeys([*keys, *problem.layout.origin.group, *texts]))[
        : None if problem.history else _MOST_KEYS
    ]
    return sorted(columns, key=lambda column: [*leading, column["name"]].index(column["name"]))


def next_steps(filling: Filling) -> NextSteps:
    main = filling.parts[0]
    winner = verdict_of(main.evaluation)["clear_winner"] if main.evaluation else None
    actions = (action for part in filling.parts for finding in part.findings for action in finding.actions)
    return {
        "model": None if winner == main.model else winner,
        "budget": next((cast(float, action.value) for action in actions if action.option == "budget"), None),
        "rules": {
            "costs": {"costs": [1, 5]},
            "top": {"top": math.ceil(sum(len(part.blanks.rows) for part in filling.parts) / 10)},
            "value": {"threshold": 0.5},
        },
    }
