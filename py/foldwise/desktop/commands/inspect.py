"""`foldwise inspect`: how a table was read."""

from shlex import quote
from typing import Unpack

from foldwise.desktop.commands.keywords import QuestionChoices, require_known
from foldwise.desktop.commands.question import with_question_options
from foldwise.desktop.commands.reading import TableArgument, with_reading_options
from foldwise.desktop.files import TableSource, load_table
from foldwise.desktop.progress import spinner
from foldwise.desktop.terminal import JsonFlag, print_findings, print_json, print_table, say
from foldwise.jobs.inspect import Accounting, ColumnJson, Guess, InspectReport, describe
from foldwise.jobs.question import Question
from foldwise.table import ReadOptions
from foldwise.table.labels import counted
from foldwise.table.options import flag

LONGEST_EXAMPLE = 24


def inspect(
    table: TableSource,
    *,
    target: str | None = None,
    reading: ReadOptions | None = None,
    **choices: Unpack[QuestionChoices],
) -> InspectReport:
    """How `table` was read: its columns, the guesses made, the rows skipped, and the findings.

        for column in foldwise.inspect("sales.xlsx", reading=foldwise.ReadOptions(sheet="2025"))["columns"]:
            print(column["name"], column["type"], column["missing"])

    With a `target` and any other `choices` of `split`, such as `group`, the columns are screened too.
    """
    require_known(choices, inspect)
    question = Question.from_json({"target": target, **choices}) if target is not None or choices else None
    return describe(load_table(table, reading), question)


@with_reading_options
@with_question_options
def command(
    table: TableArgument,
    *,
    as_json: JsonFlag = False,
    question: Question | None,
    reading: ReadOptions,
) -> None:
    """Show how a table was read, and which options change that."""
    with spinner("Reading the table"):
        report = inspect(table, reading=reading, **(question.to_json() if question else {}))
    if as_json:
        print_json(report)
    else:
        _print_report(report)


def _print_report(report: InspectReport) -> None:
    say(f"{report['name']}: {counted(report['rows'], 'row')}, {counted(len(report['columns']), 'column')}")
    say(f"Digest: {report['digest']}", wrap=False)
    about_file = [guess for guess in report["guesses"] if guess["column"] is None]
    say(
        "Read as: "
        + " ".join(f"{flag(guess['option'])} {quote(str(guess['value']))}" for guess in about_file)
    )
    _print_accounting(report["accounting"])
    say()
    rows = [
        (
            each["name"],
            each["type"],
            _how_read(each, report["guesses"]),
            _examples(each),
            f"{each['missing']:,}",
        )
        for each in report["columns"]
    ]
    print_table(("Column", "Type", "Read with", "Examples", "Missing"), rows, text_columns=4)
    if report["findings"]:
        say()
        print_findings(report["findings"])


def _print_accounting(rows: Accounting) -> None:
    fates = {
        "header": rows["header"],
        "used": rows["used"],
        "to predict": rows["to_predict"],
        "skipped": rows["skipped"],
    }
    parts = ", ".join(f"{count:,} {fate}" for fate, count in fates.items() if count)
    reasons = "; ".join(f"{reason}: {count:,}" for reason, count in rows["reasons"].items())
    say(f"Rows: {rows['total']:,} in all; {parts}" + (f" ({reasons})" if reasons else ""))


def _how_read(column: ColumnJson, guesses: list[Guess]) -> str:
    notes = [column["unit"]] if column["unit"] else []
    for guess in guesses:
        if guess["column"] == column["name"] and guess["option"] != "types":
            value = " ".join(guess["value"]) if isinstance(guess["value"], list) else guess["value"]
            notes.append(f"{guess['option'].replace('_', ' ')} {value}")
    return "; ".join(notes)


def _examples(column: ColumnJson) -> str:
    return ", ".join(
        text if len(text) <= LONGEST_EXAMPLE else text[:LONGEST_EXAMPLE] + "…" for text in column["examples"]
    )
