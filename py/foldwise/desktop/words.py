"""Lets a command show the telling words, which the report that it gets from the Python API lacks."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from foldwise.jobs.problem import Problem
from foldwise.jobs.words import TellingWords, telling_words

_wanted = ContextVar[list[TellingWords] | None]("words", default=None)


@contextmanager
def collecting_words() -> Iterator[list[TellingWords]]:
    words: list[TellingWords] = []
    token = _wanted.set(words)
    try:
        yield words
    finally:
        _wanted.reset(token)


def offer_words(problem: Problem) -> None:
    if (words := _wanted.get()) is not None:
        words += telling_words(problem)
