"""The problem that filling blanks sets. Unlike an evaluation, it accepts a target that never varies."""

from dataclasses import replace

import numpy as np

from foldwise.findings import Finding
from foldwise.jobs.planning import problems_for_upcoming
from foldwise.jobs.problem import Problem
from foldwise.jobs.question import Question
from foldwise.screening.upcoming import Upcoming
from foldwise.splits import Layout, Splits
from foldwise.table import Column, Table
from foldwise.table.target import Target


def prepare_to_fill(
    table: Table, question: Question, splits: Splits | None = None, second: Table | None = None
) -> list[Problem]:
    """One for each kind of row to predict. A horizon means a forecast here, since its rows will get that."""
    question = replace(question, forecast=question.horizon is not None)
    column = table.column(question.target)
    if not is_unvarying(column):
        return problems_for_upcoming(table, question, splits, second)
    target = _unvarying(column)
    layout = Layout.of(table, target, question.group, question.time)
    finding = Finding(
        "constant_target", target.reason, column.name, "Add rows with other values to get a model."
    )
    question, upcoming = (
        replace(question, calendar=False),
        Upcoming.of(table, table, layout, second, asked=True),
    )
    return [Problem(table, table, question, layout, Splits((), layout.origin), (), (), (finding,), upcoming)]


def is_unvarying(column: Column) -> bool:
    known = column.stored[~column.missing]
    return column.type != "date" and len(known) > 0 and not (known != known[0]).any()


def _unvarying(column: Column) -> Target:
    labelled = np.flatnonzero(~column.missing).astype(np.int64)
    only = column.label(int(labelled[0]))
    reason = f'Every known "{column.name}" is {only}, so that is the prediction for every row.'
    if column.is_coded:
        codes = np.where(column.missing, -1, 0).astype(np.int64)
        return Target(column.name, "multiclass", (only,), codes, labelled, None, reason)
    return Target(column.name, "regression", (), column.values, labelled, None, reason)
