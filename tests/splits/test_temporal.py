from itertools import pairwise

import numpy as np
import pytest

from foldwise.errors import InputError
from foldwise.splits import RollingOrigin
from foldwise.table import ReadOptions, read_table
from tests.splits.tables import days, rows_tested, splits_of, table_of


def series(times, **choices):
    return splits_of(table_of(y=np.arange(len(times)) / 2, t=times), time="t", **choices)


def random_times(seed):
    random = np.random.RandomState(seed)
    distinct = np.cumsum(random.randint(1, 4, random.randint(30, 90)))
    return random.permutation(np.repeat(distinct, random.randint(1, 9, len(distinct))))


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("design", [{}, {"folds": 7}, {"horizon": 5}, {"horizon": 2, "folds": 4}])
def test_windows_follow_each_other_and_train_on_all_rows_before_their_gap(seed, design):
    times, gap = random_times(seed), seed % 4
    splits = series(times, gap=gap, **design)
    assert len(splits) == design.get("folds", len(splits))
    for split in splits:
        first, last = times[split.test].min(), times[split.test].max()
        assert split.train.tolist() == np.flatnonzero(times < first - gap).tolist() != []
        assert split.test.tolist() == np.flatnonzero((times >= first) & (times <= last)).tolist()
        assert last - first < design.get("horizon", np.inf)
    tested = np.concatenate([np.sort(times[split.test]) for split in splits])
    assert tested.tolist() == np.sort(times)[-len(tested) :].tolist()


@pytest.mark.parametrize("seed", range(12))
def test_a_three_way_split_is_in_time_order_with_the_nearest_test_size(seed):
    times, gap = random_times(seed), seed % 3
    (split,) = series(times, holdout=True, gap=gap)
    for earlier, later in pairwise(split.parts.values()):
        assert times[earlier].max() == times[times < times[later].min() - gap].max()
    wanted = int(0.15 * len(times) + 0.5)
    assert abs(len(split.test) - wanted) == min(abs((times >= time).sum() - wanted) for time in times)


def test_by_default_the_later_half_is_tested_in_five_windows():
    assert rows_tested(series(np.arange(20))) == [[10, 11], [12, 13], [14, 15], [16, 17], [18, 19]]


def test_few_distinct_times_give_fewer_windows():
    assert rows_tested(series([2021, 2022, 2023, 2024] * 2)) == [[2, 6], [3, 7]]


def test_a_long_horizon_gets_only_the_windows_that_leave_half_for_training():
    assert [len(split.train) for split in series(np.arange(100), horizon=20)] == [60, 80]
    assert [len(split.train) for split in series(np.arange(100), horizon=70)] == [30]


def test_one_time_alone_cannot_be_split():
    with pytest.raises(InputError, match="1 distinct time,"):
        series([5] * 10)


def test_a_bare_horizon_counts_distinct_dates_and_a_unit_counts_the_calendar():
    mondays = days("2024-01-01", 20, step=7)
    assert rows_tested(series(mondays, horizon=3, folds=2)) == [[14, 15, 16], [17, 18, 19]]
    assert rows_tested(series(mondays, horizon="3 days", folds=2)) == [[18], [19]]
    assert series(mondays, horizon="3w", gap="7d").digest == series(mondays, horizon=3, gap=1).digest


@pytest.mark.parametrize("day", ["first", "28th", "last"])
def test_a_month_is_a_calendar_month(day):
    firsts = np.arange("2022-01", "2024-06", dtype="datetime64[M]").astype("datetime64[D]")
    dates = firsts + np.timedelta64({"first": 0, "28th": 27, "last": -1}[day], "D")
    by_month = series(dates, horizon="1 month", gap="1 month", folds=26)
    assert [(s.train[-1], *s.test) for s in by_month] == [(row - 2, row) for row in range(3, 29)]


def test_decimal_times_do_not_slip_into_the_wrong_window():
    tenths = np.arange(30) / 10
    assert series(tenths, horizon=0.3, gap=0.1).digest == series(np.arange(30), horizon=3, gap=1).digest


def test_rows_without_a_time_are_in_no_split():
    splits = series([1, np.nan, 2, 3, np.nan, 4], folds=2)
    assert [(split.train.tolist(), split.test.tolist()) for split in splits] == [
        ([0, 2], [3]),
        ([0, 2, 3], [5]),
    ]


def test_a_series_key_does_not_change_the_windows():
    table = table_of(y=np.arange(60) / 2, t=np.arange(60) // 3, g=list("abc") * 20)
    assert splits_of(table, time="t", group="g").digest == splits_of(table, time="t").digest


def test_dates_that_could_be_day_or_month_first_need_their_order():
    data = b"t,y\n04/05/2024,1.5\n05/04/2024,2.5\n"
    with pytest.raises(InputError, match="`date_order="):
        splits_of(read_table(data, "dates.csv"), time="t")
    for order, latest in (("dmy", 0), ("mdy", 1)):
        table = read_table(data, "dates.csv", ReadOptions(date_order=order))
        assert rows_tested(splits_of(table, time="t")) == [[latest]]


@pytest.mark.parametrize("kind", [int, float])
def test_times_from_an_array_of_objects_are_still_numbers(kind):
    times = np.array([kind(10 * step) for step in range(8)], object)
    (split,) = RollingOrigin(folds=1, horizon=20).splits(times, groups=times)
    assert split.test.tolist() == [6, 7]
