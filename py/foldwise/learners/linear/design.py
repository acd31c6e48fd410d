"""Typed columns as the matrix of a linear model, whose products have the same bits on every host.

`@` adds in an order of the host's choosing, which cannot matter if no sum is rounded. So the matrix holds
multiples of 2⁻¹⁶, and the other factor keeps only as many bits (some 25) as leave every sum exact.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foldwise.aliases import Codes, Floats, Ints
from foldwise.learners.learner import Rows
from foldwise.numerics import mean, row_totals, unit_exponent
from foldwise.steps import Steps
from foldwise.table import Column

_GRID_BITS = 16
_EXACT_BITS = 52
_TAIL_SHARE = 0.01
_SPANS_TO_FENCE = 3.0
_SPANS_TO_WILD = 20.0
_FARTHEST_SCORE = 256.0
_FEWEST_ROWS_OF_A_LEVEL = 2
_MOST_WEIGHTS_OF_LEVELS = 100_000
_MOST_DENSE_LEVELS = 12


class _Number:
    """Standardised, with blanks at the mean and marked. Fences stop outliers, but leave room for a trend."""

    def __init__(self, column: Column, rows: Ints) -> None:
        known = np.sort(column.values[rows][~column.missing[rows]])
        self._marks_blanks = _FEWEST_ROWS_OF_A_LEVEL <= len(rows) - len(known) < len(rows)
        self._varies = len(known) > 0 and bool(known[0] < known[-1])
        self.width = self._varies + self._marks_blanks
        if not self._varies:
            return
        tail = math.ceil(_TAIL_SHARE * len(known)) if len(known) >= 10 else 0
        bulk = known[[tail, -1 - tail] if known[tail] < known[-1 - tail] else [0, -1]]
        self._exponent = unit_exponent(bulk)
        low, high = np.ldexp(bulk, self._exponent)
        self._fences = (
            low - (high - low) * self._room(known[0], low, high - low),
            high + (high - low) * self._room(known[-1], high, high - low),
        )
        fenced = self._fenced(known)
        self._centre = mean(fenced)
        self._spread = math.sqrt(mean(np.square(fenced - self._centre)))

    def encode(self, column: Column, rows: Ints) -> list[Floats]:
        values = column.values[rows]
        blank = np.isnan(values)
        encoded = [blank.astype(np.float64)] if self._marks_blanks else []
        if self._varies:
            scores = (self._fenced(values) - self._centre) / self._spread
            encoded.append(np.where(blank, 0.0, np.clip(scores, -_FARTHEST_SCORE, _FARTHEST_SCORE)))
        return encoded

    def _room(self, extreme: float, edge: float, span: float) -> float:
        """How many spans the fence lies beyond the bulk: none on a side that is known to hold wild values."""
        with np.errstate(over="ignore"):
            wild = abs(np.ldexp(extreme, self._exponent) - edge) > _SPANS_TO_WILD * span
        return 0.0 if wild else _SPANS_TO_FENCE

    def _fenced(self, values: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return np.clip(np.ldexp(values, self._exponent), *self._fences)


class _Category:
    """An indicator for each common level, of which blank may be one. Rare and unseen ones share the last."""

    def __init__(self, column: Column, rows: Ints, most_levels: int) -> None:
        counts = np.bincount(column.codes[rows] + 1, minlength=len(column.levels) + 2)
        common = np.argsort(-counts, kind="stable")[:most_levels]
        common = common[counts[common] >= _FEWEST_ROWS_OF_A_LEVEL]
        self._places = np.full(len(counts), len(common), np.int32)
        self._places[common] = np.arange(len(common))
        self._shares = np.bincount(self.places(column, rows)) / len(rows)
        self.levels = len(common) + 1
        self.width = len(self._shares) if len(self._shares) > 1 else 0

    def places(self, column: Column, rows: Ints) -> Codes:
        return self._places.take(column.codes[rows] + 1, mode="clip")

    def encode(self, column: Column, rows: Ints) -> list[Floats]:
        """Centred, which spares the solver a tug of war with the intercept."""
        places = self.places(column, rows)
        return [(places == place) - share for place, share in enumerate(self._shares)]


@dataclass(frozen=True)
class Matrix:
    """Some rows of the design. Weights are (models, terms), and scores and residuals (models, rows)."""

    dense: Floats
    """(terms, rows), the intercept first."""
    indicators: Sequence[Codes]
    """For each category of many levels, the term that is 1 in each row."""
    terms: int

    def scores(self, weights: Floats) -> Floats:
        """Exact for weights from `Design.rounded`."""
        scores = weights[:, : len(self.dense)] @ self.dense
        for terms in self.indicators:
            scores += weights.take(terms, axis=1)
        return scores

    def gradient(self, residuals: Floats, reach: float) -> Floats:
        gradient = np.zeros((len(residuals), self.terms))
        gradient[:, : len(self.dense)] = exact_factor(residuals, reach) @ self.dense.T
        for terms in self.indicators:
            for total, residual in zip(gradient, residuals, strict=True):
                total += np.bincount(terms, residual, self.terms)
        return gradient

    def reach(self) -> float:
        """What `gradient` needs to know: the largest sum of one term's sizes."""
        return float(row_totals(np.abs(self.dense)).max())

    def squares(self) -> Floats:
        squares = np.zeros(self.terms)
        squares[: len(self.dense)] = row_totals(np.square(self.dense))
        for terms in self.indicators:
            squares += np.bincount(terms, minlength=self.terms)
        return squares


