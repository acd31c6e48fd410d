import numpy as np
import pandas as pd
import pytest
from sklearn import model_selection as theirs
from sklearn.datasets import load_iris
from sklearn.tree import DecisionTreeClassifier

from foldwise import splits as ours
from foldwise.desktop.files import load_table
from foldwise.errors import InputError
from foldwise.jobs.planning import prepare
from foldwise.jobs.question import Question
from tests.splits.tables import splits_of, table_of
from tests.splits.test_grouped import random_groups

pytestmark = pytest.mark.filterwarnings("ignore:The least populated class")


def as_lists(pairs):
    return [[sorted(rows.tolist()) for rows in pair] for pair in pairs]


def random_labels(seed):
    random = np.random.RandomState(seed)
    rows = random.randint(80, 400)
    return np.array(list("qzamb"))[(random.randint(2, 6) * random.rand(rows) ** 2).astype(int)]


@pytest.mark.parametrize("seed", range(25))
def test_k_fold_has_scikit_learns_indices(seed):
    y, folds = random_labels(seed), 2 + seed % 9
    for mine, oracle in (
        (ours.KFold, theirs.RepeatedKFold),
        (ours.StratifiedKFold, theirs.RepeatedStratifiedKFold),
    ):
        expected = oracle(n_splits=folds, n_repeats=3, random_state=seed).split(y, y)
        assert as_lists(mine(folds, 3, seed).split(y, y)) == as_lists(expected)


@pytest.mark.parametrize("seed", range(25))
@pytest.mark.parametrize("shares", ["75/25", "70/15/15"])
def test_a_holdout_has_scikit_learns_training_and_test_rows(seed, shares):
    y = random_labels(seed)
    for stratify, oracle in ((False, theirs.ShuffleSplit), (True, theirs.StratifiedShuffleSplit)):
        (split,) = ours.Holdout(shares, stratify, seed).splits(y, y)
        expected = oracle(1, train_size=len(split.train), test_size=len(split.test), random_state=seed)
        assert as_lists([(split.train, split.test)]) == as_lists(expected.split(y, y))


def test_the_million_row_holdout_is_train_test_split():
    y = np.random.RandomState(0).randint(3, size=1_000_000)
    _, expected = theirs.train_test_split(np.arange(len(y)), test_size=250_000, stratify=y, random_state=4267)
    assert np.array_equal(splits_of(table_of(y=y))[0].test, np.sort(expected))


@pytest.mark.parametrize(
    ("name", "target", "repeats"),
    [
        ("credit_g", "class", 10),
        ("concrete", "strength", 10),
        ("chile_vote", "vote", 10),
        ("hypothyroid", "Class", 3),
    ],
)
def test_real_tables_get_scikit_learns_indices(shared, name, target, repeats):
    path = shared / "tables" / f"{name}.csv"
    y = pd.read_csv(path)[target].dropna()
    oracle = theirs.RepeatedKFold if y.dtype.kind == "f" else theirs.RepeatedStratifiedKFold
    expected = oracle(n_splits=3, n_repeats=repeats, random_state=4267).split(y, y)
    splits = prepare(load_table(path), Question(target, regime="iid")).splits
    assert as_lists(splits.split()) == as_lists([y.index[rows] for rows in pair] for pair in expected)


@pytest.mark.parametrize(("folds", "horizon", "gap"), [(5, 10, 0), (3, 7, 4), (2, 1, 30)])
def test_windows_over_evenly_spaced_rows_are_time_series_split(folds, horizon, gap):
    rows = np.arange(100)
    expected = theirs.TimeSeriesSplit(folds, test_size=horizon, gap=gap).split(rows)
    assert as_lists(ours.RollingOrigin(folds, horizon, gap).split(rows)) == as_lists(expected)


