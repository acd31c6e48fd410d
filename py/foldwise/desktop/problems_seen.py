"""Lets a command show cells, such as words and names of series, that the Python API's report lacks."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from foldwise.jobs.problem import Problem

_wanted = ContextVar[list[Problem] | None]("problems", default=None)


@contextmanager
def collecting_problems() -> Iterator[list[Problem]]:
    problems: list[Problem] = []
    token = _wanted.set(problems)
    try:
        yield problems
    finally:
        _wanted.reset(token)


def offer_problem(problem: Problem) -> None:
    if (problems := _wanted.get()) is not None:
        problems.append(problem)
