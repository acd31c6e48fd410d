"""Choosing the test that is like the use: by the rows to predict, or else by how much chance flatters."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import numpy as np

from foldwise.aliases import Mask
from foldwise.auditing.duplicates import COPIES_THAT_MATTER
from foldwise.errors import InputError
from foldwise.findings import Action, Finding
from foldwise.jobs.planning.flattery import Gauge
from foldwise.jobs.planning.setting import Setting, for_a_variant
from foldwise.jobs.problem import Problem, Variant, with_random_splits
from foldwise.jobs.question import Question
from foldwise.splits import Origin, Splits
from foldwise.splits.checks import check_table
from foldwise.splits.meaning import kind_of_rows
from foldwise.table import Table
from foldwise.table.names import quoted

_MOST_ENTITIES = 2


def prepare(table: Table, question: Question, splits: Splits | None = None) -> Problem:
    """Read the target, screen the columns, and choose the splits or check those given."""
    setting = Setting.of(table, question.beside(splits, table))
    if splits is not None:
        return _as_stored(setting, splits)
    if not setting.question.is_open:
        return setting.problem()
    random = setting.problem(setting.random_layout)
    gauge = Gauge(random)
    worst, least = random, 1.0
    for stricter in _stricter_problems(setting):
        if _may_be_the_use(setting, stricter.layout.origin):
            with suppress(InputError):
                flattery = gauge.flattery(stricter)
                if flattery.is_material and flattery.ratio < least:
                    worst, least = stricter, flattery.ratio
    return _with_other_tests(worst, setting)


def problems_for_upcoming(
    table: Table, question: Question, splits: Splits | None, second: Table | None
) -> list[Problem]:
    """One for each kind of row to predict, the commonest first: of a new entity, later, or neither."""
    setting = Setting.of(table, question.beside(splits, table), second, predicting=True)
    if splits is not None:
        return [_as_stored(setting, splits)]
    if not setting.question.is_open:
        return [setting.problem()]
    random = setting.problem(setting.random_layout)
    gauge = Gauge(random)
    problems, kinds = [random], np.zeros(len(setting.upcoming), np.int64)
    for stricter in _stricter_problems(setting):
        with suppress(InputError):
            if (wanted := _rows_needing(setting, stricter.layout.origin)) is None:
                wanted = np.full(len(kinds), gauge.flattery(stricter).is_material)
            for other in np.unique(kinds[wanted & (kinds > 0)]).tolist():
                ratios = [gauge.flattery(each).ratio for each in (problems[other], stricter)]
                wanted &= (kinds != other) | (ratios[1] < ratios[0])
            kinds[wanted] = len(problems)
            problems.append(stricter)
    found, counts = np.unique(kinds, return_counts=True)
    if len(found) < 2:
        return [_explained(problems[int(kinds.max(initial=0))], setting)]
    parts = []
    for kind in found[np.argsort(-counts, kind="stable")].tolist():
        upcoming = replace(setting.upcoming, rows=setting.upcoming.rows[kinds == kind])
        problem = replace(setting, upcoming=upcoming).problem(problems[kind].layout)
        parts.append(_explained(problem, setting))
    return parts


def _as_stored(setting: Setting, splits: Splits) -> Problem:
    """Splits that Foldwise chose give the problem that they gave then."""
    if not (splits.origin and setting.question.is_open):
        return setting.problem(splits=splits)
    check_table(splits, setting.layout.origin)
    problem = setting.problem(setting.layout_for(splits.origin), splits)
    return problem if setting.upcoming.are_asked_for else _with_other_tests(problem, setting)


def _stricter_problems(setting: Setting) -> Iterator[Problem]:
    """Those that the table has enough groups or times for."""
    structure, origin, upcoming = setting.selection.structure, setting.layout.origin, setting.upcoming
    # A lookup says nothing of a value that it has never had, whatever else the column is.
    lookups = [each.name for each in setting.selection.suspects if each.is_coded and len(upcoming)]
    origins = [replace(origin, group=key) for key in structure.entities[:_MOST_ENTITIES]]
    for name in lookups:
        by_lookup = replace(origin, group=(name,))
        wanted = _rows_needing(setting, by_lookup)
        origins += [by_lookup] * bool(by_lookup not in origins and wanted is not None and wanted.any())
    for each in (*origins, *(replace(origin, time=name) for name in structure.clocks[:1])):
        with suppress(InputError):
            yield setting.problem(setting.layout_for(each))


def _rows_needing(setting: Setting, origin: Origin) -> Mask | None:
    """Which rows to predict a test is like. None if there are none, or they do not say."""
    columns, upcoming = list(map(setting.table.column, _columns_of(origin))), setting.upcoming
    with suppress(InputError):
        if not upcoming.cells(columns[0]).missing.all():
            return upcoming.are_later(*columns) if origin.time else upcoming.are_new(*columns)
    return None


def _columns_of(origin: Origin) -> tuple[str, ...]:
    return (origin.time,) if origin.time else origin.group


def _may_be_the_use(setting: Setting, origin: Origin) -> bool:
    wanted = _rows_needing(setting, origin)
    return wanted is None or 2 * int(np.count_nonzero(wanted)) >= len(wanted)


def _with_other_tests(problem: Problem, setting: Setting) -> Problem:
    """With the random test beside a stricter one, or the stricter one that the blank rows ruled out."""
    layout, variants = problem.layout, []
    columns = _columns_of(layout.origin)
    if columns or problem.copied_rows >= COPIES_THAT_MATTER * len(layout.rows):
        random = with_random_splits(
            replace(problem, layout=setting.layout, features=setting.selection.features)
        )
        variants.append(Variant("random", columns, for_a_variant(random)))
    if not columns and len(setting.upcoming):
        others = (p for p in _stricter_problems(setting) if not _may_be_the_use(setting, p.layout.origin))
        for other in islice(others, 1):
            variants.append(Variant("stricter", _columns_of(other.layout.origin), for_a_variant(other)))
    return _explained(replace(problem, variants=(*variants, *problem.variants)), setting)


def _explained(problem: Problem, setting: Setting) -> Problem:
    """With a finding on what was chosen, wherever there was a choice."""
    origin, structure = problem.layout.origin, setting.selection.structure
    kind, passed_over = (
        kind_of_rows(origin),
        [*(key[0] for key in structure.entities[:_MOST_ENTITIES]), *structure.clocks[:1]],
    )
    if origin.regime != "iid":
        message = (
            f"Rows to predict are {kind}, so the models are tested on such rows."
            if setting.upcoming.are_asked_for
            else f"Random splits would flatter the score, so the models are tested on rows {kind}."
        )
        remedy = "The rows can be dealt at random all the same (--regime iid)."
        actions = (Action("Test at random", "regime", "iid"),)
        finding = Finding("chosen_regime", message, _columns_of(origin)[0], remedy, actions=actions)
    elif passed_over:
        why = (
            "would not be like the rows to predict"
            if setting.upcoming.are_asked_for
            else "was not called for"
        )
        finding = Finding("chosen_regime", f"A stricter test by {quoted(passed_over, ' or ')} {why}.")
    else:
        return problem
    return replace(problem, findings=(finding, *problem.findings))
