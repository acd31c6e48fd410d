"""`foldwise split`: make a table's splits once, and keep them beside it."""

from dataclasses import replace
from typing import Annotated, Unpack

import typer

from foldwise.desktop.commands.keywords import QuestionChoices, require_known
from foldwise.desktop.commands.question import RepeatsOption, with_question_options
from foldwise.desktop.commands.reading import TableArgument, with_reading_options
from foldwise.desktop.files import FilePath, TableSource, load_table, path_of, require_other_file
from foldwise.desktop.progress import spinner
from foldwise.desktop.split_files import default_path, save_splits, settled_splits
from foldwise.desktop.terminal import JsonFlag, print_findings, print_json, print_table, say
from foldwise.errors import InputError
from foldwise.jobs.planning import prepare
from foldwise.jobs.question import Question
from foldwise.jobs.split import SplitReport, split_report
from foldwise.table import ReadOptions

SIZES_SHOWN = 10


def split(
    table: TableSource,
    *,
    target: str,
    repeats: int | None = None,
    out: FilePath | None = None,
    force: bool = False,
    reading: ReadOptions | None = None,
    **choices: Unpack[QuestionChoices],
) -> SplitReport:
    """Split a table, and save the splits in `out` or else beside the table's file, if it has one.

        train, test = foldwise.split(frame, target="cured", group="patient")["splits"]["0"]["0"]

    Returns the contents of the split file, with the protocol, the findings and the path in `file`.
    A file with other splits is replaced only with `force`.
    """
    require_known(choices, split)
    question = Question.from_json({"target": target, **choices})
    if out is not None:
        require_other_file(out, table)
    read = load_table(table, reading)
    path = default_path(table, read.column(target).name) if out is None else out
    problem = prepare(read, question, None if force else settled_splits(path, read, question))
    problem = replace(problem, splits=problem.splits.first_repeats(repeats))
    written = path is not None and save_splits(problem.splits, path, force=force)
    return split_report(problem, None if path is None else str(path), written=written)


@with_reading_options
@with_question_options
def command(
    table: TableArgument,
    *,
    out: Annotated[
        str | None, typer.Option(metavar="FILE", help="Default: TABLE.TARGET.splits.json, beside the table.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace a file that holds other splits.")] = False,
    repeats: RepeatsOption = None,
    as_json: JsonFlag = False,
    question: Question,
    reading: ReadOptions,
) -> None:
    """Make a table's splits and save them, so that every model and runner uses the same rows."""
    if out is None and not as_json and path_of(table) is None:
        raise InputError("A table from standard input has no folder to keep its splits in. Give --out FILE.")
    with spinner("Splitting"):
        report = split(table, **question.to_json(), repeats=repeats, out=out, force=force, reading=reading)
    if as_json:
        print_json(report)
    else:
        _show(report)


def _show(report: SplitReport) -> None:
    protocol, sizes = report["protocol"], report["sizes"]
    say(
        f"Saved the splits in {report['file']}."
        if report["written"]
        else f"{report['file']} already holds these splits."
    )
    say(f"{protocol['method']} {protocol['question']}")
    say(f"Regime: {protocol['regime']}. Repeats: {protocol['repeats']}. Folds: {protocol['folds']}.")
    say()
    shown = sizes[: min(protocol["folds"], SIZES_SHOWN)]
    header = [name for name, value in shown[0].items() if value is not None]
    print_table(
        header,
        [[f"{count:,}" for count in size.values() if count is not None] for size in shown],
        text_columns=0,
    )
    if len(sizes) > len(shown):
        say(f"and {len(sizes) - len(shown):,} more")
    say("\nA score on these splits assumes:")
    for assumption in protocol["assumes"]:
        say(f"- {assumption}")
    if report["findings"]:
        say("\nFindings:")
        print_findings(report["findings"])
