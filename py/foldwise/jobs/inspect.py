"""How a table was read: its columns, every guess with the option that overrules it, and each row's fate."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, TypedDict

import numpy as np

from foldwise.findings import FindingJson
from foldwise.jobs.fields import ExclusionJson, TargetJson
from foldwise.jobs.provenance import TableJson, table_json
from foldwise.table import Column, Table
from foldwise.table.decoding import ENCODINGS
from foldwise.table.earlier import guesses_made
from foldwise.table.model import TableOrigin
from foldwise.table.names import fold
from foldwise.table.options import (
    COLUMN_TYPES,
    DATE_ORDERS,
    DECIMAL_MARKS,
    ESCAPES,
    NO_HEADER,
    QUOTES,
    SEPARATORS,
    SIDES,
    ColumnType,
)
from foldwise.table.source import Role
from foldwise.table.target import Task
from foldwise.table.top_rows import Row

if TYPE_CHECKING:
    from foldwise.jobs.question import Question

FORMAT = 1
MOST_SKIPPED_RUNS = 200
LONGEST_EXCERPT = 80
EXAMPLES = 3

GuessValue = str | bool | int | list[str]


class ColumnJson(TypedDict):
    name: str
    type: ColumnType
    missing: int
    levels: int | None
    unit: str | None
    examples: list[str]


class Guess(TypedDict):
    option: str
    """The field of ReadOptions that overrules it."""
    column: str | None
    value: GuessValue
    given: bool
    ambiguous: bool
    choices: list[str]


class Accounting(TypedDict):
    """header + used + to_predict + skipped = total."""

    total: int
    header: int
    used: int
    to_predict: int
    skipped: int
    reasons: dict[str, int]


class SkippedRows(TypedDict):
    """A run of rows that were skipped for one reason, numbered as a spreadsheet shows them."""

    first_row: int
    last_row: int
    reason: str
    text: str


class _Screened(TypedDict, total=False):
    task: Task
    target: TargetJson
    features: list[str]
    excluded: list[ExclusionJson]


class InspectReport(TableJson, _Screened):
    format: int
    columns: list[ColumnJson]
    findings: list[FindingJson]
    file_format: str
    sheets: list[str]
    options: dict[str, object]
    guesses: list[Guess]
    accounting: Accounting
    skipped: list[SkippedRows]


def describe(table: Table, target: "Question | str | None" = None) -> InspectReport:
    """With a `target`, also the leakage screen's findings, and which rows are to learn from or to predict."""
    origin, question = table.origin, None
    assert origin is not None
    findings = [finding.to_json_with_cells() for finding in table.findings]
    screened: _Screened = {}
    if target is not None:
        # Showing a table should not wait for the screen, the splits and numpy's generators to load.
        from foldwise.jobs.planning import review
        from foldwise.jobs.question import Question

        question = Question(target) if isinstance(target, str) else target
        inputs = review(table, question)
        findings += inputs["findings"]
        screened = {
            "task": inputs["task"],
            "target": inputs["target"],
            "features": inputs["features"],
            "excluded": inputs["excluded"],
        }
    return {
        "format": FORMAT,
        **table_json(table),
        "columns": [_column(column) for column in table.columns],
        "findings": findings,
        **screened,
        "file_format": origin.source.format,
        "sheets": list(origin.source.sheets),
        "options": origin.options.to_json(),
        "guesses": [*_file_guesses(origin), *_switches(table), *_column_guesses(table.columns, origin)],
        "accounting": _accounting(table, origin, question.target if question else None),
        "skipped": list(_skipped(origin)),
    }


def preview(table: Table, start: int, count: int) -> list[list[str]]:
    """Cells as they were understood, for up to `count` data rows from `start`."""
    rows = range(max(start, 0), min(start + count, table.rows))
    return [[column.label(row) for column in table.columns] for row in rows]


def _column(column: Column) -> ColumnJson:
    filled = np.flatnonzero(~column.missing)
    return {
        "name": column.name,
        "type": column.type,
        "missing": len(column.missing) - len(filled),
        "levels": len(column.levels) if column.is_coded else None,
        "unit": column.reading.unit or None,
        "examples": list(dict.fromkeys(map(column.label, filled[:100].tolist())))[:EXAMPLES],
    }


