"""`foldwise inspect`, and its report in the terminal."""

from shlex import quote

from foldwise.desktop.api.inspect import inspect
from foldwise.desktop.cli.deriving import command_for
from foldwise.desktop.progress import spinner
from foldwise.desktop.terminal import print_findings, print_json, print_table, say
from foldwise.flags import flag
from foldwise.jobs.inspect import Accounting, ColumnJson, Guess, InspectReport
from foldwise.options import Values
from foldwise.table.labels import counted

LONGEST_EXAMPLE = 24


@command_for(inspect)
def command(given: Values, as_json: bool) -> None:
    """Show how a table was read, and which options change that."""
    with spinner("Reading the table"):
        report = inspect(**given)
    (print_json if as_json else _print_report)(report)


def _print_report(report: InspectReport) -> None:
    say(f"{report['name']}: {counted(report['rows'], 'row')}, {counted(len(report['columns']), 'column')}")
    say(f"Digest: {report['digest']}", wrap=False)
    about_file = [guess for guess in report["guesses"] if guess["column"] is None]
    say(f"Read as: {' '.join(map(_as_option, about_file)) or report['file_format']}")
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


def _as_option(guess: Guess) -> str:
    name = flag(guess["option"])
    return name if guess["value"] is True else f"{name} {quote(str(guess['value']))}"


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
    own = {guess["option"]: guess["value"] for guess in guesses if guess["column"] == column["name"]}
    tidying = str(own.pop("tidy_cells", ""))
    notes = [column["unit"] if (column["unit"] or "") not in tidying else None, tidying]
    for option, value in own.items():
        if option != "types":
            notes.append(
                f"{option.replace('_', ' ')} {' '.join(value) if isinstance(value, list) else value}"
            )
    return "; ".join(filter(None, notes))


def _examples(column: ColumnJson) -> str:
    return ", ".join(
        text if len(text) <= LONGEST_EXAMPLE else text[:LONGEST_EXAMPLE] + "…" for text in column["examples"]
    )
