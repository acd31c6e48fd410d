"""Finding what tells apart rows with the same time: the rest of the time, or the key of their series."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

import numpy as np

from foldwise.aliases import Ints
from foldwise.errors import InputError
from foldwise.findings import Action, Finding
from foldwise.jobs.history.model import History
from foldwise.periods.choice import units_named
from foldwise.periods.clock import AND, Clock, read_clock, time_columns
from foldwise.screening.hints import (
    suggests_amount,
    suggests_birth,
    suggests_code,
    suggests_identifier,
    suggests_origin,
    suggests_time,
    words,
)
from foldwise.splits.counting import number_by_combination, number_by_value, tally
from foldwise.splits.layout import combined_codes
from foldwise.table import Column, Table
from foldwise.table.labels import counted
from foldwise.table.names import quoted
from foldwise.wording import mention

_MOST_TRIED, _MOST_IN_A_KEY = 12, 3
_SLIPS = 0.01
"""The share of rows that may still repeat a period under the right key."""
_FEWEST_PERIODS = 3
_LONGEST_CYCLE = 54


def whole_clock(table: Table, time: str, every: str | None, taken: Sequence[str]) -> Clock:
    """Read the time of a forecast."""
    return paired_clock(table, time, every, taken) or read_clock(table, time, every, forecast=True)


def paired_clock(table: Table, time: str, every: str | None, taken: Sequence[str]) -> Clock | None:
    """Read the time together with a column that completes it, as Year does Month."""
    column, *others = time_columns(table, time)
    partners = [] if others else [each for each in table.columns if each.name not in (*taken, column.name)]
    pairs = [(year, column) for year in partners if holds_years(year) and _goes_round(column)]
    pairs += [(column, part) for part in partners if holds_years(column) and _goes_round(part)]
    for year, part in sorted(pairs, key=lambda pair: -len(np.unique(pair[1].stored))):
        with suppress(InputError):
            return read_clock(table, year.name + AND + part.name, every)
    return None


def with_its_key(history: History, excluded: Sequence[str]) -> History:
    """Add the fewest columns that leave each series one row in a period."""
    if np.count_nonzero(history.is_shared) <= 2 * _SLIPS * len(history.rows):
        return history
    taken = {history.target, *history.clock.columns, *history.keys, *excluded}
    if not (found := key_among(history, [each for each in history.table.columns if each.name not in taken])):
        return history
    keyed = replace(history, keys=(*history.keys, *found))
    count, noun = int(keyed.series.max()) + 1, history.cadence.noun
    return keyed.noting(
        Finding(
            "series_key",
            f"{quoted(found, ' and ')} {'tell' if found[1:] else 'tells'} apart the rows of each {noun}, "
            f"so {count:,} series are forecast.",
            found[0],
            f"To forecast their total instead, give {mention('aggregate', 'sum')}.",
            actions=(Action("Forecast the total", "aggregate", "sum"),),
        )
    )


def key_among(history: History, columns: Sequence[Column]) -> tuple[str, ...]:
    rows = history.rows
    codes = {each.name: number_by_value(combined_codes([each])[rows]) for each in columns if _may_name(each)}
    # A column that changes only with the period, such as a weekday, tells nothing apart.
    cells = int(history.cells.max()) + 1
    telling = [name for name, each in codes.items() if _count(history.cells, each) > cells]
    tried = sorted(telling, key=lambda name: not history.table.column(name).is_coded)[:_MOST_TRIED]
    for size in range(1, _MOST_IN_A_KEY + 1):
        if found := [*_keys(history, {name: codes[name] for name in tried}, size)]:
            return min(found, key=lambda each: each[0])[1]
    return ()


def shared_periods(history: History) -> Finding | None:
    if not history.is_shared.any():
        return None
    rows, noun = history.rows[history.is_shared], history.cadence.noun
    whose = f" and their {quoted(history.keys, ' and ')}" if history.keys else ""
    message = f'{counted(len(rows), "row")} share their {noun} in "{history.clock.name}"{whose} with another'
    ways = ("sum", "mean", "count") if history.has_amounts else ("count",)
    every = f", and any longer period with {mention('every')}" * history.clock.dated
    return Finding(
        "shared_periods",
        f"{message}: see {history.listed(rows)}.",
        history.clock.columns[0],
        f"Say how to combine them with {' or '.join(mention('aggregate', way) for way in ways)}{every}. "
        f"If they are different series, name their key with {mention('group')}.",
        history.in_sheet(rows),
        tuple(Action(f"Take their {way}", "aggregate", way) for way in ways),
    )


def _keys(history: History, codes: dict[str, Ints], size: int) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Yield each key with its number of series. One whose series seldom recur only numbers a log's rows."""
    rows, periods = len(history.rows), len(np.unique(history.periods))
    for names in combinations(codes, size):
        series = number_by_combination([history.series, *(codes[name] for name in names)])
        if rows - _count(history.cells, series) <= _SLIPS * rows:
            lengths = tally(series)
            if np.median(lengths[series]) >= max(min(_FEWEST_PERIODS, periods), min(periods / 8, 12)):
                yield len(lengths), names


def _count(*codes: Ints) -> int:
    return int(number_by_combination(codes).max()) + 1


def _may_name(column: Column) -> bool:
    if column.type != "number":
        return column.is_coded
    known = column.values[~column.missing]
    is_named = suggests_code(column.name) or suggests_identifier(column.name)
    return bool((known == np.floor(known)).all()) and (is_named or not suggests_amount(column.name))


def holds_years(column: Column) -> bool:
    return units_named(column.name) == ["year"] and _says_when(column.name)


def _says_when(name: str) -> bool:
    """True of "Qtr" and "fiscal week", and not of "hours per week", "month of birth" or "year built"."""
    return (len(words(name)) == 1 or suggests_time(name)) and not (
        suggests_birth(name) or suggests_origin(name)
    )


def _goes_round(column: Column) -> bool:
    """Whether it holds months, weeks or quarters without their years."""
    is_named = set(units_named(column.name)) - {"year"} or "period" in words(column.name)
    if not (is_named and _says_when(column.name)) or column.missing.all():
        return False
    if column.is_coded:
        return len(column.levels) <= _LONGEST_CYCLE and not _has_years(column.levels)
    return column.type == "number" and bool(np.nanmax(column.values) < _LONGEST_CYCLE)


def _has_years(labels: Sequence[str]) -> bool:
    return any(sum(map(str.isdigit, label)) > 2 for label in labels)
