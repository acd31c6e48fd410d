"""What a user may say to overrule the reader's guesses. Anything left unset is guessed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Annotated, Any, Literal, get_args

from foldwise.errors import InputError
from foldwise.options import Count, Option, Options, Texts, Values, Whole
from foldwise.wording import mention

ColumnType = Literal["number", "category", "boolean", "date", "text"]

COLUMN_TYPES: tuple[ColumnType, ...] = get_args(ColumnType)
_TYPE_LABELS = {name: "yes or no" if name == "boolean" else name for name in COLUMN_TYPES}
DATE_ORDERS = {"dmy": "Day first", "mdy": "Month first", "ymd": "Year first"}
DECIMAL_MARKS = {".": "Point", ",": "Comma"}
NONE = "none"
QUOTES = ('"', "'", NONE)
ESCAPES = ("double", "backslash")
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "space": " ", NONE: NONE}
NO_HEADER = 0
SIDES = {"dr": "Debits (DR)", "cr": "Credits (CR)"}

_reading = partial(Option, topic="Reading the table")
_guessed = partial(_reading, hint="guessed")


class AmbiguousError(InputError):
    """The file can be read in several ways, and setting `option` settles which."""

    def __init__(self, message: str, option: str = "", choices: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.option = option
        self.choices = tuple(choices)

    def to_json(self) -> dict[str, object]:
        return {"message": self.message, "option": self.option, "choices": list(self.choices)}


def _as_separator(given: Any) -> str:
    separator = "\t" if given == r"\t" else SEPARATORS.get(str(given).lower(), given)
    is_usable = isinstance(separator, str) and len(separator) == 1 and separator.isascii()
    if separator != NONE and not (is_usable and separator not in "\"'\r\n"):
        raise InputError(
            f'{mention("separator")} cannot be "{given}". Use one ASCII character, '
            f"or one of {', '.join(SEPARATORS)}."
        )
    return separator


def _as_encoding(given: Any) -> object:
    try:
        "a".encode(given)
    except (LookupError, TypeError, ValueError):
        raise InputError(
            f'"{given}" is not a text encoding. Try utf-8, utf-16, cp1252, cp1251, gbk or shift_jis.'
        ) from None
    return given


def _as_types(given: Any) -> object:
    """Parse pairs that are written as "zip=category"."""
    if isinstance(given, dict):
        return given
    types = {}
    for pair in given if isinstance(given, tuple) else [given]:
        column, equals, column_type = str(pair).rpartition("=")
        if not equals:
            example = mention("types", {"zip": "category"})
            raise InputError(
                f'{mention("types")} takes a column and its type, as in {example}, not "{pair}".'
            )
        types[column] = column_type.strip().lower()
    return types


@dataclass(frozen=True)
class ReadOptions(Options):
    """How to read a table. Rows are numbered from 1, as a spreadsheet shows them."""

    sheet: Annotated[str | None, _guessed("The sheet of a workbook.", "NAME", label="Sheet")] = None
    encoding: Annotated[
        str | None, _guessed("Such as utf-8, cp1252 or gbk.", "NAME", label="Encoding", parse=_as_encoding)
    ] = None
    separator: Annotated[
        str | None,
        _guessed(
            f"{', '.join(SEPARATORS)}, or any one character.", "MARK", label="Separator", parse=_as_separator
        ),
    ] = None
    quote: Annotated[
        str | None, _guessed("The mark around a cell.", "MARK", label="Quote mark", choices=QUOTES)
    ] = None
    escape: Annotated[
        str | None,
        _guessed("How a quote inside quotes is written.", label="Quotes inside quotes", choices=ESCAPES),
    ] = None
    header_row: Annotated[
        Whole | None, _guessed(f"The row of column names; {NO_HEADER} for none.", "ROW", label="Header row")
    ] = None
    first_row: Annotated[Count | None, _guessed("The first row of data.", "ROW", label="First data row")] = (
        None
    )
    last_row: Annotated[Count | None, _guessed("The last row of data.", "ROW", label="Last data row")] = None
    skip_rows: Annotated[
        tuple[Count, ...], _reading("Leave a row out.", "ROW", label="Rows to skip", hint="such as 7, 12")
    ] = ()
    types: Annotated[
        dict[str, ColumnType],
        _reading("A column's type.", "COL=TYPE", label="Its type", choices=_TYPE_LABELS, parse=_as_types),
    ] = field(default_factory=dict, hash=False)
    decimal: Annotated[
        str | None, _guessed("The decimal mark.", "MARK", label="Decimal mark", choices=DECIMAL_MARKS)
    ] = None
    date_order: Annotated[
        str | None, _guessed("Of day, month and year.", label="Date order", choices=DATE_ORDERS)
    ] = None
    missing: Annotated[
        Texts,
        _reading("Another mark for a missing value.", "MARK", label="Also missing", hint="such as -999, tbd"),
    ] = ()
    not_missing: Annotated[
        Texts,
        _reading(
            "Keep a mark such as NA, or a number such as -999.",
            "MARK",
            label="Not missing",
            hint="such as NA",
        ),
    ] = ()
    keep_case: Annotated[
        bool, _reading("Keep Yes and YES as two categories.", label="Keep Yes and YES as two categories")
    ] = False
    negative: Annotated[
        str | None,
        _guessed("Which of CR and DR is negative.", label="Negative", choices=SIDES),
    ] = None
    skip_subtotals: Annotated[
        bool, _reading("Leave out rows that add up others.", label="Leave out subtotals")
    ] = True
    skip_unticked: Annotated[
        bool,
        _reading(
            "Leave out rows of unticked checkboxes.",
            label="Leave out rows of nothing but unticked checkboxes",
        ),
    ] = True
    fill_merged: Annotated[
        bool,
        _reading(
            "Repeat a merged cell wherever it reaches.", label="Repeat a merged cell wherever it reaches"
        ),
    ] = True
    tidy_cells: Annotated[
        bool,
        _reading(
            "Understand units, CR and DR, time zones and lists of choices.",
            label="Understand units, CR and DR, time zones and lists of choices",
        ),
    ] = True

    def check(self) -> None:
        below_header = (self.header_row or 0) + 1
        for name, lowest in (("first_row", below_header), ("last_row", self.first_row or below_header)):
            if (row := getattr(self, name)) is not None and row < lowest:
                raise InputError(f"{mention(name)} must be at least {lowest}, not {row}.")

    def to_json(self) -> Values:
        """Only the options that are set."""
        return self.changed()


NO_OPTIONS = ReadOptions()
