"""Columns of words: their levels, which spellings are one level, and which marks mean missing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import overload

import numpy as np

from foldwise.aliases import Codes
from foldwise.findings import Finding
from foldwise.table.marks import ALWAYS_MISSING, USUALLY_MISSING, is_boolean, is_category
from foldwise.table.model import Column, Reading
from foldwise.table.names import fold, fold_all, quoted, tidy, tidy_all
from foldwise.table.options import ColumnType, ReadOptions
from foldwise.table.scan import Scan

MOST_LEVELS_OF_ANY_CATEGORY = 20


class PackedLevels(Sequence[str]):
    """The levels of a text column in one string, since there may be as many as there are rows."""

    def __init__(self, levels: list[str]) -> None:
        self._text = "".join(levels)
        self._bounds = np.cumsum([0, *map(len, levels)], dtype=np.int64)

    def __len__(self) -> int:
        return len(self._bounds) - 1

    def __iter__(self) -> Iterator[str]:
        return (self._text[start:end] for start, end in pairwise(self._bounds.tolist()))

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        chosen = range(len(self))[index]
        if isinstance(chosen, range):
            return [self[position] for position in chosen]
        return self._text[self._bounds[chosen] : self._bounds[chosen + 1]]


@dataclass(frozen=True)
class _Marks:
    missing: frozenset[str]
    kept: frozenset[str]
    judged: frozenset[str]
    """Those that could have gone either way."""


def coded_column(
    name: str, scan: Scan, given_type: ColumnType | None, options: ReadOptions
) -> tuple[Column, list[Finding]]:
    is_all_words = len(scan.word_positions) == len(scan.cells)
    spellings = scan.words if is_all_words else tidy_all(scan.cells.strings())
    levels = dict.fromkeys(spellings)
    marks = _find_marks(levels, options)
    for mark in ("", *marks.missing):
        levels.pop(mark, None)
    findings = list(_mark_findings(name, marks))
    reading = Reading(missing_marks=tuple(sorted(marks.missing)), kept_marks=tuple(sorted(marks.kept)))

    filled = len(scan.codes) - scan.count(scan.words_among({"", *marks.missing}))
    is_text = len(levels) > max(MOST_LEVELS_OF_ANY_CATEGORY, filled / 2)
    column_type = given_type or ("text" if is_text else "category")
    merged = {} if column_type == "text" or options.keep_case else _merge_cases(spellings, scan, levels)
    if merged:
        findings.append(_merge_finding(name, merged))
        spellings = [merged.get(spelling, spelling) for spelling in spellings]
    ordered = sorted(levels.keys() - merged.keys() if merged else levels)
    codes = _codes(spellings, ordered).take(scan.codes)
    column = Column(name, column_type, codes=codes, reading=reading)
    if column_type == "text":
        return replace(column, levels=PackedLevels(ordered)), findings
    if given_type is None and len(ordered) <= 2 and is_boolean(fold_all(ordered)):
        column = replace(column, type="boolean")
    return replace(column, levels=tuple(ordered)), findings


def _find_marks(levels: dict[str, None], options: ReadOptions) -> _Marks:
    given, given_as_real = (
        {tidy(mark) for mark in marks} for marks in (options.missing, options.not_missing)
    )
    present = {mark for mark in ALWAYS_MISSING | USUALLY_MISSING | given if mark in levels}
    judged = (present & USUALLY_MISSING) - given - given_as_real
    others = levels.keys() - present - {""} if judged else set()
    kept = (present & given_as_real) | {mark for mark in judged if is_category(mark, others)}
    return _Marks(frozenset(present - kept), frozenset(kept), frozenset(judged))


def _mark_findings(name: str, marks: _Marks) -> Iterator[Finding]:
    for mark in sorted(marks.judged):
        if mark in marks.kept:
            reading, remedy = "a category", f"If it means missing, use --missing={mark}."
        else:
            reading, remedy = "missing", f"If it is a category, use --not-missing={mark}."
        yield Finding("missing_mark", f'"{mark}" in "{name}" was read as {reading}.', name, remedy)


def _merge_cases(spellings: list[str], scan: Scan, levels: dict[str, None]) -> dict[str, str]:
    """The commonest spelling for each of the others that differ from it only in case."""
    if len(set(fold_all(list(levels)))) == len(levels):
        return {}
    uses = dict.fromkeys(levels, 0)
    for spelling, count in zip(spellings, scan.counts.tolist(), strict=True):
        if spelling in uses:
            uses[spelling] += count
    commonest: dict[str, str] = {}
    ranked = sorted(uses, key=lambda spelling: (-uses[spelling], spelling))
    chosen = {spelling: commonest.setdefault(fold(spelling), spelling) for spelling in ranked}
    return {spelling: level for spelling, level in chosen.items() if spelling != level}


def _merge_finding(name: str, merged: dict[str, str]) -> Finding:
    level = next(iter(merged.values()))
    alike = [spelling for spelling, into in merged.items() if into == level]
    more = ", and likewise for other categories" if len(alike) < len(merged) else ""
    message = f'In "{name}", {quoted(alike)} counted as "{level}"{more}.'
    return Finding("merged_spellings", message, name, "If case matters, use --keep-case.")


def _codes(spellings: list[str], levels: list[str]) -> Codes:
    position = dict(zip(levels, range(len(levels)), strict=True))
    return np.array([position.get(spelling, -1) for spelling in spellings], np.int32)
