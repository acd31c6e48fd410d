"""The options for reading a table, declared once for every command that takes one.

@with_reading_options
def command(table: TableArgument, *, reading: ReadOptions) -> None: ...
"""

from typing import Annotated, Any

import typer

from foldwise.desktop.commands.option_sets import Command, options_under, with_option_set
from foldwise.errors import InputError
from foldwise.table import ReadOptions

TableArgument = Annotated[
    str, typer.Argument(metavar="TABLE", help="A CSV, TSV, xlsx, xls or ods file, or - for standard input.")
]


_option = options_under("Reading the table")


def _read_options(
    *,
    sheet: Annotated[str | None, _option("--sheet", "NAME", "The sheet of a workbook.")] = None,
    encoding: Annotated[str | None, _option("--encoding", "NAME", "Such as utf-8, cp1252 or gbk.")] = None,
    separator: Annotated[
        str | None, _option("--separator", "MARK", "comma, semicolon, tab, pipe, none or any one character.")
    ] = None,
    quote: Annotated[str | None, _option("--quote", "MARK", "\", ' or none.")] = None,
    escape: Annotated[
        str | None, _option("--escape", "STYLE", "How a quote inside quotes is written: double or backslash.")
    ] = None,
    header_row: Annotated[
        int | None, _option("--header-row", "ROW", "The row of column names, from 1; 0 if there is none.")
    ] = None,
    first_row: Annotated[int | None, _option("--first-row", "ROW", "The first row of data.")] = None,
    last_row: Annotated[int | None, _option("--last-row", "ROW", "The last row of data.")] = None,
    skip_rows: Annotated[
        list[int] | None, _option("--skip-row", "ROW", "Leave a row out. Repeatable.")
    ] = None,
    types: Annotated[
        list[str] | None,
        _option("--type", "COL=TYPE", "number, category, boolean, date or text. Repeatable."),
    ] = None,
    decimal: Annotated[str | None, _option("--decimal", "MARK", "The decimal mark: . or ,")] = None,
    date_order: Annotated[str | None, _option("--date-order", "ORDER", "dmy, mdy or ymd.")] = None,
    missing: Annotated[
        list[str] | None, _option("--missing", "MARK", "Another mark for a missing value. Repeatable.")
    ] = None,
    not_missing: Annotated[
        list[str] | None,
        _option("--not-missing", "MARK", "Keep a mark such as NA, or a number such as -999. Repeatable."),
    ] = None,
    keep_case: Annotated[bool, _option("--keep-case", None, "Keep Yes and YES as two categories.")] = False,
) -> None:
    """Only its signature is used. Each parameter is named after the field of ReadOptions that it sets."""


def with_reading_options(command: Command) -> Command:
    """Show typer the reading options in place of a command's `reading` parameter, and fill that from them."""
    return with_option_set(command, "reading", _read_options, _reading)


def _reading(given: dict[str, Any]) -> ReadOptions:
    return ReadOptions.from_json({**given, "types": dict(map(_column_and_type, given["types"] or ()))})


def _column_and_type(given: str) -> tuple[str, str]:
    column, equals, column_type = given.rpartition("=")
    if not equals:
        raise InputError(f'--type takes a column and its type, as in --type "zip=category", not "{given}".')
    return column, column_type.strip().lower()
