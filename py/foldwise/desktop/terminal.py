"""What every command shares when it talks: results go to standard output, all else to standard error."""

import json
import os
import re
import sys
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console

from foldwise.desktop.text_tables import lay_out
from foldwise.findings import FindingJson
from foldwise.wording import Wording, as_keyword, worded


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """A reader such as `head` has seen enough. The command still saves its files and gives its status."""
        os.dup2(os.open(os.devnull, os.O_WRONLY), self.file.fileno())


# Markup and emoji codes are off so that a cell such as "[red]" is printed as it was written.
output = _Console(markup=False, emoji=False, highlight=False)
status = _Console(markup=False, emoji=False, highlight=False, stderr=True)

_CONTROL = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_TO_BE_COPIED = re.compile(r"`[^`]*`|--[\w-]+ '[^']*'")
_INDENT = re.compile(r" *(- )?")

_wordings: list[Wording] = [as_keyword]


@contextmanager
def speaking(wording: Wording) -> Iterator[None]:
    """Name options in this way, in whatever any thread prints meanwhile."""
    _wordings.append(wording)
    try:
        yield
    finally:
        _wordings.pop()


def print_json(report: Mapping[str, object]) -> None:
    try:
        print(json.dumps(report, indent=2, allow_nan=False), flush=True)
    except BrokenPipeError:
        output.on_broken_pipe()


def say(line: str = "", *, wrap: bool = True) -> None:
    _print(output, line, wrap=wrap)


def say_saved(names: Iterable[str], folder: str) -> None:
    saved = [name for name in names if Path(folder, name).expanduser().exists()]
    say(f"\nSaved {(' and ' if len(saved) == 2 else ', ').join(saved)} in {folder}.")


def warn(message: str) -> None:
    _print(status, message, wrap=True)


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]], *, text_columns: int = 1) -> None:
    """Print rows with the first `text_columns` aligned left and the rest, being numbers, right.

    In a pipe each row is one line, however long.
    """
    cells = [[" ".join(_harmless(cell).split()) for cell in row] for row in (header, *rows)]
    width = output.width if output.is_terminal else sys.maxsize
    for position, (titles, body) in enumerate(lay_out(cells, text_columns, width, output)):
        if position:
            say()
        output.print(titles, style="bold", soft_wrap=True)
        say(body, wrap=False)


def print_findings(findings: Iterable[FindingJson]) -> None:
    for finding in findings:
        say(f"- {_in_words(finding)}")


def warn_of(findings: Iterable[FindingJson]) -> None:
    for finding in findings:
        warn(f"Note: {_in_words(finding)}")


def _in_words(finding: FindingJson) -> str:
    return f"{finding['message']} {finding['remedy'] or ''}".rstrip()


def _print(console: Console, text: str, *, wrap: bool) -> None:
    text = _harmless(worded(text, _wordings[-1]))
    if wrap and console.is_terminal:
        text = "\n".join(_wrapped(line, console.width) for line in text.split("\n"))
    console.print(text, soft_wrap=True)


def _wrapped(line: str, width: int) -> str:
    """Between words, which a terminal would cut, and never inside a path or an option to be copied."""
    indent = _INDENT.match(line)
    return textwrap.fill(
        _TO_BE_COPIED.sub(lambda found: found[0].replace(" ", "\0"), line),
        width,
        subsequent_indent=" " * (indent.end() if indent else 0),
        break_long_words=False,
        break_on_hyphens=False,
    ).replace("\0", " ")


def _harmless(text: str) -> str:
    """Cells and column names may hold codes that a terminal would obey, so they are spelled out."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)
