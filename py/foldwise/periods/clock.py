"""The time of each row, from one column or from several, such as Year and Month."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np

from foldwise.aliases import Floats
from foldwise.errors import InputError
from foldwise.findings import Finding
from foldwise.periods.cells import given_order, joined_texts, texts_of
from foldwise.periods.choice import EXAMPLES, doubt_between, interpretations, units_named
from foldwise.periods.dates import Dates, offsets_of
from foldwise.periods.month_names import NAMED_MONTH
from foldwise.periods.notation import Interpretation, Notation
from foldwise.periods.numbers import Numbers, YearFractions
from foldwise.periods.zones import HOUR, Zone
from foldwise.table import AmbiguousError, Column, Table
from foldwise.table.conventions import Convention
from foldwise.table.labels import SECONDS_PER_DAY
from foldwise.table.matching import read_like
from foldwise.table.names import fold, quoted
from foldwise.wording import mention

AND = " + "
"""Joins the names of several columns into that of their clock, as reports and split files have it."""
_MOST_LABELS = 50_000
_JOINTS = {2: ("¦", " at "), 3: ("-",)}
_OF_MISREAD_LABELS = ("stray_cells", "mixed_column", "codes", "unit_in_cells")


@dataclass(frozen=True, eq=False)
class Clock:
    columns: tuple[str, ...]
    times: Floats
    """NaN where a row has none. A period stands at its start."""
    notation: Notation
    joint: str = ""
    """What joins the cells of several columns for the notation."""
    doubt: AmbiguousError | None = None
    """If the rows are in the same order under two readings that go on differently."""
    reread: Column | None = None
    """Its column, if the reader took the day for the month, or labels for dates."""

    @classmethod
    def as_typed(cls, table: Table, name: str) -> "Clock":
        """Take a column of numbers or dates as the reader did."""
        column = table.column(name)
        column.require_known_date_order()
        if column.is_coded:
            raise _no_order(table, [column])
        if column.type == "number":
            return cls((column.name,), column.values, _numbers(column))
        return _of_dates(table, column, is_local=False)

    @property
    def name(self) -> str:
        return AND.join(self.columns)

    @property
    def dated(self) -> bool:
        return self.notation.dated

    def retyped(self, table: Table) -> Table:
        """Give the table with its column as it is understood here, so that it is written so."""
        if (own := self.reread) is None:
            return table
        return replace(table, columns=tuple(own if each.name == own.name else each for each in table.columns))

    def revised(self, finding: Finding) -> Finding | None:
        """Give what is left of a reader's finding, now that its column is known to hold periods."""
        notation = self.notation
        if finding.column not in self.columns:
            return finding
        if finding.code == "date_order" and isinstance(notation, Dates):
            first = "day" if notation.order == "dmy" else "month"
            message = f'Dates in "{finding.column}" were read {first} first, the only regular way.'
            return Finding(finding.code, message, finding.column)
        return None if (notation.unit or self.joint) and finding.code in _OF_MISREAD_LABELS else finding

    def cells(self, time: float) -> list[str]:
        """Spell a time as each of its columns would."""
        text = self.notation.text(time)
        return text.split(self.joint) if self.joint else [text]

    def label(self, time: float) -> str:
        return " ".join(self.cells(time))

    def times_in(self, other: Table) -> Floats:
        """Read the same columns of another table in the same way."""
        texts, codes = joined_texts(other, [other.column(name) for name in self.columns], self.joint)
        return self.notation.times(texts)[codes]


def time_columns(table: Table, name: str) -> list[Column]:
    is_one = AND not in name or any(fold(column.name) == fold(name) for column in table.columns)
    return list(dict.fromkeys(table.column(each) for each in ([name] if is_one else name.split(AND))))


def read_clock(table: Table, name: str, every: str | None = None, *, forecast: bool = False) -> Clock:
    """Interpret columns as periods. Numbers and dates that the user typed as such stay so.

    Only a `forecast` takes local times, and labels such as "Jan" that several years may share.
    """
    columns = time_columns(table, name)
    column, *others = columns
    if not (others or column.is_coded):
        if not _was_typed(table, column) and (labelled := _of_values(table, column, every, forecast)):
            return labelled
        if column.type == "date":
            is_local = (bool(every) or None) if forecast else False
            ordered = _in_its_regular_order(table, column)
            return replace(
                _of_dates(table, ordered, is_local=is_local), reread=None if ordered is column else ordered
            )
        if forecast and (fractions := YearFractions.fitting(column.values, _numbers(column))):
            return Clock((column.name,), fractions.of_numbers(column.values), fractions)
        return Clock.as_typed(table, column.name)
    for joint in _JOINTS.get(len(columns), ()) if others else ("",):
        for order in sorted(permutations(columns), key=_likelihood):
            if clock := _of_texts(table, order, joint, every, yearless=forecast and not others):
                return clock
    raise _no_order(table, columns)


def _numbers(column: Column) -> Numbers:
    return Numbers(column.reading.decimal.value if column.reading.decimal else ".")


def _was_typed(table: Table, column: Column) -> bool:
    return table.origin is not None and fold(column.name) in map(fold, table.origin.options.types)


