"""Errors for a report that is passed on. The terminal has shown them whole."""

import re
from collections.abc import Collection

from foldwise.jobs.problem import Problem

_OMITTED = "…"
_QUOTED = re.compile(r'"([^"]*)(?:"|$)|(?<!\w)\'([^\']*)(?:\'|$)')
_SHORTEST_UNQUOTED = 4
"""A shorter category, such as "no" or "a", is as likely to be a word of the message."""


def without_categories(error: str, problem: Problem) -> str:
    """Of an entrant's, which may quote in any way what it was given."""
    names = {column.name for column in problem.table.columns} | set(problem.target.classes)
    cells = {level for column in problem.features for level in column.levels if level in error} - names
    for cell in sorted(cells, key=lambda each: (-len(each), each)):
        before, after = (
            (r"(?<!\w)", r"(?!\w)") if len(cell) >= _SHORTEST_UNQUOTED else ("(?<=['\"])", "(?=['\"])")
        )
        error = re.sub(f"{before}{re.escape(cell)}{after}", _OMITTED, error)
    return error


def without_quotations(error: str, known: Collection[str]) -> str:
    """Of the reader's, which puts cells in quotes. With no table, all but the `known` names must go."""
    return _QUOTED.sub(lambda found: found[0] if (found[1] or found[2]) in known else f'"{_OMITTED}"', error)
