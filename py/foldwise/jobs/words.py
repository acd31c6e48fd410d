"""The words that speak for each class. They are parts of cells, so a report holds them only if asked."""

from typing import TypedDict

import numpy as np

from foldwise.aliases import Ints
from foldwise.features.text.grams import tokenised, whole_words
from foldwise.features.text.lists import Lists
from foldwise.jobs.problem import Problem
from foldwise.learners.reading import worded_columns
from foldwise.numerics import log
from foldwise.splits.counting import tally
from foldwise.steps import finished
from foldwise.table import Column

MOST_WORDS = 8
_FEWEST_ROWS, _LEAST_LIFT, _DEVIATIONS = 2, 1.5, 3.0
_PRIOR_ROWS = 0.5


class TellingWords(TypedDict):
    column: str
    label: str
    """A class, or "lower" or "higher" for the lowest or highest third of an amount."""
    words: list[str]
    """The most telling first."""


def telling_words(problem: Problem) -> list[TellingWords]:
    """Count over all labelled rows. This describes the table, and no model learns from it."""
    fold = problem.fold(problem.layout.rows, problem.layout.rows[:0])
    names: tuple[str | None, ...] = problem.target.classes or ("lower", None, "higher")
    if fold.classes:
        kinds = fold.labels.astype(np.int64)
    else:
        ordered = np.sort(fold.labels)
        places = np.searchsorted(ordered, fold.labels) + np.searchsorted(ordered, fold.labels, "right")
        kinds = places.astype(np.int64) * 3 // (2 * len(ordered))
    return [
        {"column": column.name, "label": name, "words": words}
        for column in (fold.features[at] for at in worded_columns(fold))
        for name, words in zip(names, _of_each_kind(column, fold.train, kinds, len(names)), strict=True)
        if name is not None and words
    ]


def _of_each_kind(column: Column, rows: Ints, kinds: Ints, count: int) -> list[list[str]]:
    # A blank comes last, where its code of -1 finds it.
    said, spellings = finished(tokenised([*column.levels, ""], whole_words))
    of_row = Lists.of_pairs(said.owners, said.items.astype(np.int64), len(said)).take(column.codes[rows])
    words = of_row.items.astype(np.int64)
    pairs, inside = np.unique(kinds[of_row.owners] * len(spellings) + words, return_counts=True)
    kind, word = np.divmod(pairs, len(spellings))
    everywhere, share = tally(words)[word], tally(kinds)[kind] / len(rows)
    expected = everywhere * share
    is_telling = inside > np.maximum(
        _DEVIATIONS * np.sqrt(expected * (1 - share)) + expected, _FEWEST_ROWS - 1
    )
    # How much likelier a row of the class is to have it, weighed by how many do.
    lift = (inside + _PRIOR_ROWS * share) * (1 - share) / ((everywhere - inside + _PRIOR_ROWS) * share)
    is_telling &= lift > _LEAST_LIFT
    kind, word, merit = (
        kind[is_telling],
        word[is_telling],
        np.sqrt(inside[is_telling]) * log(lift[is_telling]),
    )
    best = np.argsort(-merit, kind="stable")
    return [
        [spellings[each] for each in word[best[kind[best] == own][:MOST_WORDS]].tolist()]
        for own in range(count)
    ]