def _likelihood(columns: Sequence[Column]) -> list[int]:
    """Longer periods first, whatever order they were named in."""
    units = (units_named(column.name)[:1] for column in columns)
    return [{"year": 0, "quarter": 1, "month": 1, "week": 1}[unit[0]] if unit else 2 for unit in units]


def _of_texts(
    table: Table, columns: Sequence[Column], joint: str, every: str | None, *, yearless: bool = False
) -> Clock | None:
    texts, codes = joined_texts(table, columns, joint)
    name, order = AND.join(column.name for column in columns), given_order(table)
    units = [*units_named(name), *([every] if every else [])]
    found = interpretations(texts, units, order, yearless=yearless) if len(texts) <= _MOST_LABELS else []
    if not found:
        return None
    names, first = tuple(column.name for column in columns), found[0]
    doubt = doubt_between(found, f'"{name}"', next(filter(None, texts)))
    if doubt and first.notation.unit is None:
        raise doubt
    return Clock(names, first.times[codes], first.notation, joint, doubt)


def _of_values(table: Table, column: Column, every: str | None, may_drop: bool) -> Clock | None:
    """Find labels in what was read as numbers, such as 202352, or as months, such as 2011-12."""
    known = np.flatnonzero(~column.missing).astype(np.int64)
    glimpse = texts_of(table, column, known[:1])[0] if len(known) else [""]
    is_short = 4 <= len(glimpse[0]) <= (7 if column.type == "date" else 8)
    may_be_foreign = column.missing.any() and NAMED_MONTH.fullmatch(glimpse[0])
    clock = _of_texts(table, [column], "", every) if is_short or may_be_foreign else None
    if clock is None or (column.type == "date" and clock.notation.unit == "month"):
        return clock
    if column.type == "date":
        return replace(clock, reread=read_like(table, Column(column.name, "category"))[0])
    values, labelled = (np.unique(each[~np.isnan(each)]) for each in (column.values, clock.times))
    strays = len(np.unique(column.values[known][np.isnan(clock.times[known])]))
    if strays > may_drop * (len(labelled) // 25 if np.diff(values).max(initial=1) > 1 else 0):
        return None
    if clock.notation.unit == "year":
        # A horizon counts a number's own unit and a date's steps, which differ for every tenth year.
        return clock if np.diff(values).min(initial=2) == 1 else None
    is_counter = len(glimpse[0]) == 4 and np.diff(values).max(initial=1) == 1
    return None if is_counter else clock


def _in_its_regular_order(table: Table, column: Column) -> Column:
    order = column.reading.date_order
    if order and order.doubtful_cell:
        swapped = Convention("mdy" if order.value == "dmy" else "dmy", is_shown=True)
        with suppress(InputError):
            other, _ = read_like(table, replace(column, reading=replace(column.reading, date_order=swapped)))
            regular = [each for each in (column, other) if Interpretation(Dates(()), each.values).is_regular]
            if len(regular) == 1:
                shown = Convention(order.value, is_shown=True) if regular[0] is column else swapped
                return replace(regular[0], reading=replace(column.reading, date_order=shown))
    column.require_known_date_order()
    return column


def _of_dates(table: Table, column: Column, *, is_local: bool | None) -> Clock:
    """Unless told, times are those on the wall, but for rows that come round the clock."""
    moments, known, order = column.values, np.flatnonzero(~column.missing), column.reading.date_order
    distinct, firsts = np.unique(moments[known], return_index=True)
    examples, _ = texts_of(table, column, known[firsts[-EXAMPLES:]].astype(np.int64))
    notation = Dates(examples or [""], order.value if order else None)
    if is_local is False:
        latest = Zone(float(offsets_of(notation.examples)[-1]))
        return Clock((column.name,), moments, replace(notation, zone=latest))
    if offsets_of(examples).any():
        texts, codes = texts_of(table, column)
        offsets = offsets_of(texts)[codes]
        zone = Zone.of(moments[known], offsets[known])
    elif len(distinct) and (hidden := Zone.behind(distinct)):
        zone, offsets = hidden, hidden.offsets(moments)
    else:
        return Clock((column.name,), moments, notation)
    if is_local is None:
        is_local = len(np.unique((moments + offsets)[known] % SECONDS_PER_DAY // HOUR)) < 24
    return Clock(
        (column.name,), moments + offsets * is_local, replace(notation, zone=zone, is_local=is_local)
    )


def _no_order(table: Table, columns: Sequence[Column]) -> InputError:
    filled = np.logical_and.reduce([~column.missing for column in columns])
    example = " ".join(column.label(int(np.argmax(filled))) for column in columns)
    names, hold = quoted([column.name for column in columns], " and "), "hold" if columns[1:] else "holds"
    years = [
        each.name for each in table.columns if units_named(each.name) == ["year"] and each not in columns
    ]
    fix = (
        f'If "{years[0]}" has their years, add it ({mention("time", years[0])}).'
        if years and not columns[1:]
        else "Choose a column of dates, numbers or periods such as 2024 Q1 as the time."
    )
    return InputError(f'{names} {hold} values such as "{example}", which have no order in time. {fix}')
