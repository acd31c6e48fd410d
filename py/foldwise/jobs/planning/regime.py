"""Choosing an evaluation's test: a stricter one wherever random splits would flatter the score."""

from contextlib import suppress
from dataclasses import replace
from itertools import islice

import numpy as np

from foldwise.errors import InputError
from foldwise.jobs.planning.flattery import Gauge
from foldwise.jobs.planning.setting import Setting, for_a_variant
from foldwise.jobs.planning.stricter import columns_of, explained, rows_needing, stricter_problems
from foldwise.jobs.problem import Problem, Variant, with_random_splits
from foldwise.jobs.question import Question
from foldwise.screening.coverage import FEW_GROUPS
from foldwise.screening.duplicates import COPIES_THAT_MATTER
from foldwise.splits import Splits
from foldwise.table import Table

_RATIO_OF_FEW_GROUPS = 0.75
"""A handful of groups differ by luck, and most rows to come are of those very ones."""


def prepare(table: Table, question: Question, splits: Splits | None = None) -> Problem:
    """Read the target, screen the columns, and choose the splits or check those given."""
    setting = Setting.of(table, question, splits)
    problem = _chosen(setting) if splits is None and setting.is_open else setting.as_given(splits)
    return explained(_with_other_tests(problem, setting), setting) if problem.splits.chosen else problem


def _chosen(setting: Setting) -> Problem:
    random = setting.problem(setting.random_layout)
    gauge, worst, least = Gauge(random), random, 1.0
    for stricter in (each for each in stricter_problems(setting) if _may_be_the_use(setting, each)):
        groups = stricter.groups
        has_few = groups is not None and len(np.unique(groups[stricter.layout.rows])) < FEW_GROUPS
        with suppress(InputError):
            flattery = gauge.flattery(stricter)
            if flattery.is_material and flattery.ratio < min(least, _RATIO_OF_FEW_GROUPS if has_few else 1):
                worst, least = stricter, flattery.ratio
    return worst


def _may_be_the_use(setting: Setting, stricter: Problem) -> bool:
    wanted = rows_needing(setting, stricter.layout.origin)
    return wanted is None or 2 * int(np.count_nonzero(wanted)) >= len(wanted)


def _with_other_tests(problem: Problem, setting: Setting) -> Problem:
    """With the random test beside a stricter one, or the stricter one that the blank rows ruled out."""
    columns, variants = columns_of(problem.layout.origin, problem.table), []
    if columns or problem.copied_rows >= COPIES_THAT_MATTER * len(problem.layout.rows):
        random = with_random_splits(
            replace(problem, layout=setting.layout, features=setting.selection.features)
        )
        variants.append(Variant("random", columns, for_a_variant(random)))
    if not columns and len(setting.upcoming):
        ruled_out = (each for each in stricter_problems(setting) if not _may_be_the_use(setting, each))
        for other in islice(ruled_out, 1):
            variants.append(
                Variant("stricter", columns_of(other.layout.origin, other.table), for_a_variant(other))
            )
    return replace(problem, variants=(*variants, *problem.variants))
