"""The terms of a linear model that reads text, in blocks: n-grams, sentence vectors and other columns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from foldwise.aliases import Floats
from foldwise.errors import InputError
from foldwise.features.text.grams import grams_of
from foldwise.features.text.vocabulary import Vocabulary
from foldwise.learners.learner import Rows
from foldwise.learners.linear.design import LinearDesign, Matrix, exact_factor, on_grid
from foldwise.steps import Steps, finished

_SHAPES_WEIGHT = 0.1
_MOST_TERMS, _MOST_WEIGHTS = 300_000, 10_000_000


class Products(Protocol):
    """Some rows of a block. A row's scores have the same bits on every host, and beside any other rows."""

    def scores(self, weights: NDArray[Any], /) -> Floats: ...

    def gradient(self, residuals: Floats, /) -> NDArray[Any]: ...


class Block(Protocol):
    @property
    def weight(self) -> float:
        """How freely its terms move, beside those of other blocks of its kind."""

    def of(self, rows: Rows) -> Products: ...


@dataclass(frozen=True)
class Ngrams:
    at: int
    are_shapes: bool
    vocabulary: Vocabulary

    @classmethod
    def learn(cls, train: Rows, at: int, outputs: int) -> Steps[list["Ngrams"]]:
        column, most = train.features[at], min(_MOST_TERMS, _MOST_WEIGHTS // outputs)
        grams = yield from grams_of(column)
        kinds = {False: grams.wording, True: grams.shapes}
        return [cls(at, kind, Vocabulary(bags, column.codes[train.at], most)) for kind, bags in kinds.items()]

    @property
    def weight(self) -> float:
        return _SHAPES_WEIGHT if self.are_shapes else 1.0

    def of(self, rows: Rows) -> Products:
        column = rows.features[self.at]
        grams = finished(grams_of(column))
        return self.vocabulary.matrix(
            grams.shapes if self.are_shapes else grams.wording, column.codes[rows.at]
        )


@dataclass(frozen=True)
class Vectors:
    at: int
    weight = 1.0

    def of(self, rows: Rows) -> Products:
        column = rows.features[self.at]
        if column.vectors is None:
            raise InputError(
                f'The model learned "{column.name}" with sentence vectors, which these rows lack.'
            )
        codes, width = column.codes[rows.at], column.vectors.shape[1]
        dense = np.zeros((width, len(rows)))
        dense[:, codes >= 0] = column.vectors[codes[codes >= 0]].T
        return _Dense(Matrix(on_grid(dense), (), width), lambda weights: exact_factor(weights, width))


@dataclass(frozen=True)
class OtherColumns:
    """With the intercept."""

    at: Sequence[int]
    design: LinearDesign
    weight = 1 / 8

    def of(self, rows: Rows) -> Products:
        own = replace(rows, features=[rows.features[at] for at in self.at])
        return _Dense(self.design.matrix(own), self.design.rounded)


class _Dense:
    def __init__(self, matrix: Matrix, rounded: Callable[[Floats], Floats]) -> None:
        self._matrix, self._rounded, self._reach = matrix, rounded, matrix.reach()

    def scores(self, weights: Floats) -> Floats:
        return self._matrix.scores(self._rounded(weights))

    def gradient(self, residuals: Floats) -> Floats:
        return self._matrix.gradient(residuals, self._reach)
