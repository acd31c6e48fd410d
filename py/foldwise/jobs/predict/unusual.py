"""Rows unlike the training rows, about which the cross-validated score says little."""

from collections.abc import Iterator, Sequence

import numpy as np

from foldwise.aliases import Ints
from foldwise.learners.learner import Fold
from foldwise.learners.past import Past, Reach
from foldwise.table import Column

FAR = 0.5
"""How far past the training rows' range a value may lie, as a share of that range."""
_REASONS_SHOWN = 3


def unusual_reasons(columns: Sequence[Column], fold: Fold, reach: Reach | None) -> list[str | None]:
    """For each test row, in words, what no training row has."""
    reasons: dict[int, list[str]] = {}
    train, test = fold.train, fold.test
    if reach:
        past, rows = Past(fold), fold.rows(test)
        as_of = past.known_for(rows)
        idle = past.lead(rows, as_of) - (past.periods(rows) - as_of)
        for position in np.flatnonzero(
            idle > max(past.cadence.periods_in(reach.horizon), past.season)
        ).tolist():
            reasons[position] = [f"its series has had no value for {idle[position]:,.0f} periods"]
    for column in columns:
        for position, reason in _oddities(column, train, test):
            reasons.setdefault(position, []).append(f"{column.name}: {reason}")
    return [_joined(reasons[position]) if position in reasons else None for position in range(len(test))]


def _oddities(column: Column, train: Ints, test: Ints) -> Iterator[tuple[int, str]]:
    known, missing = train[~column.missing[train]], column.missing[test]
    if len(known) == len(train):
        yield from (
            (position, "blank, unlike any training row") for position in np.flatnonzero(missing).tolist()
        )
    if column.type == "text":
        return
    if column.is_coded:
        for position in np.flatnonzero(~missing & ~np.isin(column.codes[test], column.codes[known])).tolist():
            yield position, f'"{column.label(test[position])[:40]}" is new'
    elif len(known):
        lowest, highest = known[column.values[known].argmin()], known[column.values[known].argmax()]
        low, high, values = column.values[lowest], column.values[highest], column.values[test]
        margin = FAR * high - FAR * low
        seen = f"{column.label(lowest)} to {column.label(highest)}"
        for position in np.flatnonzero((values < low - margin) | (values > high + margin)).tolist():
            yield position, f"{column.label(test[position])} is far outside {seen}"


def _joined(reasons: list[str]) -> str:
    more = [f"and {len(reasons) - _REASONS_SHOWN} more"] * (len(reasons) > _REASONS_SHOWN)
    return "; ".join(reasons[:_REASONS_SHOWN] + more)
