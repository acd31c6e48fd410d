"""What models can learn from dates. Each row's parts depend on that row alone."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.numerics.months import first_day_of, month_of
from foldwise.table import Column
from foldwise.table.labels import SECONDS_PER_DAY

_WEEKDAYS = ("1 Mon", "2 Tue", "3 Wed", "4 Thu", "5 Fri", "6 Sat", "7 Sun")
_MONTHS = tuple(f"{month:02}" for month in range(1, 13))
_WEEKDAY_OF_1970 = 3
_MOST_PAIRED = 4
# Until a cycle has been seen about twice, its parts only tell early rows from late ones.
_DAYS_TO_SEE = {"weekday": 13, "month": 540, "day of month": 59, "hour": 1}


class Dates:
    """Adds a date's weekday, month and hour. For later rows, only cycles that have recurred are of use."""

    def __init__(self, column: Column, train: Ints, times: Floats | None) -> None:
        days = np.inf if times is None else _days_spanned(column.values[train])
        self._parts = [name for name in ("weekday", "month", "hour") if days >= _DAYS_TO_SEE[name]]

    def __call__(self, column: Column) -> list[Column]:
        return [column, *(_part(column, name) for name in self._parts)]


def days_between(columns: Sequence[Column]) -> list[Column]:
    """Give the days between each two of the first few dates."""
    dates = [column for column in columns if column.type == "date"][:_MOST_PAIRED]
    return [
        Column(
            f"{late.name} (days since {early.name})", "number", (late.values - early.values) / SECONDS_PER_DAY
        )
        for early, late in combinations(dates, 2)
    ]


def calendar_parts(time: Column, known: Floats) -> list[Column]:
    """The cyclic parts of a time column that vary, and recur, among the `known` times."""
    sample, days = Column(time.name, "date", known), _days_spanned(known)
    is_daily = np.diff(np.unique(known)).min(initial=np.inf) < 28 * SECONDS_PER_DAY
    return [
        _part(time, name)
        for name, needed in _DAYS_TO_SEE.items()
        if days >= needed and (is_daily or name == "month") and _varies(_part(sample, name))
    ]


def _days_spanned(seconds: Floats) -> float:
    return float(np.fmax.reduce(seconds) - np.fmin.reduce(seconds)) / SECONDS_PER_DAY


def _varies(column: Column) -> bool:
    return bool((column.stored != column.stored[0]).any())


def _part(date: Column, part: str) -> Column:
    name = f"{date.name} ({part})"
    days = np.floor(np.nan_to_num(date.values) / SECONDS_PER_DAY).astype(np.int64)
    months = month_of(days)
    if part == "hour":
        return Column(name, "number", np.floor((date.values - days * SECONDS_PER_DAY) / 3600))
    if part == "day of month":
        of_month = days - first_day_of(months) + 1
        return Column(name, "number", np.where(date.missing, np.nan, of_month))
    counted, levels = (days + _WEEKDAY_OF_1970, _WEEKDAYS) if part == "weekday" else (months, _MONTHS)
    codes = np.where(date.missing, -1, counted % len(levels)).astype(np.int32)
    return Column(name, "category", codes=codes, levels=levels)
