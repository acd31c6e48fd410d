"""What only the page asks for: cells for its grid, findings with buttons, and the models on offer."""

from foldwise.aliases import Json
from foldwise.browser.workspace import workspace
from foldwise.jobs.remedies import Advice, question_remedies, reading_remedies


def cells(rows: list[int], columns: list[int]) -> list[list[str]]:
    """Each of `rows` as its number in the spreadsheet, then its cells in a range of `columns`."""
    table = workspace.table()
    shown = table.columns[slice(*columns)]
    return [[str(table.row_number(row)), *(column.label(row) for column in shown)] for row in rows]


def require_column(name: str) -> None:
    workspace.table().column(name)


def reading_findings() -> list[Advice]:
    return reading_remedies(workspace.table())


def question_findings() -> list[Advice]:
    return question_remedies(workspace.problem)


def columns_to_encode() -> list[str]:
    return [column.name for column in workspace.problem.encodable]


def offer(target: str, in_time: bool) -> object:
    # Showing a table should not wait for the models to be imported.
    from foldwise.browser.forms.models import offer

    return offer(workspace.table().column(target), in_time=in_time)


def evaluate_options(choices: Json) -> Json:
    from foldwise.browser.forms.models import settings_for

    return settings_for(workspace.problem, choices)
