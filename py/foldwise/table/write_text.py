"""Writing delimited text: CSV in the dialect that the user's file had, or tab-separated cells to paste."""

import codecs
import csv
import io
from collections.abc import Iterable
from dataclasses import dataclass, replace

from foldwise.findings import Finding
from foldwise.table.entries import Value
from foldwise.table.grid import spell
from foldwise.table.guard import GUARD, needs_guard
from foldwise.table.labels import counted, number_label
from foldwise.table.options import NONE
from foldwise.table.output import Output, Written

EXCEL_FRIENDLY_UTF8 = "utf-8-sig"


@dataclass(frozen=True)
class TextStyle:
    separator: str = ","
    decimal: str = "."
    line_ending: str = "\n"
    encoding: str = "utf-8"
    names_separator: bool = False


def style_of(output: Output) -> TextStyle:
    """As close to the source as will open the same way."""
    text = output.origin.source.text
    if text is None:
        return TextStyle(encoding=EXCEL_FRIENDLY_UTF8 if output.origin.source.sheet else "utf-8")
    separator = text.dialect.separator
    decimal = output.decimal
    if separator == NONE:
        separator = ";" if decimal == "," else ","
    elif separator == " ":
        # Between spaces, a blank cell would vanish.
        separator = "\t"
    return TextStyle(separator, decimal, text.line_ending, text.encoding, text.names_separator)


def csv_style(output: Output) -> TextStyle:
    """Pasted cells come with tabs and without a file's name, and have no dialect worth keeping."""
    style, text = style_of(output), output.origin.source.text
    if text and text.dialect.separator in ("\t", NONE) and "." not in output.table.name:
        return replace(style, separator=",", encoding=EXCEL_FRIENDLY_UTF8, names_separator=False)
    return style


def clipboard_style(style: TextStyle) -> TextStyle:
    return replace(style, separator="\t", line_ending="\n", encoding="utf-8", names_separator=False)


def write_text(rows: Iterable[Iterable[Value]], style: TextStyle) -> Written:
    guarded = 0

    def spelled(value: Value) -> str:
        """Anything but harmless text."""
        nonlocal guarded
        if isinstance(value, str):
            guarded += 1
            return GUARD + value
        if isinstance(value, bool):
            return spell(value)
        return "" if value is None else number_label(value).replace(".", style.decimal)

    lines = _Lines(style.line_ending)
    if style.names_separator:
        lines.write(f"sep={style.separator}\r\n")
    csv.writer(lines, delimiter=style.separator).writerows(
        [cell if isinstance(cell, str) and not needs_guard(cell) else spelled(cell) for cell in row]
        for row in rows
    )
    data, findings = _encoded(lines.text.getvalue(), style.encoding)
    if guarded:
        message = (
            f"{counted(guarded, 'cell')} of text got a leading apostrophe, "
            "so that a spreadsheet cannot run it as a formula."
        )
        findings.append(Finding("formula_guard", message, remedy="An xlsx file needs no apostrophes."))
    return Written(data, tuple(findings))


class _Lines:
    """Lets `csv` end rows in CRLF, so that it quotes both kinds of line break, and then swaps the ending."""

    def __init__(self, ending: str) -> None:
        self.text = io.StringIO(newline="")
        self._ending = ending

    def write(self, line: str) -> None:
        self.text.write(line[:-2] + self._ending)


def _encoded(text: str, encoding: str) -> tuple[bytes, list[Finding]]:
    # Excel recognises UTF-16 only by its byte-order mark.
    mark = "\ufeff" if codecs.lookup(encoding).name in ("utf-16-le", "utf-16-be") else ""
    try:
        return (mark + text).encode(encoding), []
    except UnicodeEncodeError:
        message = f"The file was written as UTF-8, because {encoding} lacks some of its characters."
        return text.encode(EXCEL_FRIENDLY_UTF8, "replace"), [Finding("encoding", message)]
