"""Tables with a column for each period, turned into a row for each series and period."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.errors import InputError
from foldwise.findings import Finding
from foldwise.jobs.history.model import History, rows_of
from foldwise.periods.cells import given_order, texts_of
from foldwise.periods.choice import doubt_between, interpretations, units_named
from foldwise.periods.clock import AND, Clock, read_clock
from foldwise.periods.dates import dates_in
from foldwise.periods.labels import Labels, as_labels, other_words
from foldwise.periods.month_names import NAMED_MONTH
from foldwise.periods.notation import Interpretation
from foldwise.splits.counting import positions
from foldwise.splits.layout import combined_codes
from foldwise.table import Column, Table, read_rows
from foldwise.table.labels import counted
from foldwise.table.names import fold, quoted, tidy, unique_names
from foldwise.wording import mention

_FEWEST_PERIODS = 3
_STEPS_OF_A_HOLE = 1.5
_WRITTEN_HERE = {"predicted", "low", "high", "unusual"}


@dataclass(frozen=True, eq=False)
class PeriodColumns:
    columns: Sequence[Column]
    found: Sequence[Interpretation]
    """Of their headings. More than one are a doubt."""
    words: tuple[str, ...]
    """What the headings say besides, as "Budget Jan 2024" does."""


def period_columns(table: Table, every: str | None = None) -> list[PeriodColumns]:
    """Find each run of columns that periods head, the longest first. Subtotals among them are not of it."""
    headings = table.origin.layout.headings.values() if table.origin else [c.name for c in table.columns]
    alike: dict[object, list[tuple[Column, str]]] = defaultdict(list)
    for column, heading in zip(table.columns, map(tidy, headings), strict=True):
        is_amounts = column.type == "number" or column.missing.all()
        if is_amounts and (kind := _kind_of(heading)) and _WRITTEN_HERE.isdisjoint(kind[1]):
            alike[kind].append((column, heading))
    order, runs = given_order(table), []
    for members in sorted(
        (each for each in alike.values() if len(each) >= _FEWEST_PERIODS), key=len, reverse=True
    ):
        columns, texts = zip(*members, strict=True)
        if found := interpretations(texts, [every] if every else [], order, yearless=True):
            runs.append(PeriodColumns(columns, found, other_words(texts[0])))
    return runs


def lengthened(table: Table, name: str, group: Sequence[str], every: str | None) -> History | None:
    """Give None for a table that is not wide. `name` is for its values, and chooses among several runs."""
    if not (runs := period_columns(table, every)):
        return None
    run = _chosen(runs, name)
    if doubt := doubt_between(run.found, "the header", run.columns[0].name):
        raise doubt
    notation, times = run.found[0].notation, run.found[0].times
    values = np.stack([np.full(table.rows, np.nan) if c.is_coded else c.values for c in run.columns], axis=1)
    years = [each for each in table.columns if units_named(each.name) == ["year"] and each not in run.columns]
    if isinstance(notation, Labels) and not notation.has_year and years:
        return _by_year_and_part(table, run, years[0], values, name, group)
    values, findings = _without_placeholders(values, times)
    rows, places = (each.astype(np.int64) for each in np.nonzero(~np.isnan(values) & ~np.isnan(times)))
    if not len(rows):
        raise InputError(f"The periods of {table.name} are all blank, so there is nothing to learn from.")
    labels = _labels(table, runs, group)
    name, time, row = unique_names([*(each.name for each in labels), name, "period", "row"])[-3:]
    keys = [table.column(key) for key in group] or _naming(labels, table.rows)
    if not (keys and (group or combined_codes(keys).max() + 1 == table.rows)) and table.rows > 1:
        keys = [Column(row, "number", np.array([float(table.row_number(at)) for at in range(table.rows)]))]
    long = rows_of(replace(table, columns=tuple(dict.fromkeys([*labels, *keys]))), rows)
    added = (
        Column(time, "date" if notation.dated else "number", times[places]),
        Column(
            name,
            "number",
            values[rows, places],
            reading=next(c for c in run.columns if not c.is_coded).reading,
        ),
    )
    return History(
        replace(long, columns=(*long.columns, *added)),
        table,
        name,
        Clock((time,), times[places], notation),
        tuple(key.name for key in keys),
        rows,
        last_column=run.columns[int(places[times[places].argmax()])].name,
        findings=(*_unread_headings(table, run, runs), *findings),
    )


def _kind_of(heading: str) -> tuple[object, tuple[str, ...]] | None:
    """What a heading shares with the other periods of its run, and not with a quarter's or a year's total."""
    words = other_words(heading)
    if dates_in(heading) or NAMED_MONTH.fullmatch(heading) or heading.replace(".", "").isdigit():
        return "year" if len(heading) == 4 else "digits", words
    found = as_labels([heading], yearless=True)
    is_bare = not re.search(r"[^\W\d_]", heading)
    return (is_bare or found[0].notation.unit, words) if found else None


def _chosen(runs: Sequence[PeriodColumns], name: str) -> PeriodColumns:
    named = [run for run in runs if run.words and set(run.words) <= set(other_words(name))]
    rivals = [run for run in runs if run.found[0].notation.unit == runs[0].found[0].notation.unit]
    if not named and rivals[1:]:
        examples = quoted([run.columns[0].name for run in rivals], " and ")
        ways = " or ".join(mention("target", " ".join(run.words)) for run in rivals if run.words)
        fix = f"Choose one with {ways}." if ways else "Spell them all alike."
        raise InputError(f"The header has several runs of periods, starting with {examples}. {fix}")
    return (named or runs)[0]


def _labels(table: Table, runs: Sequence[PeriodColumns], group: Sequence[str]) -> list[Column]:
    """Other amounts, such as a total or an average, could give the periods away."""
    periods, named = {column for run in runs for column in run.columns}, set(map(fold, group))
    first = min(map(table.columns.index, periods))
    return [
        column
        for at, column in enumerate(table.columns)
        if column not in periods
        and (fold(column.name) in named or (column.is_coded and not column.missing.all()) or at == 0 < first)
    ]


def _naming(labels: Sequence[Column], rows: int) -> list[Column]:
    """The first column that tells the rows apart, or else the first few."""
    tried = [*([each] for each in labels), *(list(labels[:count]) for count in range(2, len(labels) + 1))]
    return next((keys for keys in tried if combined_codes(keys).max() + 1 == rows), [])


def _unread_headings(table: Table, run: PeriodColumns, runs: Sequence[PeriodColumns]) -> list[Finding]:
    """Name the amounts that stand where a period is missing, as those under a misspelt month do."""
    found, places = run.found[0], {column: at for at, column in enumerate(table.columns)}
    dated = ~np.isnan(found.times)
    read = [places[column] for column, is_dated in zip(run.columns, dated, strict=True) if is_dated]
    steps = np.abs(np.diff(found.times[dated]))
    alike = (each for each in runs if each is not run and each.found[0].notation.unit == found.notation.unit)
    measures = {column for each in alike for column in each.columns}
    holes = steps > _STEPS_OF_A_HOLE * np.median(steps)
    names = [
        column.name
        for (before, after), is_hole in zip(pairwise(read), holes, strict=True)
        for column in table.columns[before + 1 : after]
        if is_hole and column.type != "date" and not column.missing.all() and column not in measures
    ]
    if not names:
        return []
    message = (
        f"Where periods are missing, {counted(len(names), 'column')} could not be read as "
        f"{'periods' if names[1:] else 'one'}, and went unused: {quoted(names)}."
    )
    remedy = "Spell such a heading as the others are, and put only numbers under it."
    return [Finding("unread_period", message, names[0], remedy)]


def _without_placeholders(values: Floats, times: Floats) -> tuple[Floats, tuple[Finding, ...]]:
    """Formulas show 0 for periods that are still to come."""
    is_used = (np.nan_to_num(values) != 0).any(axis=0)
    is_ahead = ~is_used & (times > np.nanmax(times[is_used], initial=-np.inf))
    zeros: Ints = positions(is_ahead & ~np.isnan(values).all(axis=0))
    if len(zeros) < 2 or not is_used.any() or not is_used[times <= np.nanmax(times[is_used])].all():
        return values, ()
    message = f"The last {counted(len(zeros), 'period')} hold only zeros, and are taken as still to come."
    return np.where(is_ahead, np.nan, values), (Finding("future_zeros", message),)


def _by_year_and_part(
    table: Table, run: PeriodColumns, year: Column, values: Floats, name: str, group: Sequence[str]
) -> History:
    """With a row for each year, the next periods have no row, so this comes back with a row for each."""
    labels = [each for each in _labels(table, [run], group) if each is not year]
    cells = [
        [texts[code] for code in codes] for texts, codes in (texts_of(table, c) for c in (*labels, year))
    ]
    names = unique_names([*(each.name for each in (*labels, year)), "period", name])
    rows = [
        [*(each[row] for each in cells), run.columns[at].name, float(values[row, at])]
        for row, at in np.argwhere(~np.isnan(values)).tolist()
    ]
    long = read_rows(names, rows, table.name)
    clock = read_clock(long, AND.join(names[-3:-1]), run.found[0].notation.unit)
    return History(long, long, names[-1], clock, tuple(long.column(key).name for key in group))