class LinearDesign:
    def __init__(self, parts: Sequence[_Number | _Category]) -> None:
        self._sparse = {
            at: part
            for at, part in enumerate(parts)
            if isinstance(part, _Category) and part.width > _MOST_DENSE_LEVELS
        }
        self._dense = {at: part for at, part in enumerate(parts) if part.width and at not in self._sparse}
        self._dense_terms = 1 + sum(part.width for part in self._dense.values())
        self.terms = self._dense_terms + sum(part.levels for part in self._sparse.values())
        self.cells_per_row = self._dense_terms + 4 * len(self._sparse)
        """The work that a row takes. Looking a weight up costs about as much as four products."""

    def matrix(self, rows: Rows) -> Matrix:
        encoded = (
            term for at, part in self._dense.items() for term in part.encode(rows.features[at], rows.at)
        )
        dense = np.stack([np.ones(len(rows)), *encoded])
        indicators, terms = [], len(dense)
        for at, part in self._sparse.items():
            indicators.append(part.places(rows.features[at], rows.at) + terms)
            terms += part.levels
        return Matrix(on_grid(dense), indicators, terms)

    def rounded(self, weights: Floats) -> Floats:
        """The nearest weights whose product with any row is exact."""
        return exact_factor(weights, self._dense_terms * _FARTHEST_SCORE)


def learn_design(columns: Sequence[Column], rows: Ints, outputs: int) -> Steps[LinearDesign]:
    categories = max(sum(column.is_coded for column in columns), 1)
    most_levels = max(_MOST_WEIGHTS_OF_LEVELS // (categories * outputs), _MOST_DENSE_LEVELS)
    parts: list[_Number | _Category] = []
    for column in columns:
        parts.append(_Category(column, rows, most_levels) if column.is_coded else _Number(column, rows))
        yield len(parts) / len(columns)
    return LinearDesign(parts)


def on_grid(terms: Floats) -> Floats:
    return np.rint(terms * (1 << _GRID_BITS)) / (1 << _GRID_BITS)


def exact_factor(factor: Floats, reach: float) -> Floats:
    """`factor` with as few bits as multiply exactly with grid numbers whose sizes add up to `reach`."""
    largest = max(float(np.abs(factor).max()), 1e-100)
    scale = math.ldexp(1.0, _EXACT_BITS - _GRID_BITS - math.frexp(largest * reach)[1])
    return np.rint(factor * scale) / scale
