"""What only the page asks for: cells for its grid, findings with buttons, and the models on offer."""

from foldwise.aliases import Json
from foldwise.browser.workspace import Workspace
from foldwise.jobs.remedies import question_remedies, reading_remedies
from foldwise.splits import format_splits


class Desk:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def cells(self, rows: list[int], columns: list[int]) -> list[list[str]]:
        """Each of `rows` as its number in the spreadsheet, then its cells in a range of `columns`."""
        table = self._workspace.table()
        shown = table.columns[slice(*columns)]
        return [[str(table.row_number(row)), *(column.label(row) for column in shown)] for row in rows]

    def require_column(self, name: str) -> None:
        self._workspace.table().column(name)

    def reading_findings(self) -> list[Json]:
        return reading_remedies(self._workspace.table())

    def question_findings(self) -> list[Json]:
        return question_remedies(self._workspace.problem)

    def offer(self, target: str, in_time: bool) -> Json:
        # Showing a table should not wait for the models to be imported.
        from foldwise.browser.forms.models import offer

        return offer(self._workspace.table().column(target), in_time=in_time)

    def evaluated_splits(self) -> str:
        """The split file of the last evaluation, whatever has been asked since."""
        return format_splits(self._workspace.evaluation.problem.splits)
