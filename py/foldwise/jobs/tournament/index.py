"""A tournament's index: the tables, and what to ask of each."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Protocol, runtime_checkable

from foldwise.errors import InputError
from foldwise.jobs.question import Question
from foldwise.options import declared
from foldwise.table import ReadOptions
from foldwise.table.names import fold

_ASKED = list(declared(Question))
_KNOWN = ["name", "file", "splits", "reading", *_ASKED]
_CREDITS = {"origin": "origin", "licence": "licence", "license": "licence"}
# An index may describe its tables with these. They ask for nothing, so ignoring them needs no warning.
_DESCRIPTIVE = (
    *("notes", "source", "rows", "columns", "classes"),
    *("missing_target", "duplicate_rows", "tabarena"),
)
_DATE_ORDERS = {"%d": "dmy", "%m": "mdy"}
_EXAMPLE = '[{"file": "sales.csv", "target": "churned"}]'
_LONGEST_STEM = 60


@runtime_checkable
class _Frame(Protocol):
    @property
    def columns(self) -> object: ...


@dataclass(frozen=True)
class IndexEntry:
    name: str
    file: str | _Frame
    """A path, or in the Python API a frame."""
    question: Question
    reading: ReadOptions
    splits: str | None
    credit: dict[str, str]
    ignored: tuple[str, ...]
    """The fields that mean nothing here."""

    @property
    def names(self) -> list[str]:
        """Of the sheet and the columns that it asks for."""
        asked, reading = self.question, self.reading
        named = [
            asked.target,
            *([asked.time] if isinstance(asked.time, str) else asked.time or ()),
            *asked.group,
            *asked.exclude,
            *asked.keep,
            *reading.types,
        ]
        return [name for name in (reading.sheet, *named) if name]

    @property
    def stem(self) -> str:
        """The name as any system allows it for a file."""
        return re.sub(r'[<>:"/\\|?*\x00-\x1f]|^\.', "_", self.name)[:_LONGEST_STEM]


def parse_index(text: bytes, source: str) -> list[IndexEntry]:
    try:
        return read_entries(json.loads(text), source)
    except json.JSONDecodeError as error:
        fault = f"{error.msg} (line {error.lineno}, column {error.colno})"
    except UnicodeDecodeError:
        fault = "it is not UTF-8 text"
    raise InputError(f"{source} is not JSON: {fault}. An index is a list of tables, such as {_EXAMPLE}.")


def read_entries(listed: object, source: str) -> list[IndexEntry]:
    if not isinstance(listed, Sequence) or isinstance(listed, str) or not listed:
        raise InputError(f"{source} must be a list of one table or more, such as {_EXAMPLE}.")
    entries: dict[str, IndexEntry] = {}
    for number, given in enumerate(listed, 1):
        try:
            entry = _entry(given)
            if (taken := entries.setdefault(fold(entry.stem), entry)) is not entry:
                raise InputError(f'An earlier table is called "{taken.name}". Give each a "name" of its own.')
        except InputError as error:
            raise InputError(f"{source}, table {number}: {error.message}") from None
    return list(entries.values())


def _entry(given: object) -> IndexEntry:
    if not isinstance(given, Mapping):
        raise InputError(f"It must be an object, as in {_EXAMPLE}, not {given!r}.")
    _refuse_slips(given)
    name, file, splits = given.get("name"), _as_text(given.get("file")), _as_text(given.get("splits"))
    if not isinstance(file, str | _Frame) or (isinstance(file, str) and not file):
        raise InputError('It needs a "file": the path of the table, from the folder of the index.')
    if given.get("target") is None:
        raise InputError('It needs a "target": the column to predict.')
    if name is None and isinstance(file, str):
        name = re.split(r"[/\\]", file)[-1].rsplit(".", 1)[0]
    if not isinstance(name, str) or not name.strip():
        raise InputError(f'It needs a "name" that is text, not {name!r}.')
    if not isinstance(splits, str | None):
        raise InputError('"splits" must be the path of a split file.')
    question = Question.from_json({option: given[option] for option in _ASKED if option in given})
    if question.is_open and splits is None and given.get("regime") is None:
        # Entrants are compared on the splits that the index states, whatever another test would show.
        question = replace(question, regime="iid")
    credit = {key: given[field] for field, key in _CREDITS.items() if isinstance(given.get(field), str)}
    expected = *_KNOWN, *_CREDITS, *_DESCRIPTIVE, "time_format"
    counts_groups = isinstance(given.get("groups"), int)
    ignored = tuple(
        str(field) for field in given if field not in expected and not (field == "groups" and counts_groups)
    )
    return IndexEntry(name.strip(), file, question, _reading(given), splits, credit, ignored)


def _as_text(path: object) -> object:
    return path.__fspath__() if hasattr(path, "__fspath__") else path


def _refuse_slips(given: Mapping[str, object]) -> None:
    """Other fields are the user's notes, but a misspelt "exclude" would let a leak in unseen."""
    lacking = [name for name in _KNOWN if name not in given]
    for name in given:
        if name not in _KNOWN and (near := get_close_matches(fold(str(name)), lacking, n=1, cutoff=0.8)):
            raise InputError(f'Did you mean "{near[0]}" by "{name}"? If it is only a note, rename it.')


def _reading(given: Mapping[str, object]) -> ReadOptions:
    options = given.get("reading") or {}
    if isinstance(options, ReadOptions):
        return options
    if not isinstance(options, Mapping):
        raise InputError(f'"reading" must be an object, such as {{"sheet": "2024"}}, not {options!r}.')
    date_order = _DATE_ORDERS.get(str(given.get("time_format"))[:2])
    return ReadOptions.from_json({"date_order": date_order, **options})
