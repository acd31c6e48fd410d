"""The steps from a table and a question to a layout. Only a forecast's table is rearranged."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from foldwise.errors import InputError
from foldwise.findings import Finding
from foldwise.jobs.history.absences import with_absences_settled
from foldwise.jobs.history.keys import holds_years, shared_periods, whole_clock, with_its_key
from foldwise.jobs.history.model import History
from foldwise.jobs.history.proposal import propose
from foldwise.jobs.history.slips import on_the_beat, with_years_mended
from foldwise.jobs.history.totals import totalled
from foldwise.jobs.history.unfinished import without_unfinished
from foldwise.jobs.history.wide import lengthened
from foldwise.jobs.question import AGGREGATES, COUNT, VALUE, Question
from foldwise.periods.clock import Clock, read_clock, time_columns
from foldwise.splits import Layout
from foldwise.splits.layout import check_roles
from foldwise.table import AmbiguousError, Column, Table
from foldwise.table.names import fold
from foldwise.wording import mention


def history_of(table: Table, question: Question) -> History | None:
    if not question.forecast:
        return None
    history = _as_kept(table, question)
    if not len(history.rows):
        # The target and the layout have the words for that.
        return history
    if question.aggregate is None and not history.is_wide:
        history = with_its_key(history, [each.name for each in _named(history.table, question.exclude)])
    if question.limit_wild:
        history = with_years_mended(history)
    how, every = question.aggregate, question.every
    if every and every != history.cadence.noun and not how:
        totals = totalled(history, "count", every, "unknown", "finished")
        if totals.table.rows < len(history.rows):
            ways = " or ".join(mention("aggregate", way) for way in AGGREGATES)
            message = f"Several rows fall in one {every}. Say how to combine them with {ways}."
            raise AmbiguousError(message, "aggregate", list(AGGREGATES))
        how = "mean"
    if how:
        history = totalled(history, how, every, question.absent, question.last_period)
    history = on_the_beat(history)
    history = with_absences_settled(history, "unknown" if how else question.absent)
    return _noting_shared(without_unfinished(history, question.last_period))


def layout_of(table: Table, question: Question, history: History | None) -> Layout:
    if history is None:
        return question.layout(table)
    target = replace(
        question, target=history.target, task="regression" if history.is_wide else question.task
    ).target_in(history.table)
    left_out = np.array(history.left_out, np.int64)
    labelled, void = np.setdiff1d(target.labelled, left_out), np.union1d(target.void, left_out)
    return Layout.of(
        history.table, replace(target, labelled=labelled, void=void), history.keys, history.clock
    )


def laid_out(table: Table, question: Question) -> Layout:
    return layout_of(table, question, history_of(table, question))


def as_written(table: Table, question: Question) -> tuple[History | None, Layout]:
    """Take the time as the reader typed it, and every row as it is, for splits that were made so."""
    clock = Clock.as_typed(table, str(question.time_name))
    layout = Layout.of(table, question.target_in(table), question.group, clock)
    if not question.forecast:
        return None, layout
    message = (
        "The splits were made for the rows as they are written, so no period is mended, added or left out."
    )
    finding = Finding("as_written", message, remedy="Run without those splits or settings to have that done.")
    history = History(table, table, layout.target.name, clock, layout.origin.group, findings=(finding,))
    return _noting_shared(history), layout


def _noting_shared(history: History) -> History:
    return history.noting(shared) if (shared := shared_periods(history)) else history


def _as_kept(table: Table, question: Question) -> History:
    time, target, read = question.time_name, question.target, table
    if time is None:
        if history := lengthened(table, target, question.group, question.every):
            if question.positive or question.task not in (None, "regression"):
                raise InputError(f"Periods as columns are forecast as amounts. Leave out {mention('task')}.")
            return history
        raise _what_to_forecast(table, f"which column has the time ({mention('time')})")
    if target in (VALUE, COUNT) and not _named(table, [target]):
        if question.aggregate != "count":
            raise _what_to_forecast(table, f"which column to forecast ({mention('target')})")
        read = replace(table, columns=(*table.columns, Column(target, "number", np.ones(table.rows))))
    target = read.column(target).name
    keys = tuple(dict.fromkeys(table.column(key).name for key in question.group))
    columns = time_columns(table, time)
    check_roles(target, keys, [column.name for column in columns])
    if question.aggregate and not question.every and all(map(holds_years, columns)):
        clock = read_clock(table, time, forecast=True)
    else:
        clock = whole_clock(table, time, question.every, (target, *keys))
    if clock.doubt:
        raise clock.doubt
    return History(read, table, target, clock, keys)


def _named(table: Table, names: Sequence[str]) -> list[Column]:
    return [column for column in table.columns if fold(column.name) in map(fold, names)]


def _what_to_forecast(table: Table, wanted: str) -> InputError:
    proposed = found["question"] if (found := propose(table)) else {}
    ways = [mention(name, value) for name, value in proposed.items() if isinstance(value, str)]
    example = f" This table suggests {' '.join(ways)}." if ways else ""
    return InputError(
        f"A forecast needs a time column and a target, or periods as columns. Say {wanted}.{example}"
    )
