"""Around a column's predictions: their grid, and the ways to have them made differently."""

import math

from foldwise.aliases import Json
from foldwise.jobs.evaluate.verdict import verdict_of
from foldwise.jobs.predict import Filling
from foldwise.jobs.predict.answer import Answer

_SAMPLED_ROWS = 64
_KEY_CODES = ("time", "group", "identifier")
_MOST_KEYS = 2


def grid_columns(answer: Answer) -> list[Json]:
    """What tells the rows apart comes first, then the new columns, then the rest.

    `at` is a column's place in a row of `Answer.preview`, which starts with the row's number.
    """
    problem, new = answer.problem, list(answer.columns.items())
    roles = ["predicted", *["new"] * (len(new) - 2), "warning"]
    columns = [
        *(
            {"name": name, "role": role, "is_number": isinstance(values[0], float)}
            for (name, values), role in zip(new, roles, strict=True)
        ),
        *(
            {"name": column.name, "role": "given", "is_number": column.type == "number"}
            for column in answer.blanks.table.columns
        ),
    ]
    sample = answer.preview(0, _SAMPLED_ROWS)["cells"]
    for at, column in enumerate(columns, 1):
        column |= {"at": at, "examples": [row[at] for row in sample]}
    keys = [each.column for each in problem.excluded if each.code in _KEY_CODES]
    leading = list(dict.fromkeys([*keys, *problem.layout.origin.group]))[:_MOST_KEYS]
    return sorted(columns, key=lambda column: [*leading, column["name"]].index(column["name"]))


def next_steps(filling: Filling) -> Json:
    """A better `model` or a `budget` that is enough, if there is one, and where each kind of rule starts."""
    main = filling.parts[0]
    winner = verdict_of(main.evaluation)["clear_winner"] if main.evaluation else None
    actions = (action for part in filling.parts for finding in part.findings for action in finding.actions)
    return {
        "model": None if winner == main.model else winner,
        "budget": next((action.value for action in actions if action.option == "budget"), None),
        "rules": {
            "costs": {"costs": [1, 5]},
            "top": {"top": math.ceil(sum(len(part.blanks.rows) for part in filling.parts) / 10)},
            "value": {"threshold": 0.5},
        },
    }
