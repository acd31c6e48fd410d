"""Random splits of independent rows.

Each draws from `RandomState` just as its scikit-learn counterpart does, so their indices agree.
"""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np
from numpy.random import RandomState
from numpy.typing import NDArray

from foldwise.aliases import Ints
from foldwise.errors import InputError
from foldwise.splits.counting import number_by_appearance, number_by_value, positions, stable_order, tally
from foldwise.splits.design import Sizes
from foldwise.splits.model import Split
from foldwise.wording import mention

TRAIN, TEST, VALIDATION = range(3)


def k_fold(rows: int, labels: Ints | None, folds: int, repeats: int, seed: int) -> list[Split]:
    """The splits of `RepeatedKFold`, or of `RepeatedStratifiedKFold` when there are labels."""
    if rows < folds:
        raise InputError(
            f"{folds:,} folds need at least {folds:,} rows with a known target, but there are only {rows:,}. "
            f"Add rows, or ask for fewer folds ({mention('folds')})."
        )
    random = RandomState(seed)
    draws = _plain(rows, folds, random) if labels is None else _stratified(labels, folds, random)
    return splits_from_folds(islice(draws, repeats), folds)


def holdout(rows: int, labels: Ints | None, sizes: Sizes, seed: int) -> Split:
    """The split of `ShuffleSplit` or `StratifiedShuffleSplit`. The rows left over are for validation."""
    random = RandomState(seed)
    train = rows - sizes.test - sizes.validation
    part = np.full(rows, TRAIN, np.uint8)
    if labels is None:
        shuffled = random.permutation(rows)
        part[shuffled[: sizes.test]] = TEST
        part[shuffled[sizes.test + train :]] = VALIDATION
        return split_from_parts(part)

    labels = number_by_value(labels)
    counts = tally(labels)
    for_training = _with_every_class(_apportion(counts, train, random))
    for_testing = _apportion(counts - for_training, sizes.test, random)
    by_class = np.split(stable_order(labels), np.cumsum(counts)[:-1])
    for members, trained, tested in zip(by_class, for_training, for_testing, strict=True):
        random.shuffle(members)
        part[members[trained : trained + tested]] = TEST
        part[members[trained + tested :]] = VALIDATION
    return split_from_parts(part)


def splits_from_folds(repeats: Iterable[Ints], folds: int) -> list[Split]:
    """The splits that test each fold in turn, given every row's fold in each repeat."""
    return [
        Split(repeat, fold, positions(fold_of_row != fold), positions(fold_of_row == fold))
        for repeat, fold_of_row in enumerate(repeats)
        for fold in range(folds)
    ]


def split_from_parts(part: NDArray[np.uint8]) -> Split:
    validation = positions(part == VALIDATION)
    train, test = positions(part == TRAIN), positions(part == TEST)
    return Split(0, 0, train, test, validation if len(validation) else None)


def _plain(rows: int, folds: int, random: RandomState) -> Iterator[Ints]:
    sizes = [rows // folds + (fold < rows % folds) for fold in range(folds)]
    blocks = np.arange(folds, dtype=np.min_scalar_type(folds)).repeat(sizes)
    while True:
        fold_of_row = np.empty_like(blocks)
        fold_of_row[random.permutation(rows)] = blocks
        yield fold_of_row


def _stratified(labels: Ints, folds: int, random: RandomState) -> Iterator[Ints]:
    labels = number_by_appearance(labels)
    order = stable_order(labels)
    # Dealing the rows out in class order settles how many of each class a fold gets.
    dealt = (np.arange(len(labels)) % folds).astype(np.min_scalar_type(folds))
    by_class = [np.sort(cards, kind="stable") for cards in np.split(dealt, np.cumsum(tally(labels))[:-1])]
    while True:
        fold_of_row = np.empty_like(dealt)
        fold_of_row[order] = np.concatenate([random.permutation(cards) for cards in by_class])
        yield fold_of_row


def _apportion(counts: Ints, total: int, random: RandomState) -> Ints:
    """`total` rows shared among classes by largest remainder, with ties drawn at random."""
    exact = counts / counts.sum() * total
    given: Ints = np.floor(exact).astype(np.int64)
    remainders = exact - given
    for remainder in np.unique(remainders)[::-1]:
        if (short := total - int(given.sum())) == 0:
            break
        given[random.permutation(positions(remainders == remainder))[:short]] += 1
    return given


def _with_every_class(for_training: Ints) -> Ints:
    """Give a class that rounding left out one of the commonest class's places."""
    for left_out in positions(for_training == 0):
        if for_training.max() > 1:
            for_training[for_training.argmax()] -= 1
            for_training[left_out] = 1
    return for_training
