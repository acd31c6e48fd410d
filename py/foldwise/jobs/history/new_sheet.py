"""The table that totals are written in, with the conventions of the one that they were made from."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.jobs.history.model import History
from foldwise.periods.cells import texts_of
from foldwise.periods.choice import interpretations
from foldwise.periods.clock import Clock
from foldwise.periods.dates import Dates
from foldwise.splits.counting import is_constant_within
from foldwise.splits.layout import combined_codes
from foldwise.table import Column
from foldwise.table.grid import GridBuilder
from foldwise.table.labels import date_label, number_label
from foldwise.table.source import GridLayout, Role, Source

_LABELS = {"month": ["2024-01", "2024-02"], "quarter": ["2024-Q1", "2024-Q2"], "year": ["2023", "2024"]}


def new_sheet(log: History, like: Ints, times: Floats, target: Column, every: str | None) -> History:
    """`like` has a row of each total's series, whose key and fixed columns it keeps."""
    table, origin = log.table, log.sheet.origin
    assert origin is not None
    is_text = origin.source.text is not None
    clock = replace(_clock(log, every, is_text=is_text) if every else log.clock, times=times, reread=None)
    spelled = {time: clock.cells(time) for time in np.unique(times).tolist()}
    cells = {name: [spelled[time][at] for time in times.tolist()] for at, name in enumerate(clock.columns)}
    columns = [_time_column(name, texts, clock) for name, texts in cells.items()]
    for column in (each for each in table.columns if _is_kept(log, each)):
        columns.append(column.take(like))
        cells[column.name] = _written(log, column, like)
    decimal = target.reading.decimal.value if is_text and target.reading.decimal else "."
    cells[target.name] = [number_label(value).replace(".", decimal) for value in target.values.tolist()]
    columns.append(target)

    builder = GridBuilder(table.name)
    builder.add_values([list(cells), *zip(*cells.values(), strict=True)])
    native = np.tile([not column.is_coded for column in columns], (len(times) + 1, 1))
    roles = np.full(len(times) + 1, Role.DATA, np.uint8)
    native[0], roles[0] = False, Role.HEADER
    grid = replace(builder.finish(), native=None if is_text else native.ravel())
    source = Source("text" if is_text else "frame", grid, origin.source.text, origin.source.sheet)
    origin = replace(origin, source=source, layout=GridLayout(roles, dict(enumerate(cells))))
    totals = replace(table, rows=len(times), columns=tuple(columns), origin=origin)
    return History(totals, totals, log.target, clock, log.keys, findings=log.findings)


def _clock(log: History, every: str, *, is_text: bool) -> Clock:
    """Days and weeks keep the table's way of writing dates. Text has labels for longer periods."""
    clock, own = log.clock, log.clock.notation
    names = ("period",) if clock.joint else clock.columns
    if every in _LABELS and (own.unit or is_text):
        return Clock(names, clock.times, interpretations(_LABELS[every], [every])[0].notation)
    if isinstance(own, Dates) and every == "hour":
        return clock
    days = own.without_hours() if isinstance(own, Dates) and not clock.joint else None
    return Clock(names, clock.times, days or Dates([date_label(0)]))


def _time_column(name: str, texts: Sequence[str], clock: Clock) -> Column:
    if not (clock.notation.unit or clock.joint):
        return Column(name, "date" if clock.dated else "number", clock.times)
    levels, codes = np.unique(texts, return_inverse=True)
    return Column(name, "category", codes=codes.astype(np.int32), levels=tuple(levels.tolist()))


def _written(log: History, column: Column, rows: Ints) -> list[str]:
    if column.name not in (each.name for each in log.sheet.columns):
        return [column.label(row) for row in rows.tolist()]
    texts, codes = texts_of(log.sheet, column, rows if log.sheet_rows is None else log.sheet_rows[rows])
    return [texts[code] for code in codes.tolist()]


def _is_kept(log: History, column: Column) -> bool:
    if column.name in log.keys or not log.keys or column.name in (log.target, *log.clock.columns):
        return column.name in log.keys
    return is_constant_within(log.series, combined_codes([column])[log.rows])
