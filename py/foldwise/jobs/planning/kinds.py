"""The kinds of row to predict, each with the columns that it has and the test that is like it."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from foldwise.aliases import Ints, Mask
from foldwise.errors import InputError
from foldwise.jobs.planning.flattery import Gauge
from foldwise.jobs.planning.setting import Setting
from foldwise.jobs.planning.stricter import explained, rows_needing, stricter_problems
from foldwise.jobs.problem import Problem
from foldwise.jobs.question import Question
from foldwise.splits import Splits
from foldwise.table import Table
from foldwise.table.names import fold


def problems_for_upcoming(
    table: Table, question: Question, splits: Splits | None, second: Table | None
) -> list[Problem]:
    """One for each kind, the commonest first."""
    setting = Setting.of(table, question, splits, second, predicting=True)
    is_chosen = splits is None and setting.is_open
    problems, tests = _tests(setting) if is_chosen else ([setting.as_given(splits)], 0)
    kinds = 2 * tests + _lack_a_column(setting)

    def problem_of(*own_kinds: int) -> Problem:
        whole, rows = problems[own_kinds[0] // 2], setting.upcoming.rows[np.isin(kinds, own_kinds)]
        if len(rows) == len(kinds):
            return whole
        own = replace(setting, upcoming=replace(setting.upcoming, rows=rows))
        return own.problem(whole.layout, whole.splits) if is_chosen else own.as_given(splits)

    parts = {kind: problem_of(kind) for kind in np.unique(kinds).tolist() or [0]}
    for kind in [each for each in parts if each % 2 == 0 and each + 1 in parts]:
        # Too few rows may lack a column for it to be left out, and then one model serves both kinds.
        inputs = _inputs(parts[kind])
        if inputs == _inputs(parts[kind + 1]) and inputs == _inputs(both := problem_of(kind, kind + 1)):
            kinds[kinds == kind + 1], parts[kind] = kind, both
            del parts[kind + 1]
    return [
        explained(parts[kind], setting) if is_chosen and (kind >= 2 or len(parts) == 1) else parts[kind]
        for kind in sorted(parts, key=lambda kind: -np.count_nonzero(kinds == kind))
    ]


def _inputs(problem: Problem) -> list[str]:
    return [column.name for column in problem.features]


def _tests(setting: Setting) -> tuple[list[Problem], Ints]:
    """The random problem and the stricter ones, and the position among them for each row to predict."""
    random = setting.problem(setting.random_layout)
    gauge, problems, tests = Gauge(random), [random], np.zeros(len(setting.upcoming), np.int64)
    for stricter in stricter_problems(setting):
        with suppress(InputError):
            if (wanted := rows_needing(setting, stricter.layout.origin)) is None:
                wanted = np.full(len(tests), gauge.flattery(stricter).is_material)
            for other in np.unique(tests[wanted & (tests > 0)]).tolist():
                errs_more = gauge.flattery(stricter).ratio < gauge.flattery(problems[other]).ratio
                wanted &= (tests != other) | errs_more
            tests[wanted] = len(problems)
            problems.append(stricter)
    return problems, tests


def _lack_a_column(setting: Setting) -> Mask:
    """So that those which have it need not do without, and the others are not scored as if they had it."""
    asked, selection, upcoming = setting.question, setting.selection, setting.upcoming
    lacking = np.zeros(len(upcoming), bool)
    if asked.forecast or not asked.auto_exclude:
        return lacking
    late = {each.column for each in selection.excluded if each.code == "not_known_yet"}
    for column in setting.table.columns:
        is_open = column in selection.features and fold(column.name) not in map(fold, asked.keep)
        if is_open or column.name in late:
            lacking |= upcoming.shortfall(column)
    return lacking