def test_grouped_folds_are_on_average_no_less_even_than_scikit_learns():
    def unevenness(splitter, groups, labels):
        counts = np.array(
            [np.bincount(labels[test], minlength=6) for _, test in splitter.split(groups, labels, groups)]
        )
        sizes, shares = counts.sum(axis=1), counts / np.maximum(counts.sum(axis=0), 1)
        return np.ptp(sizes) / len(groups), np.ptp(shares, axis=0).mean()

    cases = [case for seed in range(30) if (case := random_groups(seed, 200))[0].max() >= 15]
    mine, oracle = (
        np.mean([unevenness(splitter, *case) for case in cases], axis=0)
        for splitter in (ours.StratifiedGroupKFold(3), theirs.StratifiedGroupKFold(3))
    )
    assert (mine <= oracle).all(), (mine, oracle)


@pytest.mark.parametrize(
    ("cv", "count"),
    [
        (ours.KFold(4), 4),
        (ours.StratifiedKFold(repeats=2), 6),
        (ours.GroupKFold(), 3),
        (ours.StratifiedGroupKFold(5), 5),
        (ours.RollingOrigin(horizon=2), 3),
        (ours.Holdout(stratify=True), 1),
        (ours.GroupHoldout(), 1),
        (ours.TimeHoldout(gap=1), 1),
        (splits_of(table_of(y=load_iris().target)).first_repeats(1), 3),
    ],
)
def test_a_splitter_works_as_cv(cv, count):
    features, y = load_iris(return_X_y=True, as_frame=True)
    groups, model = np.arange(150) % 15, DecisionTreeClassifier(random_state=0)
    scores = theirs.cross_val_score(model, features, y, groups=groups, cv=cv)
    search = theirs.GridSearchCV(model, {"max_depth": [1, 3]}, cv=cv).fit(features, y, groups=groups)
    assert (len(scores), search.n_splits_, search.best_params_) == (count, count, {"max_depth": 3})


def test_a_search_over_a_three_way_split_never_scores_the_test_rows():
    rows = np.arange(100)
    (split,) = ours.Holdout().splits(rows)
    assert as_lists(ours.Holdout().split(rows)) == as_lists([(split.train, split.validation)])


def test_pandas_dates_serve_as_times():
    dates = pd.Series(pd.date_range("2024-01-01", periods=30))[::-1]
    ((train, test),) = ours.RollingOrigin(1, "1 week", "2 days").split(dates, groups=dates)
    assert (train.tolist(), test.tolist()) == (list(range(9, 30)), list(range(7)))


@pytest.mark.parametrize(
    ("splitter", "arguments", "message"),
    [
        (ours.GroupKFold(), {}, "needs groups .* none was given"),
        (ours.StratifiedKFold(), {"y": [0, 1]}, r"its shape is \(2,\)"),
        (ours.StratifiedKFold(), {"y": [0.5, 1, 2, 3]}, "fractions"),
        (ours.StratifiedKFold(), {"y": pd.Series(["a", "b", None, "a"])}, "blanks"),
        (splits_of(table_of(y=list("ababab"))), {}, "a table of 6 rows, but X has 4"),
        (ours.Holdout(shares=(80, 20)), {}, "train/test as 80/20"),
        (ours.RollingOrigin(), {"groups": [1, 2, np.nan, 4]}, "blank time"),
        (ours.RollingOrigin(), {"groups": list("abcd")}, "dates or numbers"),
    ],
)
def test_missing_or_unfit_arguments_are_named(splitter, arguments, message):
    with pytest.raises(InputError, match=message):
        splitter.split(np.zeros(4), **arguments)


@pytest.mark.parametrize(
    ("splitter", "name", "value"),
    [
        (ours.KFold, "folds", 2.5),
        (ours.KFold, "repeats", 0),
        (ours.GroupKFold, "seed", None),
        (ours.Holdout, "seed", -1),
        (ours.RollingOrigin, "folds", 0.5),
    ],
)
def test_a_count_or_seed_that_is_not_a_whole_number_is_refused(splitter, name, value):
    with pytest.raises(InputError, match=f"`{name}` must be a whole number"):
        splitter(**{name: value})


def test_several_columns_form_one_group_for_each_combination():
    keys = pd.DataFrame({"shop": list("aabbaabb"), "till": [1, 2, 1, 2] * 2})
    tested = [test.tolist() for _, test in ours.GroupKFold(4).split(keys, groups=keys)]
    assert tested == [[0, 4], [1, 5], [2, 6], [3, 7]]
