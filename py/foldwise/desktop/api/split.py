"""Make a table's splits once, and keep them beside it."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Unpack

from foldwise.desktop.api.function import takes
from foldwise.desktop.api.parameters import Force, GivenTable
from foldwise.desktop.files import FilePath, load_table, require_other_file
from foldwise.desktop.split_files import as_split, default_path, save_splits, settled_splits
from foldwise.jobs.modelling import Repeats
from foldwise.jobs.planning import prepare
from foldwise.jobs.question import Question
from foldwise.jobs.split import SplitReport, split_report
from foldwise.options import Option
from foldwise.table import ReadOptions
from foldwise.table.sheet_choice import Sought

if TYPE_CHECKING:
    from foldwise.desktop.api.keywords import SplitKeywords


@takes(Question)
def split(
    table: GivenTable,
    *,
    out: Annotated[
        FilePath | None, Option("The split file.", "FILE", unset="TABLE.TARGET.splits.json, beside the table")
    ] = None,
    force: Force = False,
    repeats: Repeats = None,
    reading: ReadOptions | None = None,
    **options: "Unpack[SplitKeywords]",
) -> SplitReport:
    """Split a table, and save the splits in `out` or else beside the table's file, if it has one.

        train, test = foldwise.split(frame, target="cured", group="patient")["splits"]["0"]["0"]

    Returns the contents of the split file, with the protocol, the findings and the path in `file`.
    A file with other splits is replaced only with `force`.
    """
    question = Question.from_json(options)
    if out is not None:
        require_other_file(out, table)
    read = load_table(table, reading, Sought((question.target,)))
    read = read if force else as_split(read, table, question.target, out)
    path = default_path(table, read.column(question.target).name) if out is None else out
    problem = prepare(read, question, None if force else settled_splits(path, read, question))
    problem = replace(problem, splits=problem.splits.first_repeats(repeats))
    written = path is not None and save_splits(problem.splits, path, force=force)
    return split_report(problem, None if path is None else str(path), written=written)
