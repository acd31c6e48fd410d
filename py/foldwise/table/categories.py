"""Columns of words: their levels, which spellings are one level, and which marks mean missing."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import overload

import numpy as np

from foldwise.aliases import Ints, Mask
from foldwise.findings import Action, Finding
from foldwise.table.cells import Cells, Positions
from foldwise.table.marks import ALWAYS_MISSING, NOT_YET_KNOWN, USUALLY_MISSING, is_boolean, is_category
from foldwise.table.model import Column, Reading
from foldwise.table.names import fold_all, quoted, tidy, tidy_all
from foldwise.table.options import ColumnType, ReadOptions
from foldwise.table.scan import Scan
from foldwise.table.source import GridLayout
from foldwise.wording import mention

MOST_LEVELS_OF_ANY_CATEGORY = 20

# What a word processor or a phone makes of quotes and hyphens.
_AS_TYPED = str.maketrans("‘’“”–—", "''\"\"--")


class PackedLevels(Sequence[str]):
    """The levels of a text column in one buffer, since there may be as many as there are rows."""

    def __init__(self, cells: Cells) -> None:
        self._cells = cells

    def __len__(self) -> int:
        return len(self._cells)

    def __iter__(self) -> Iterator[str]:
        return iter(self._cells.strings())

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return self._cells.take(index).strings()
        start = self._cells.starts[index]
        return self._cells.text[start : start + self._cells.lengths[index]].decode()


@dataclass(frozen=True)
class _Marks:
    missing: frozenset[str]
    kept: frozenset[str]
    judged: frozenset[str]
    """Those that could have gone either way."""


def coded_column(
    name: str, scan: Scan, given_type: ColumnType | None, options: ReadOptions, layout: GridLayout
) -> tuple[Column, list[Finding]]:
    spellings, codes = _tidy_spellings(scan)
    uses = np.bincount(codes, scan.counts).astype(np.int64)
    marks = _find_marks(spellings, options)
    findings = list(_mark_findings(name, marks))

    def first_row_with(spelling: str) -> str:
        return layout.listed(np.flatnonzero(codes.take(scan.codes) == spellings.index(spelling))[:1])

    # Each spelling becomes a level, another spelling of a level, or missing.
    becomes = np.arange(len(spellings))
    becomes[[spellings.index(mark) for mark in marks.missing]] = -1
    is_filled = becomes >= 0
    is_text = np.count_nonzero(is_filled) > max(MOST_LEVELS_OF_ANY_CATEGORY, uses[is_filled].sum() / 2)
    column_type = given_type or ("text" if is_text else "category")
    merged = {} if column_type == "text" or options.keep_case else _merge_cases(spellings, uses, is_filled)
    if merged:
        becomes[list(merged)] = list(merged.values())
        respelled = {spellings[at]: spellings[into] for at, into in merged.items()}
        findings.append(_merge_finding(name, respelled, first_row_with))

    kept = np.flatnonzero(becomes == np.arange(len(spellings)))
    packed = Cells.of_lines(spellings)
    kept = kept[packed.take(kept).sorted_order()]
    # The spare last place is where -1, for missing, lands.
    level_of = np.full(len(spellings) + 1, -1, np.int32)
    level_of[kept] = np.arange(len(kept))
    levels = PackedLevels(packed.take(kept))
    if given_type is None and len(levels) <= 2 and is_boolean(fold_all(list(levels))):
        column_type = "boolean"
    if column_type == "category":
        findings += _near_repeats(name, list(levels), first_row_with)
        findings += _placeholders(name, list(levels), options)
    column = Column(
        name,
        column_type,
        codes=level_of[becomes].take(codes).take(scan.codes),
        levels=levels if column_type == "text" else tuple(levels),
        reading=Reading(
            missing_marks=tuple(sorted(marks.missing - {""})), kept_marks=tuple(sorted(marks.kept))
        ),
    )
    return column, findings


def _tidy_spellings(scan: Scan) -> tuple[list[str], Positions]:
    """The different spellings once they are tidy, and the position among them of each scanned cell."""
    written = scan.written_words if len(scan.word_positions) == len(scan.cells) else scan.cells.strings()
    spellings = scan.words if written is scan.written_words else tidy_all(written)
    if spellings == written and scan.cells.native is None:
        return spellings, np.arange(len(spellings))
    different, codes = Cells.of_lines(spellings).distinct()
    return different.strings(), codes


def _find_marks(spellings: list[str], options: ReadOptions) -> _Marks:
    given, given_as_real = (
        {tidy(mark) for mark in marks} for marks in (options.missing, options.not_missing)
    )
    if placeholders := NOT_YET_KNOWN.intersection(map(str.lower, given)):
        given |= {spelling for spelling in spellings if spelling.lower() in placeholders}
    present = (ALWAYS_MISSING | USUALLY_MISSING | given | {""}).intersection(spellings)
    judged = (present & USUALLY_MISSING) - given - given_as_real
    others = set(spellings) - present if judged else set()
    kept = (present & (given_as_real - {""})) | {mark for mark in judged if is_category(mark, others)}
    return _Marks(present - kept, kept, judged)


def _mark_findings(name: str, marks: _Marks) -> Iterator[Finding]:
    for mark in sorted(marks.judged):
        if mark in marks.kept:
            reading, remedy = "a category", f"If it means missing, use {mention('missing', [mark])}."
            action = Action("Read it as missing", "missing", mark)
        else:
            reading, remedy = "missing", f"If it is a category, use {mention('not_missing', [mark])}."
            action = Action("Read it as a category", "not_missing", mark)
        yield Finding(
            "missing_mark", f'"{mark}" in "{name}" was read as {reading}.', name, remedy, actions=(action,)
        )


def _placeholders(name: str, levels: list[str], options: ReadOptions) -> Iterator[Finding]:
    for mark in (level for level in levels if level.lower() in NOT_YET_KNOWN):
        if mark not in options.not_missing:
            remedy = f"If it stands for what is not known yet, use {mention('missing', [mark])}."
            action = Action("Read it as missing", "missing", mark)
            message = f'"{mark}" in "{name}" was read as a category.'
            yield Finding("missing_mark", message, name, remedy, actions=(action,))


def _merge_cases(spellings: list[str], uses: Ints, is_filled: Mask) -> dict[int, int]:
    """For each spelling that differs from a commoner one only in case, the position of that one."""
    folded = fold_all(spellings)
    commonest: dict[str, int] = {}
    ranked = np.argsort(-uses, kind="stable")
    chosen = {at: commonest.setdefault(folded[at], at) for at in ranked[is_filled[ranked]].tolist()}
    return {at: into for at, into in chosen.items() if at != into}


def _near_repeats(name: str, levels: list[str], row_of: Callable[[str], str]) -> Iterator[Finding]:
    """Categories that differ only in punctuation are kept apart, since "No." may not mean "No"."""
    first_like: dict[str, str] = {}
    for level in levels:
        if (first := first_like.setdefault(level.rstrip(".,;").translate(_AS_TYPED), level)) != level:
            message = (
                f'In "{name}", {row_of(first)} and {row_of(level)} differ only in punctuation, '
                "and count as two categories."
            )
            quoting = f'"{name}" has both "{first}" and "{level}", which count as two categories.'
            remedy = "If they are one, spell them alike."
            yield Finding("similar_spellings", message, name, remedy, quoting=quoting)
            return


def _merge_finding(name: str, merged: dict[str, str], row_of: Callable[[str], str]) -> Finding:
    level = next(iter(merged.values()))
    alike = [spelling for spelling, into in merged.items() if into == level]
    more = ", and likewise for other categories" if len(alike) < len(merged) else ""
    message = (
        f'In "{name}", {row_of(alike[0])} and {row_of(level)} differ only in case, '
        f"and counted as one category{more}."
    )
    quoting = f'In "{name}", {quoted(alike)} counted as "{level}"{more}.'
    remedy, action = (
        f"If case matters, use {mention('keep_case', True)}.",
        Action("Keep them apart", "keep_case", True),
    )
    return Finding("merged_spellings", message, name, remedy, actions=(action,), quoting=quoting)
