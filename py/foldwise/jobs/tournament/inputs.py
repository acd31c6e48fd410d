"""A fold's columns as any estimator can take them. Every statistic comes from the training rows."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.features import Features
from foldwise.learners.learner import Fold
from foldwise.learners.reading import with_scores
from foldwise.numerics import unit_exponent

MOST_CATEGORIES = 32


def matrices(fold: Fold) -> tuple[Floats, Floats]:
    """Training and test matrices without blanks, less the columns that do not vary in training."""
    fold = with_scores(replace(fold, features=Features(fold.features, fold.train).of(fold.features)))
    rows, known = np.concatenate([fold.train, fold.test]), len(fold.train)
    columns = [
        encoded
        for column in fold.features
        for encoded in (
            _indicators(column.codes[rows].astype(np.int64), known)
            if column.is_coded
            else _standardised(column.values[rows], known)
        )
        if np.ptp(encoded[:known]) > 0
    ]
    matrix = np.stack(columns or [np.zeros(len(rows))], axis=1)
    return matrix[:known], matrix[known:]


def _indicators(codes: Ints, known: int) -> Iterator[Floats]:
    """One for each of the commonest categories, of which blank can be one. Two categories need only one."""
    seen, counts = np.unique(codes[:known], return_counts=True)
    commonest = seen[np.argsort(-counts, kind="stable")[:MOST_CATEGORIES]]
    for code in commonest[1:] if len(seen) == 2 else np.sort(commonest):
        yield (codes == code).astype(np.float64)


def _standardised(values: Floats, known: int) -> Iterator[Floats]:
    """With the median for a blank, and then a column that marks the blanks."""
    is_blank = np.isnan(values)
    present = values[:known][~is_blank[:known]]
    if len(present):
        filled = np.ldexp(np.where(is_blank, np.median(present), values), unit_exponent(present))
        yield (filled - filled[:known].mean()) / (filled[:known].std() or 1)
    yield is_blank.astype(np.float64)
