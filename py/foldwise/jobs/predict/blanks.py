"""The rows to predict: those with a blank target, a second table's, or those that a horizon creates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.errors import InputError
from foldwise.findings import Finding
from foldwise.jobs.planning.setting import calendar_features
from foldwise.jobs.predict.future import created_rows, future_times
from foldwise.jobs.problem import Problem
from foldwise.learners.learner import Fold
from foldwise.screening.sentinels import without_sentinels
from foldwise.splits.layout import combined_codes
from foldwise.table import Column, Table
from foldwise.table.created import CreatedRows
from foldwise.table.labels import counted
from foldwise.table.marks import NOT_YET_KNOWN
from foldwise.table.matching import joined, read_like
from foldwise.table.names import fold, quoted
from foldwise.wording import mention

_MAY_MEAN_UNKNOWN = NOT_YET_KNOWN | {"unknown", "not known", "pending", "open", "todo", "predict", "missing"}


@dataclass(frozen=True, eq=False)
class Blanks:
    table: Table
    """The one that is written out, with the predictions beside it."""
    rows: Ints
    """Its rows that get a prediction. Created rows are numbered on from its last."""
    created: CreatedRows | None
    columns: tuple[Column, ...]
    """The columns that the models need, with the rows to predict below those of the training table."""
    fold: Fold
    findings: tuple[Finding, ...]


def find_blanks(problem: Problem) -> Blanks:
    table, needed, second = problem.table, _needed_columns(problem), problem.upcoming.second
    inputs = {column.name for column in problem.features}
    rows, created, findings = problem.upcoming.rows, None, []
    if second is not None:
        _require_columns(second, needed, table)
        read = [read_like(second, column) for column in needed]
        below = [column.take(rows) for column, _ in read]
        findings = [finding for finding in second.findings if finding.column is None]
        findings += [finding for _, of_column in read for finding in of_column]
        findings = [replace(each, message=f"{second.name}: {each.message}") for each in findings]
    else:
        below = [column.take(rows) for column in needed]
    clock, history = problem.layout.clock, problem.history
    times = problem.upcoming.times(clock) if clock else np.empty(0)
    written = second or (history.sheet if history and not history.is_wide else table)
    if second is None and history and problem.reach:
        created = created_rows(history, future_times(history, problem.reach), tuple(c.name for c in needed))
        _refuse_unknowable(problem, created)
        below = [joined(own, column.take(created.like)) for own, column in zip(below, needed, strict=True)]
        rows = np.concatenate([rows, written.rows + np.arange(len(created))])
        times = np.concatenate([times, created.times])
        if history.sheet_rows is not None and not history.is_wide:
            created = replace(created, like=history.sheet_rows[created.like])
    if len(rows) == 0:
        raise _nothing_to_predict(table, problem.target.name)
    columns = tuple(joined(column, more) for column, more in zip(needed, below, strict=True))
    if second is not None:
        columns = tuple(without_sentinels(each, table) if each.name in inputs else each for each in columns)
    stacked = _fold(problem, Table(table.name, table.rows + len(rows), columns, table.digest), times)
    return Blanks(written, rows, created, columns, stacked, (*findings, *_untested_times(problem, stacked)))


def _nothing_to_predict(table: Table, target: str) -> InputError:
    marks = [level for level in table.column(target).levels if level.lower() in _MAY_MEAN_UNKNOWN]
    sheets = table.origin.source.sheets if table.origin else ()
    said = [f'"{target}" has no blanks to fill.']
    if marks:
        said += [f'If "{marks[0]}" marks the rows to predict, use {mention("missing", [marks[0]])}.']
    if len(sheets) > 1:
        said += [f"If they are on another sheet, name it with {mention('rows_sheet')}."]
    return InputError(
        f"{' '.join(said)} {'Or leave' if said[1:] else 'Leave'} it blank in the rows to predict, "
        f"name the mark that they have instead with {mention('missing')}, "
        f"give them in a second table ({mention('rows')}), "
        f"or ask for future rows ({mention('time')} and {mention('horizon')})."
    )


def _needed_columns(problem: Problem) -> list[Column]:
    origin, features = problem.layout.origin, set(problem.features)
    keys = () if origin.time is None else (*problem.layout.time_columns, *origin.group)
    return [column for column in problem.table.columns if column in features or column.name in keys]


def _fold(problem: Problem, stacked: Table, times: Floats) -> Fold:
    """`times` are those of the rows to predict."""
    origin, own = problem.layout.origin, {column.name: column for column in stacked.columns}
    features = [own[column.name] for column in problem.features if column in problem.table.columns]
    times = times if problem.times is None else np.concatenate([problem.times, times])
    features += calendar_features(problem.layout, times) if problem.question.calendar else []
    test = np.arange(problem.table.rows, stacked.rows, dtype=np.int64)
    base = replace(problem.fold(problem.layout.rows, test), features=features, needs_held_out=True)
    if origin.time is None:
        # These only shape the splits inside the training rows, so the rows to predict need none.
        groups, copies = (
            None if each is None else np.append(each, np.full(len(test), -1))
            for each in (base.groups, base.copies)
        )
        return replace(base, groups=groups, copies=copies)
    groups = combined_codes([own[name] for name in origin.group]) if origin.group else None
    return replace(base, groups=groups, times=times)


def _require_columns(second: Table, needed: Sequence[Column], first: Table) -> None:
    present = {fold(column.name) for column in second.columns}
    if missing := [column.name for column in needed if fold(column.name) not in present]:
        raise InputError(
            f"{second.name} lacks {counted(len(missing), 'column')} of {first.name} that the models use: "
            f"{quoted(missing)}. Add {'them' if missing[1:] else 'it'}, "
            f"or predict without ({mention('exclude')})."
        )


def _refuse_unknowable(problem: Problem, created: CreatedRows) -> None:
    if len(created) and (changing := problem.kept_though_changing):
        raise InputError(
            f"Foldwise cannot know {quoted(changing)} for the rows that {mention('horizon')} creates. "
            "Add every "
            f"future row with its values, to the table or with {mention('rows')}, "
            f"or take the column out of {mention('keep')}."
        )


def _untested_times(problem: Problem, stacked: Fold) -> list[Finding]:
    """Rows further ahead than the backtest reached."""
    if problem.reach is None or problem.history is None or stacked.times is None:
        return []
    try:
        furthest = future_times(problem.history, problem.reach)[-1]
    except InputError:
        return []
    if not (count := int(np.count_nonzero(stacked.times[stacked.test] > furthest))):
        return []
    message = (
        f"For {counted(count, 'row')}, the time is past the backtest's horizon of {problem.reach.horizon}."
    )
    return [
        Finding(
            "beyond_horizon",
            message,
            remedy=f"Expect larger errors there, or give a longer {mention('horizon')}.",
        )
    ]
