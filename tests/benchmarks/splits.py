"""Making a million rows' splits beside scikit-learn, and screening long and wide tables."""

import time
from statistics import median

import numpy as np
from sklearn import model_selection as sklearn

from foldwise.jobs.planning import review
from foldwise.jobs.question import Question
from foldwise.splits import SEED, StratifiedGroupKFold
from tests.splits.tables import splits_of, table_of

ROWS = 1_000_000
TEST_ROWS = 250_000
RUNS = 3


def seconds(*contenders):
    """The median processor time of each function, taking turns so that all meet the same load."""
    timings = [[] for _ in contenders]
    for _ in range(RUNS):
        for contender, taken in zip(contenders, timings, strict=True):
            start = time.process_time()
            contender()
            taken.append(time.process_time() - start)
    return [median(taken) for taken in timings]


def beside_scikit_learn():
    """Foldwise starts from the table, so its time includes reading the target and numbering the groups."""
    random = np.random.RandomState(0)
    classes, amounts = random.randint(3, size=ROWS), random.rand(ROWS)
    groups, times = random.randint(50_000, size=ROWS), random.randint(2_000, size=ROWS)
    labelled, measured = (table_of(y=y, g=groups, t=times) for y in (classes, amounts))
    holdout = {"n_splits": 1, "test_size": TEST_ROWS, "random_state": SEED}
    folds = {"n_splits": 3, "shuffle": True, "random_state": SEED}

    def plain_holdout():
        return sklearn.train_test_split(np.arange(ROWS), test_size=TEST_ROWS, random_state=SEED)

    def by_time():
        order = np.argsort(times, kind="stable")
        return [
            (order[a], order[b]) for a, b in sklearn.TimeSeriesSplit(5, test_size=ROWS // 10).split(order)
        ]

    def by(splitter, y=None, groups=None):
        return lambda: list(splitter.split(amounts, y, groups))

    return [
        ("stratified holdout", labelled, {}, by(sklearn.StratifiedShuffleSplit(**holdout), classes)),
        ("plain holdout, against train_test_split", measured, {}, plain_holdout),
        # This is one shuffle and no more. Foldwise makes the same shuffle, and then puts the rows in order.
        ("plain holdout, against ShuffleSplit", measured, {}, by(sklearn.ShuffleSplit(**holdout))),
        ("stratified 3-fold", labelled, {"folds": 3}, by(sklearn.StratifiedKFold(**folds), classes)),
        ("plain 3-fold", measured, {"folds": 3}, by(sklearn.KFold(**folds))),
        (
            "grouped holdout",
            measured,
            {"group": "g"},
            by(sklearn.GroupShuffleSplit(1, test_size=0.25), None, groups),
        ),
        ("grouped 3-fold", measured, {"group": "g", "folds": 3}, by(sklearn.GroupKFold(3), None, groups)),
        ("5 windows in time", measured, {"time": "t", "folds": 5}, by_time),
    ]


def screening(rows, columns):
    random = np.random.RandomState(0)
    kinds = (lambda: random.randn(rows), lambda: random.randint(100, size=rows))
    table = table_of(y=random.randint(2, size=rows), **{f"x{i}": kinds[i % 2]() for i in range(columns)})
    (taken,) = seconds(lambda: review(table, Question("y")))
    return f"Leakage screen, {rows:,} rows × {columns:,} columns", f"{taken:.2f} s", "none set"


def many_classes():
    random = np.random.RandomState(0)
    labels, groups = random.randint(1_000, size=20_000), random.randint(2_000, size=20_000)
    (taken,) = seconds(lambda: StratifiedGroupKFold(repeats=3).splits(labels, labels, groups))
    return "Grouped 3-fold, 3 repeats, of 2,000 groups with 1,000 classes", f"{taken:.2f} s", "none set"


def run() -> list[tuple[str, str, str]]:
    results = []
    for name, table, choices, theirs in beside_scikit_learn():
        ours, peer = seconds(lambda table=table, choices=choices: splits_of(table, **choices), theirs)
        measured = f"{ours * 1000:.0f} ms; scikit-learn {peer * 1000:.0f} ms ({ours / peer:.2f}×)"
        results.append((f"Splits of a million rows, {name}", measured, "at most 1× scikit-learn"))
    return [*results, many_classes(), screening(ROWS, 20), screening(5_000, 2_000)]