def _guess(
    option: str,
    value: GuessValue,
    is_given: bool,
    choices: Sequence[str] = (),
    column: str | None = None,
    *,
    is_ambiguous: bool = False,
) -> Guess:
    return {
        "option": option,
        "column": column,
        "value": value,
        "given": is_given,
        "ambiguous": is_ambiguous,
        "choices": list(choices),
    }


def _file_guesses(origin: TableOrigin) -> Iterator[Guess]:
    source, layout = origin.source, origin.layout
    guesses: list[tuple[str, GuessValue, Sequence[str]]] = []
    if source.sheet:
        guesses.append(("sheet", source.sheet, source.sheets))
    if text := source.text:
        separators = {mark: name for name, mark in SEPARATORS.items()}
        separator = separators.get(text.dialect.separator, text.dialect.separator)
        guesses += [
            ("encoding", text.encoding, list(dict.fromkeys([text.encoding, *ENCODINGS]))),
            ("separator", separator, list(dict.fromkeys([*SEPARATORS, separator]))),
            ("quote", text.dialect.quote, QUOTES),
            ("escape", text.dialect.escape, ESCAPES),
        ]
    if not source.is_records:
        guesses += [
            ("header_row", NO_HEADER if layout.header_row is None else layout.header_row + 1, ()),
            ("first_row", int(layout.data_rows[0]) + 1, ()),
            ("last_row", int(layout.data_rows[-1]) + 1, ()),
        ]
    for option, value, choices in guesses:
        yield _guess(option, value, getattr(origin.options, option) is not None, choices)


def _switches(table: Table) -> Iterator[Guess]:
    return (
        _guess(option, True, is_given=False) for option, is_used in guesses_made(table).items() if is_used
    )


def _column_guesses(columns: Sequence[Column], origin: TableOrigin) -> Iterator[Guess]:
    options = origin.options
    typed = {fold(name) for name in options.types}
    for column in columns:
        name, reading = column.name, column.reading
        yield _guess("types", column.type, fold(name) in typed, COLUMN_TYPES, name)
        for option, convention, choices in (
            ("decimal", reading.decimal, tuple(DECIMAL_MARKS)),
            ("date_order", reading.date_order, tuple(DATE_ORDERS)),
        ):
            if convention:
                is_given = getattr(options, option) == convention.value
                is_ambiguous = convention.doubtful_cell is not None
                yield _guess(option, convention.value, is_given, choices, name, is_ambiguous=is_ambiguous)
        if reading.tidying and reading.tidying.kind == "signs":
            yield _guess("negative", reading.tidying.detail, options.negative is not None, tuple(SIDES), name)
        if reading.tidying and options.tidy_cells:
            yield _guess("tidy_cells", reading.tidying.describe(), is_given=False, column=name)
        for option, marks in (("missing", reading.missing_marks), ("not_missing", reading.kept_marks)):
            if marks:
                yield _guess(option, list(marks), set(marks) <= set(getattr(options, option)), column=name)


def _accounting(table: Table, origin: TableOrigin, target: str | None) -> Accounting:
    counts = np.bincount(origin.layout.roles, minlength=len(Role)).tolist()
    to_predict = int(table.column(target).missing.sum()) if target else 0
    reasons = {role.reason: counts[role] for role in Role if role > Role.HEADER and counts[role]}
    return {
        "total": sum(counts),
        "header": counts[Role.HEADER],
        "used": table.rows - to_predict,
        "to_predict": to_predict,
        "skipped": sum(reasons.values()),
        "reasons": reasons,
    }


def _skipped(origin: TableOrigin) -> Iterator[SkippedRows]:
    roles = origin.layout.roles
    starts = np.append(0, np.flatnonzero(roles[1:] != roles[:-1]) + 1)
    runs = np.column_stack([starts, np.append(starts[1:], len(roles))])
    for start, end in runs[roles[starts] > Role.HEADER][:MOST_SKIPPED_RUNS].tolist():
        excerpt = " | ".join(Row.of(origin.source.grid, start).cells.values())[:LONGEST_EXCERPT]
        yield {"first_row": start + 1, "last_row": end, "reason": Role(roles[start]).reason, "text": excerpt}
