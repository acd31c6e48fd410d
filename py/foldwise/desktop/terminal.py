"""What every command shares when it talks: results go to standard output, all else to standard error."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from typing import Annotated

import typer
from rich import box
from rich.console import Console
from rich.table import Table

from foldwise.aliases import Json

# Markup and emoji codes are off so that a cell such as "[red]" is printed as it was written.
output = Console(markup=False, emoji=False, highlight=False)
status = Console(markup=False, emoji=False, highlight=False, stderr=True)

_CONTROL = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

JsonFlag = Annotated[bool, typer.Option("--json", help="Print only the JSON report on standard output.")]


def print_json(report: Json) -> None:
    sys.stdout.write(json.dumps(report, indent=2, allow_nan=False) + "\n")


def say(line: str = "") -> None:
    output.print(_harmless(line), soft_wrap=True)


def warn(message: str) -> None:
    status.print(_harmless(message), soft_wrap=True)


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]], *, text_columns: int = 1) -> None:
    """Print rows with the first `text_columns` aligned left and the rest, being numbers, right."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for position, name in enumerate(header):
        table.add_column(
            _harmless(name), justify="left" if position < text_columns else "right", overflow="fold"
        )
    for row in rows:
        table.add_row(*map(_harmless, row))
    output.print(table)


def print_findings(findings: Iterable[Json]) -> None:
    for finding in findings:
        say(f"- {finding['message']} {finding['remedy'] or ''}".rstrip())


def _harmless(text: str) -> str:
    """Cells and column names may hold codes that a terminal would obey, so they are spelled out."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)
