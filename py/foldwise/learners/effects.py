"""What columns that are known ahead do to a series. Its own models follow what is left without that.

Effects are learned from the changes between a series' rows, in which its level and trend cancel out.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.learners.learner import Rows
from foldwise.learners.past import Past
from foldwise.learners.sampling import evenly_spaced
from foldwise.learners.series.panel import divided
from foldwise.numerics import dot, quantile, row_totals, totals_by

_MOST_ROWS, _MOST_CANDIDATES, _MOST_TERMS, _MOST_LEVELS = 10_000, 200, 24, 32
_ROWS_PER_TERM = 5
_BENDS = (1 / 3, 2 / 3)
_LEAST_F = 14.0
"""Of a term that joins. Chance has several tries, and neighbouring changes share a row."""
_PULL_TO_OTHERS = 4.0
"""The precision of the belief that a series responds as the others do."""


class _Term(NamedTuple):
    """A level of a category, or a number from `low` up, in units of its range."""

    column: int
    level: int | None
    low: float = -np.inf
    usual: float = 0.0
    unit: float = 1.0

    def of(self, rows: Rows) -> Floats:
        column = rows.features[self.column]
        if self.level is not None:
            return np.where(column.codes[rows.at] == self.level, 1.0, 0.0)
        return np.maximum(np.nan_to_num(column.values[rows.at], nan=self.usual), self.low) / self.unit


@dataclass(frozen=True, eq=False)
class Effects:
    terms: dict[_Term, float]
    series: Ints
    gains: Floats
    """For each series, what a unit of the terms' sum amounts to."""
    centres: Floats

    @classmethod
    def fit(cls, past: Past) -> "Effects":
        train, labels = past.train, past.labels[:, 0]
        series, own = np.unique(past.keys(train), return_inverse=True)
        order = np.lexsort((past.periods(train), own)).astype(np.int64)
        pairs = np.flatnonzero(np.diff(own[order]) == 0).astype(np.int64)
        earlier, later = order[pairs], order[pairs + 1]

        def by_series(amounts: Floats) -> Floats:
            return divided(*(totals_by(own[later], each, len(series)) for each in (amounts, None)))

        changes = labels[later] - labels[earlier]
        changes -= by_series(changes)[own[later]]
        scales = by_series(np.abs(changes))
        changes = divided(changes, scales[own[later]])
        taken = evenly_spaced(np.arange(len(pairs), dtype=np.int64), _MOST_ROWS)
        before, after = train[earlier[taken]], train[later[taken]]
        terms = _selected(
            list(islice(_candidates(after), _MOST_CANDIDATES)),
            lambda term: term.of(after) - term.of(before),
            changes[taken],
        )
        sums = _sums(terms, train)
        moves = sums[later] - sums[earlier]
        moves -= by_series(moves)[own[later]]
        pull = _PULL_TO_OTHERS * by_series((changes - moves) * (changes - moves)) / np.bincount(own)
        gains = scales * divided(by_series(moves * changes) + pull, by_series(moves * moves) + pull)
        return cls(terms, series, gains, totals_by(own, sums) / np.bincount(own))

    def of(self, rows: Rows, keys: Ints) -> Floats:
        """Give each row's effect, beside that of its series' usual row."""
        own = np.minimum(np.searchsorted(self.series, keys), len(self.series) - 1)
        effects = self.gains[own] * (_sums(self.terms, rows) - self.centres[own])
        return np.where(self.series[own] == keys, effects, 0.0)


def _sums(terms: dict[_Term, float], rows: Rows) -> Floats:
    sums = np.zeros(len(rows))
    for term, weight in terms.items():
        sums += weight * term.of(rows)
    return sums


def _candidates(train: Rows) -> Iterator[_Term]:
    for at, column in enumerate(train.features):
        known = train.at[~column.missing[train.at]]
        if column.type in ("category", "boolean"):
            levels, counts = np.unique(column.codes[known], return_counts=True)
            commonest = levels[np.argsort(-counts, kind="stable")[:_MOST_LEVELS]]
            yield from (_Term(at, level) for level in commonest.tolist())
        elif column.type == "number" and len(known) and (unit := float(np.ptp(column.values[known]))):
            usual, *bends = (quantile(column.values[known], share) for share in (0.5, *_BENDS))
            yield from (_Term(at, None, low, usual, unit) for low in (-np.inf, *bends))


def _selected(
    candidates: list[_Term], changes_of: Callable[[_Term], Floats], left: Floats
) -> dict[_Term, float]:
    """Fit least squares a term at a time, for as long as one explains far more than chance would."""
    if not candidates or (count := len(left)) < _ROWS_PER_TERM:
        return {}
    design = np.stack([changes_of(term) for term in candidates])
    design -= row_totals(design)[:, None] / count
    # Each row of the design is kept at right angles to those chosen. `recipes` says what it is made of.
    recipes, weights = np.eye(len(candidates)), np.zeros(len(candidates))
    for chosen in range(1, 1 + min(_MOST_TERMS, count // _ROWS_PER_TERM)):
        squares, products = row_totals(design * design), row_totals(design * left)
        slopes = divided(products, np.where(squares > 1e-9, squares, 0.0))
        best = int((slopes * products).argmax())
        rest = left - slopes[best] * design[best]
        if slopes[best] * products[best] * (count - chosen - 1) <= _LEAST_F * dot(rest, rest) + 1e-9:
            break
        left, weights = rest, weights + slopes[best] * recipes[best]
        overlaps = (row_totals(design * design[best]) / squares[best])[:, None]
        design, recipes = design - overlaps * design[best], recipes - overlaps * recipes[best]
    return {term: weight for term, weight in zip(candidates, weights.tolist(), strict=True) if weight}
