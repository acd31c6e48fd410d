"""What a user may say to overrule the reader's guesses. Anything left unset is guessed."""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Literal, Self, get_args

from foldwise.aliases import Json
from foldwise.errors import InputError
from foldwise.table.names import quoted

ColumnType = Literal["number", "category", "boolean", "date", "text"]

COLUMN_TYPES: tuple[ColumnType, ...] = get_args(ColumnType)
DATE_ORDERS = ("dmy", "mdy", "ymd")
DECIMAL_MARKS = (".", ",")
NONE = "none"
QUOTES = ('"', "'", NONE)
ESCAPES = ("double", "backslash")
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "space": " ", NONE: NONE}
NO_HEADER = 0

_ACTIVE_IN_QUOTES = re.compile(r'[$`"\\!]')


class AmbiguousError(InputError):
    """The file can be read in several ways, and setting `option` of ReadOptions settles which."""

    def __init__(self, message: str, option: str = "", choices: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.option = option
        self.choices = tuple(choices)

    def to_json(self) -> Json:
        return {"message": str(self), "option": self.option, "choices": list(self.choices)}


@dataclass(frozen=True)
class ReadOptions:
    """Rows are numbered from 1, as a spreadsheet shows them."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    """One character, or a key of SEPARATORS."""
    quote: str | None = None
    escape: str | None = None
    header_row: int | None = None
    """NO_HEADER for a table without one."""
    first_row: int | None = None
    last_row: int | None = None
    skip_rows: tuple[int, ...] = ()
    types: Mapping[str, ColumnType] = field(default_factory=dict, hash=False)
    decimal: str | None = None
    date_order: str | None = None
    missing: tuple[str, ...] = ()
    """Marks for a missing value, besides the usual ones."""
    not_missing: tuple[str, ...] = ()
    """Usual marks that are real categories here."""
    keep_case: bool = False
    """Whether categories that differ only in case stay apart."""

    def __post_init__(self) -> None:
        for option, unset in (("types", {}), ("keep_case", False)):
            if getattr(self, option) is None:
                object.__setattr__(self, option, unset)
        for option, kind in (("sheet", str), ("encoding", str), ("separator", str), ("keep_case", bool)):
            _require_type(option, getattr(self, option), kind)
        for option, item_kind in (("skip_rows", int), ("missing", str), ("not_missing", str)):
            object.__setattr__(self, option, _as_tuple(option, getattr(self, option), item_kind))
        _require_type("types", self.types, Mapping)
        for column_type in self.types.values():
            _require_choice("type", column_type, COLUMN_TYPES)
        _require_choice("quote", self.quote, QUOTES)
        _require_choice("escape", self.escape, ESCAPES)
        _require_choice("decimal", self.decimal, DECIMAL_MARKS)
        _require_choice("date_order", self.date_order, DATE_ORDERS)
        _require_row("header_row", self.header_row, lowest=NO_HEADER)
        _require_row("first_row", self.first_row, lowest=(self.header_row or 0) + 1)
        _require_row("last_row", self.last_row, lowest=self.first_row or (self.header_row or 0) + 1)
        for row in self.skip_rows:
            _require_row("skip_row", row, lowest=1)
        if self.separator is not None:
            object.__setattr__(self, "separator", _as_separator(self.separator))
        if self.encoding is not None:
            _require_encoding(self.encoding)

    @classmethod
    def from_json(cls, options: Json) -> Self:
        known = [option.name for option in fields(cls)]
        if unknown := [name for name in options if name not in known]:
            raise InputError(f"{quoted(unknown)} is not a reading option. They are {', '.join(known)}.")
        return cls(**{name: value for name, value in options.items() if value is not None})

    def to_json(self) -> Json:
        """Only the options that are set."""
        unset = ReadOptions()
        given = {name: value for name, value in vars(self).items() if value != getattr(unset, name)}
        return {name: list(value) if isinstance(value, tuple) else value for name, value in given.items()}


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def type_option(column: str, column_type: str) -> str:
    """As it can be pasted. Double quotes suit every shell, unless the name has signs that act in them."""
    word = f"{column}={column_type}"
    return f"--type {shlex.quote(word)}" if _ACTIVE_IN_QUOTES.search(word) else f'--type "{word}"'


def _require_type(option: str, value: object, kind: type, *, may_be_unset: bool = True) -> None:
    if not (isinstance(value, kind) or (value is None and may_be_unset)):
        raise InputError(f"{flag(option)} takes a value of type {kind.__name__}, not {value!r}.")


def _as_tuple(option: str, values: object, kind: type) -> tuple[object, ...]:
    if values is None:
        return ()
    items = tuple(values) if isinstance(values, list | tuple) else (values,)
    for item in items:
        _require_type(option, item, kind, may_be_unset=False)
    return items


def _require_choice(option: str, value: object, choices: Sequence[str]) -> None:
    if value is not None and value not in choices:
        raise InputError(f'{flag(option)} cannot be "{value}". Use one of {quoted(choices)}.')


def _require_row(option: str, row: int | None, lowest: int) -> None:
    _require_type(option, row, int)
    if row is not None and row < lowest:
        raise InputError(f"{flag(option)} must be at least {lowest}, not {row}.")


def _as_separator(given: str) -> str:
    separator = "\t" if given == r"\t" else SEPARATORS.get(given.lower(), given)
    is_usable = len(separator) == 1 and separator.isascii() and separator not in "\"'\r\n"
    if separator != NONE and not is_usable:
        raise InputError(
            f'--separator cannot be "{given}". Use one ASCII character, or one of {", ".join(SEPARATORS)}.'
        )
    return separator


def _require_encoding(encoding: str) -> None:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(
            f'"{encoding}" is not a text encoding. Try utf-8, utf-16, cp1252, cp1251, gbk or shift_jis.'
        ) from None


NO_OPTIONS = ReadOptions()
