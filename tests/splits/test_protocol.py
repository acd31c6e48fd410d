import numpy as np
import pytest

from foldwise.errors import InputError
from foldwise.splits import protocol_repeats
from tests.splits.samples import REGIMES, mixed_table
from tests.splits.tables import rows_tested, splits_of, table_of


def test_nine_stratified_rows_give_the_known_indices():
    splits = splits_of(table_of(y=list("aaaaaabbb"))).first_repeats(2)
    assert rows_tested(splits) == [[1, 3, 8], [0, 2, 6], [4, 5, 7], [2, 4, 7], [1, 5, 8], [0, 3, 6]]


@pytest.mark.parametrize(("y", "choices"), [(np.arange(9) / 2, {}), (list("aaaaaabbb"), {"stratify": False})])
def test_nine_plain_rows_give_the_known_indices(y, choices):
    splits = splits_of(table_of(y=y), **choices).first_repeats(2)
    assert rows_tested(splits) == [[6, 7, 8], [1, 2, 3], [0, 4, 5], [0, 3, 8], [4, 5, 6], [1, 2, 7]]


@pytest.mark.parametrize(
    ("rows", "repeats"),
    [(749, 20), (750, 10), (3_749, 10), (3_750, 3), (374_999, 3), (375_000, 1), (999_999, 1)],
)
def test_repeats_fall_as_the_table_grows(rows, repeats):
    splits = splits_of(table_of(y=np.arange(rows)))
    assert (splits.repeats, splits.folds, protocol_repeats(rows)) == (repeats, 3, repeats)


def test_a_million_rows_get_one_holdout_of_the_nearest_size_in_every_regime():
    table = mixed_table(1_000_000, 40_000)
    y, groups, times = (table.column(name).values for name in "ygt")
    (iid,), (grouped,), (temporal,) = (splits_of(table, **choices) for choices in REGIMES.values())
    for split in (iid, grouped, temporal):
        assert split.validation is None
        assert len(split.train) + len(split.test) == 1_000_000
    assert len(iid.test) == len(grouped.test) == 250_000
    for label in range(4):
        assert abs((y[iid.test] == label).sum() - (y == label).sum() / 4) < 1
        assert (y[grouped.test] == label).mean() == pytest.approx((y == label).mean(), abs=0.002)
    assert not np.isin(groups[grouped.test], groups[grouped.train]).any()
    assert times[temporal.train].max() < times[temporal.test].min()
    possible = np.cumsum(np.unique(times, return_counts=True)[1][::-1])
    assert abs(len(temporal.test) - 250_000) == np.abs(possible - 250_000).min()


def test_rows_with_a_blank_target_keep_their_positions_and_are_in_no_split():
    splits = splits_of(table_of(y=["", *"aaa", "", *"aaabbb"]))
    assert rows_tested(splits)[:3] == [[2, 5, 10], [1, 3, 8], [6, 7, 9]]
    assert all(sorted([*split.train, *split.test]) == [1, 2, 3, 5, 6, 7, 8, 9, 10] for split in splits)


def test_only_labelled_rows_count_towards_the_repeats():
    assert splits_of(table_of(y=[*range(749), *[np.nan] * 100])).repeats == 20


def test_groups_count_instead_of_rows_when_each_has_one_label():
    groups = np.arange(4_000) // 40
    assert splits_of(table_of(y=groups % 2, g=groups), group="g").repeats == 20
    assert splits_of(table_of(y=groups / 7, g=groups), group="g").repeats == 20
    assert splits_of(table_of(y=np.arange(4_000) % 2, g=groups), group="g").repeats == 3


@pytest.mark.parametrize("choices", REGIMES.values(), ids=REGIMES)
def test_a_holdout_is_70_15_15_by_default(choices):
    rows = np.arange(200)
    (split,) = splits_of(table_of(y=rows % 2, g=rows // 5, t=-(rows // 10)), holdout=True, **choices)
    assert [len(part) for part in split.parts.values()] == [140, 30, 30]
    assert sorted(np.concatenate(list(split.parts.values()))) == rows.tolist()


def test_shares_are_read_as_train_validation_test():
    table = table_of(y=np.arange(200))
    (three,), (two,) = splits_of(table, shares="60/30/10"), splits_of(table, shares="87.5/12.5")
    assert (len(three.train), len(three.validation), len(three.test)) == (120, 60, 20)
    assert (len(two.train), two.validation, len(two.test)) == (175, None, 25)


def test_a_class_of_one_row_goes_to_training_in_a_holdout():
    (split,) = splits_of(table_of(y=["a"] * 50 + ["b"] * 49 + ["c"]), shares="30/70")
    assert (99 in split.train, len(split.test)) == (True, 70)


def test_leaving_one_out_is_not_repeated():
    assert sorted(rows_tested(splits_of(table_of(y=np.arange(5) / 2), folds=5))) == [[0], [1], [2], [3], [4]]


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"folds": 7}, "7 folds need at least 7 rows"),
        ({"folds": 1}, "no rows to train on"),
        ({"folds": 0}, "from 1"),
        ({"shares": "70/20"}, "add up to 100"),
        ({"shares": "100/0"}, "above 0"),
        ({"shares": "2/49/49"}, "6 rows are too few"),
        ({"holdout": True, "folds": 3}, "`folds`"),
        ({"horizon": 3}, "needs a time column"),
        ({"group": "g"}, "form only 2. Ask for fewer folds"),
        ({"group": "g", "holdout": True}, "at least 3 groups"),
        ({"group": "y"}, "column to predict"),
        ({"group": "t", "time": "t"}, "both the time and a group"),
        ({"time": "g"}, 'such as "u", which have no order'),
        ({"time": "t", "horizon": "2 days"}, "holds numbers, not dates"),
        ({"time": "t", "horizon": "soon"}, "not a length of time"),
        ({"time": "t", "horizon": 0}, "holds no rows"),
        ({"time": "t", "horizon": "1.5 steps"}, "not a whole number"),
        ({"time": "t", "gap": -1}, "not a length of time"),
        ({"time": "t", "horizon": 6}, "too little for a horizon of 6"),
        ({"time": "t", "gap": 5}, "and a gap of 5"),
        ({"time": "t", "folds": 6}, "too little for 6 test windows"),
    ],
)
def test_an_impossible_design_is_refused_with_its_cause(choices, message):
    with pytest.raises(InputError, match=message):
        splits_of(table_of(y=list("ababab"), g=list("uuuvvv"), t=range(6)), **choices)
