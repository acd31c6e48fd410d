from itertools import combinations, product

import numpy as np
import pytest

from foldwise.splits import GroupHoldout, GroupKFold, StratifiedGroupKFold
from tests.splits.tables import rows_tested, splits_of, table_of


def random_groups(seed, most_groups, most_classes=5):
    """Groups of skewed sizes whose classes are skewed too, and tied to the group for odd seeds."""
    random = np.random.RandomState(seed)
    count, classes = random.randint(4, most_groups + 1), random.randint(2, most_classes + 1)
    sizes = 1 + (random.choice([2, 8, 40]) * random.rand(count) * random.rand(count)).astype(int)
    groups = random.permutation(np.repeat(np.arange(count), sizes))
    draw = random.rand(count)[groups] if seed % 2 else random.rand(len(groups))
    return groups, (classes * draw * np.sqrt(draw) + 0.2 * random.rand(len(groups))).astype(int)


def confined_classes(labels, fold_of_row):
    return sum(len(set(fold_of_row[labels == label])) == 1 for label in set(labels))


def folds_by_repeat(splits, rows):
    fold_of_row = np.full((splits.repeats, rows), -1)
    for split in splits:
        fold_of_row[split.repeat, split.test] = split.fold
    return fold_of_row


def test_four_groups_in_four_folds_go_one_to_each():
    labels = ["0222", "222", "01222", "00011"]
    groups = [group for group, rows in enumerate(labels) for _ in rows]
    splits = splits_of(table_of(y=list("".join(labels)), g=groups), group="g", folds=4)
    assert sorted(sorted({groups[row] for row in split.test}) for split in splits) == [[0], [1], [2], [3]]


def test_the_one_partition_that_keeps_every_class_in_training_is_found():
    splits = splits_of(table_of(y=list("110022"), g=list("abbccd")), group="g", folds=2)
    assert rows_tested(splits) == [[0, 3, 4], [1, 2, 5]]


@pytest.mark.parametrize("seed", range(36))
def test_folds_keep_groups_whole_test_every_row_once_and_differ_between_repeats(seed):
    groups, labels = random_groups(seed, (8, 40, 400)[seed % 3])
    folds = 2 + seed // 12
    splits = StratifiedGroupKFold(folds, repeats=4, seed=seed).splits(groups, labels, groups)
    for split in splits:
        assert len(split.test) > 0
        assert not set(groups[split.train]) & set(groups[split.test])
        assert sorted([*split.train, *split.test]) == list(range(len(groups)))
    assert len(splits) == splits.repeats * folds
    assert sum(len(split.test) for split in splits) == splits.repeats * len(groups)
    assert (folds_by_repeat(splits, len(groups)) >= 0).all()
    partitions = {
        frozenset(tuple(s.test) for s in splits if s.repeat == repeat) for repeat in range(splits.repeats)
    }
    assert len(partitions) == splits.repeats
    assert splits.repeats == 4 or groups.max() < 12


@pytest.mark.parametrize("seed", range(60))
def test_no_partition_keeps_more_classes_in_training(seed):
    groups, labels = random_groups(seed, 7, most_classes=9)
    folds, count = 2 + seed % 3 // 2, groups.max() + 1
    every = (np.array((0, *rest)) for rest in product(range(folds), repeat=count - 1))
    fewest = min(confined_classes(labels, fold[groups]) for fold in every if len(set(fold)) == folds)
    splits = StratifiedGroupKFold(folds, repeats=3).splits(groups, labels, groups)
    assert {confined_classes(labels, fold) for fold in folds_by_repeat(splits, len(groups))} == {fewest}


@pytest.mark.parametrize("seed", range(20))
def test_fold_sizes_differ_by_no_more_than_the_largest_group(seed):
    groups, _ = random_groups(seed, (10, 100)[seed % 2])
    for fold in folds_by_repeat(GroupKFold(repeats=5).splits(groups, groups=groups), len(groups)):
        assert np.ptp(np.bincount(fold)) <= np.bincount(groups).max()


def test_small_groups_make_up_for_a_giant_one():
    groups = np.concatenate([np.zeros(3_000, int), np.arange(1, 7_001)])
    sizes = [len(split.test) for split in GroupKFold().splits(groups, groups=groups)]
    assert max(sizes) - min(sizes) <= 120


def test_a_class_in_two_of_many_groups_is_always_in_training():
    groups = np.arange(3_000) // 3
    labels = np.where(np.isin(groups, [17, 940]), 2, groups % 2)
    for split in StratifiedGroupKFold(repeats=10).splits(groups, labels, groups):
        assert 2 in labels[split.train]


def test_repeats_among_many_groups_are_unrelated():
    groups = np.arange(3_000) // 3
    first, second = folds_by_repeat(GroupKFold(repeats=2).splits(groups, groups=groups), 3_000)
    assert np.bincount(3 * first + second).max() < 3_000 / 9 * 1.4


def test_a_group_of_several_columns_is_their_combination():
    school, seat = np.arange(120) // 40, np.arange(120) % 4
    y = np.arange(120) / 7
    both = splits_of(table_of(y=y, school=school, seat=seat), group=["school", "seat"])
    assert both.digest == splits_of(table_of(y=y, g=4 * school + seat), group="g").digest


def test_renaming_groups_and_classes_changes_nothing():
    groups, labels = random_groups(3, 40)
    renamed = table_of(y=[f"c{9 - label}" for label in labels], g=[f"g{-group}" for group in groups])
    assert splits_of(renamed, group="g").digest == splits_of(table_of(y=labels, g=groups), group="g").digest


@pytest.mark.parametrize("blank", ["", np.nan])
def test_rows_with_a_blank_group_stay_together(blank):
    groups = [blank if row % 10 == 0 else type(blank)(row // 5) for row in range(100)]
    for split in splits_of(table_of(y=np.arange(100), g=groups), group="g"):
        assert np.count_nonzero(split.test % 10 == 0) in (0, 10)


@pytest.mark.parametrize("seed", range(30))
def test_a_holdout_has_the_nearest_size_that_whole_groups_allow(seed):
    groups, _ = random_groups(seed, 10)
    sizes = np.bincount(groups).tolist()
    possible = {sum(some) for count in range(1, len(sizes)) for some in combinations(sizes, count)}
    wanted = int(len(groups) / 4 + 0.5)
    (split,) = GroupHoldout("75/25").splits(groups, groups=groups)
    assert abs(len(split.test) - wanted) == min(abs(size - wanted) for size in possible)


@pytest.mark.parametrize("seed", range(30))
def test_a_three_way_split_keeps_groups_apart_and_classes_in_training(seed):
    groups, labels = random_groups(seed, (12, 600)[seed % 3 // 2])
    (split,) = GroupHoldout(stratify=True).splits(groups, labels, groups)
    parts = [set(groups[rows]) for rows in split.parts.values()]
    assert len(parts) == 3
    assert all(parts)
    assert sum(map(len, parts)) == groups.max() + 1
    if len(set(labels)) <= groups.max() - 1:
        assert set(labels[split.train]) == set(labels)
