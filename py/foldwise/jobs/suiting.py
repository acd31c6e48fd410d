"""Which models suit a problem."""

from collections.abc import Sequence

import numpy as np

from foldwise.jobs.problem import Problem
from foldwise.learners.lineup import BASELINES, IN_TIME, LEARNED, QUICK
from foldwise.learners.series.methods import METHODS, SERIES

_SERIES_TO_LEARN_ACROSS = 8


def applicable(models: Sequence[str], problem: Problem) -> tuple[str, ...]:
    """Leave out those that need a time column, or numbers, where the problem has none."""
    barred = (*IN_TIME, *METHODS) if problem.times is None else METHODS if problem.target.classes else ()
    return tuple(name for name in models if name not in barred)


def baselines_for(problem: Problem) -> tuple[str, ...]:
    return applicable(BASELINES, problem)


def blend_for(parts: Sequence[str], problem: Problem) -> tuple[str, ...]:
    """Give a blend's parts. In a forecast or a trend the series' own models join them.

    The default for a forecast has no TabICL, which adds nothing there, and the quick models only where they
    have columns or other series to learn from.
    """
    parts = applicable(parts, problem) or LEARNED
    if not problem.follows_series:
        return parts
    if not has_inputs(problem):
        parts = tuple(name for name in parts if name in METHODS)
    elif problem.reach and parts == LEARNED:
        series = 1 if problem.groups is None else len(np.unique(problem.groups[problem.layout.rows]))
        parts = QUICK if problem.features or series >= _SERIES_TO_LEARN_ACROSS else ()
    return tuple(dict.fromkeys([SERIES, *parts]))


def has_inputs(problem: Problem) -> bool:
    """Say whether the models of tables have anything to learn from."""
    return bool(problem.features or problem.reach)


def can_run(model: str, problem: Problem) -> bool:
    return has_inputs(problem) or (problem.follows_series if model == "blend" else model not in LEARNED)
