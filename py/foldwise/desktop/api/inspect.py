"""How a table was read."""

from typing import TYPE_CHECKING, Unpack

from foldwise.desktop.api.function import takes
from foldwise.desktop.api.parameters import GivenTable
from foldwise.desktop.files import load_table
from foldwise.jobs.inspect import InspectReport, describe
from foldwise.jobs.question import Question
from foldwise.table import ReadOptions
from foldwise.table.sheet_choice import Sought

if TYPE_CHECKING:
    from foldwise.desktop.api.keywords import InspectKeywords


@takes(Question)
def inspect(
    table: GivenTable, *, reading: ReadOptions | None = None, **options: "Unpack[InspectKeywords]"
) -> InspectReport:
    """How `table` was read: its columns, the guesses made, the rows skipped, and the findings.

        for column in foldwise.inspect("sales.xlsx", reading=foldwise.ReadOptions(sheet="2025"))["columns"]:
            print(column["name"], column["type"], column["missing"])

    With a `target` and any other options of `split`, such as `group`, the columns are screened too.
    """
    question = Question.from_json(options) if options else None
    return describe(load_table(table, reading, Sought((question.target,) if question else ())), question)
