"""Which encoder each kind of column gets. Encoders learn from training rows, and then take any rows."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from foldwise.aliases import Floats, Ints
from foldwise.features.dates import Dates, days_between
from foldwise.features.numbers import Numbers
from foldwise.table import Column
from foldwise.table.matching import joined
from foldwise.table.options import ColumnType


class Categories:
    """Gives each level the code that it had in training. New levels come after those."""

    def __init__(self, column: Column, train: Ints, times: Floats | None) -> None:
        self._like = column.take(train[:0])

    def __call__(self, column: Column) -> list[Column]:
        return [coded_like(self._like, column)]


class Texts:
    """Passes text on whole. Its n-grams are no column, so the model that reads them fits a `Vocabulary`."""

    def __init__(self, column: Column, train: Ints, times: Floats | None) -> None:
        pass

    def __call__(self, column: Column) -> list[Column]:
        return [column]


def coded_like(like: Column, column: Column) -> Column:
    if like.type not in ("category", "boolean") or column.levels is like.levels:
        return column
    return joined(replace(like, codes=like.codes[:0]), column)


Encoder = Callable[[Column], list[Column]]
"""Gives the column itself as models take it, and then any that are made of it."""

_ENCODERS: dict[ColumnType, Callable[[Column, Ints, Floats | None], Encoder]] = {
    "number": Numbers,
    "date": Dates,
    "category": Categories,
    "boolean": Categories,
    "text": Texts,
}


class Features:
    """Turns columns like those that it was fitted on into the inputs of models."""

    def __init__(self, columns: Sequence[Column], train: Ints, times: Floats | None = None) -> None:
        """`times` are those of every table row, if the rows to predict come later than the training rows."""
        self._encoders = [_ENCODERS[column.type](column, train, times) for column in columns]

    def of(self, columns: Sequence[Column]) -> list[Column]:
        encoded = [encode(column) for encode, column in zip(self._encoders, columns, strict=True)]
        made = [column for each in encoded for column in each[1:]]
        return [*(each[0] for each in encoded), *made, *days_between(columns)]
