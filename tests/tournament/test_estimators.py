"""Entrants with scikit-learn's interface."""

import json
import pickle
import subprocess
import sys
from dataclasses import replace
from importlib import metadata

import numpy as np
import pandas as pd
import pytest
from scipy.stats import loguniform
from sklearn import clone, config_context, metrics
from sklearn.cluster import KMeans
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge, RidgeClassifier
from sklearn.model_selection import RandomizedSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

import foldwise
from foldwise.desktop.tournament.estimators import Estimator
from foldwise.desktop.tournament.fingerprint import fingerprint
from foldwise.jobs.tournament.inputs import matrices
from foldwise.learners.learner import Fold
from foldwise.table import Column
from tests.tournament.samples import ENTRIES, Mean, Unruly, errors_of, frame, write_index


def own_pipeline():
    numbers = make_pipeline(SimpleImputer(), StandardScaler())
    columns = make_column_transformer(
        (numbers, ["size"]), (OneHotEncoder(handle_unknown="ignore"), ["colour"])
    )
    return make_pipeline(columns, LogisticRegression())


def fold_of(sizes, colours, labels=(0, 1, 1, 0), classes=2):
    """Four training rows, and the rest to test."""
    levels = ["blue", "green", "red"]
    columns = [
        Column("size", "number", np.array(sizes, float)),
        Column("colour", "category", codes=np.array(colours, np.int32), levels=levels),
    ]
    return Fold(columns, np.arange(4), np.arange(4, len(sizes)), np.array(labels), classes)


def test_estimators_are_scored_as_scikit_learn_would_and_those_that_fail_or_crash_end_nothing(tmp_path):
    pipeline = own_pipeline()
    estimators = {
        "own columns": pipeline,
        "ridge": (RidgeClassifier(), Ridge()),
        "forest": RandomForestRegressor(5),
        "mean": Mean(),
        **{does: Unruly(does) for does in ("raise", "nan", "crash")},
    }
    options = {"models": "constant", "repeats": 1, "workers": 1, "out": tmp_path / "out"}
    index = write_index(tmp_path, "churn", "sales")
    report = foldwise.tournament(index, estimators=estimators, as_frame="own columns", **options)
    errors = errors_of(report)

    assert not hasattr(pipeline[-1], "coef_"), "only clones are fitted"
    assert estimators["forest"].random_state is None
    table, expected = pd.read_csv(tmp_path / "churn.csv"), []
    splits = json.loads((tmp_path / "out" / "splits" / "churn.splits.json").read_text())["splits"]
    for train, test in splits["0"].values():
        chances = pipeline.fit(table.iloc[train], table["left"][train]).predict_proba(table.iloc[test])
        expected.append(1 - metrics.roc_auc_score(table["left"][test], chances[:, 1]))
    assert errors["churn", "own columns"] == pytest.approx(expected)
    assert errors["sales", "mean"] == pytest.approx(errors["sales", "constant"])
    for name in ("churn", "sales"):
        assert np.mean(errors[name, "ridge"]) < 0.9 * np.mean(errors[name, "constant"])

    assert errors["sales", "crash"] == [None, *errors["sales", "mean"][1:]]
    assert [(each["entrant"], each["splits"], each["message"]) for each in report["failures"]] == [
        ("raise", 3, "ValueError: no convergence"),
        ("nan", 3, "Some of its predictions are not numbers."),
        ("crash", 1, "Its process crashed twice: it was killed, perhaps for lack of memory."),
    ]
    assert '"own columns" did not enter. It has no regressor.' in report["tables"][1]["notes"]

    more = {"forest": RandomForestRegressor(6), "again": RandomForestRegressor(5), "raise": Unruly("raise")}
    later = foldwise.tournament(index, estimators=more, **options)
    assert (later["run"]["computed"], later["run"]["reused"]) == (3 + 3, 6 + 3)
    assert (
        errors_of(later)["sales", "again"] == errors["sales", "forest"] != errors_of(later)["sales", "forest"]
    )


def test_no_test_row_informs_the_matrix_and_blanks_and_new_categories_are_numbers():
    train, test = matrices(fold_of([1, 3, np.nan, 8, np.nan, 1e6], [0, 2, -1, 0, 1, 2]))
    other_train, other_test = matrices(fold_of([1, 3, np.nan, 8, np.nan, -5, 7], [0, 2, -1, 0, 1, 1, 1]))
    np.testing.assert_array_equal(train, other_train)
    np.testing.assert_array_equal(test[0], other_test[0])
    np.testing.assert_allclose(train[:, 0], StandardScaler().fit_transform([[1], [3], [3], [8]])[:, 0])
    assert train[:, 1:].tolist() == [[0, 0, 1, 0], [0, 0, 0, 1], [1, 1, 0, 0], [0, 0, 1, 0]]
    assert test[0].tolist() == [train[2, 0], 1, 0, 0, 0]


def test_a_frame_lists_only_the_categories_of_its_training_rows():
    class Looking(Mean):
        def predict(self, features):
            assert list(features["colour"].cat.categories) == ["blue", "red"]
            return features["colour"].cat.codes

    fold = fold_of(range(6), [0, 2, -1, 0, 1, 2], classes=0)
    assert Estimator(Looking(), takes_frame=True).predict(fold, None).values.tolist() == [-1, 1]


@pytest.mark.parametrize("estimator", [LogisticRegression(), RidgeClassifier()])
def test_a_class_that_training_lacks_keeps_its_column(estimator):
    fold = fold_of([0, 5, 9, 0, 0, 9], [0] * 6, labels=[0, 2, 3, 0], classes=4)
    values = Estimator(estimator, takes_frame=False).predict(fold, None).values
    assert (values.argmax(axis=1).tolist(), values[:, 1].tolist()) == ([0, 3], [0, 0])
    np.testing.assert_allclose(values.sum(axis=1), 1)
    alone = Estimator(estimator, takes_frame=False).predict(replace(fold, labels=np.full(4, 2)), None)
    assert alone.values.tolist() == [[0, 0, 1, 0]] * 2


def test_an_estimator_takes_scikit_learns_settings_to_its_worker():
    by_name = make_pipeline(StandardScaler(), FunctionTransformer(pd.DataFrame.abs), Mean())
    with config_context(transform_output="pandas"):
        recipe = Estimator(by_name, takes_frame=False)
    sent = pickle.loads(pickle.dumps(recipe))
    assert sent.predict(fold_of(range(5), [0] * 5, classes=0), None).values.tolist() == [0.5]
    assert recipe.identity != Estimator(by_name, takes_frame=False).identity


@pytest.mark.parametrize("given", [KMeans(), (Ridge(), Ridge()), Ridge])
def test_only_a_classifier_and_a_regressor_can_enter(given):
    with pytest.raises(foldwise.InputError, match='The entrant "mine"'):
        foldwise.tournament([{"name": "t", "file": frame(), **ENTRIES["churn"]}], estimators={"mine": given})


SCRIPT = """
POWER = 2

def raised(values):
    return [value ** POWER for value in values]

class Mine:
    def __init__(self):
        self.kinds, self.step = {"red", "green", "blue"}, lambda values: raised(values) * 1

    def fit(self):
        return 3
"""


def test_a_fingerprint_is_the_same_in_every_process_and_follows_the_users_own_code():
    def of(script):
        names = {"__name__": "__main__"}
        exec(script, names)
        return fingerprint(names["Mine"]())

    printing = "from foldwise.desktop.tournament.fingerprint import fingerprint\nprint(fingerprint(Mine()))"
    assert subprocess.check_output([sys.executable, "-c", SCRIPT + printing], text=True).strip() == of(SCRIPT)
    changes = [
        ("POWER = 2", "POWER = 3"),
        ("** POWER", "* POWER"),
        ("* 1", "* 2"),
        ("n 3", "n 4"),
        ("red", "tan"),
    ]
    assert len({of(SCRIPT), *(of(SCRIPT.replace(*change)) for change in changes)}) == 6
    assert of(f"# A comment\n{SCRIPT}") == of(SCRIPT)


@pytest.mark.parametrize(
    ("script", "edited"),
    [
        ("import kit.part\ndef step(): return kit.part.SIZE", "kit/part.py"),
        ("import json, middle as m\ndef step(): return m.size()", "deep.py"),
        ("from middle import size as step", "deep.py"),
        ("def step():\n    from kit.part import SIZE\n    return SIZE", "kit/part.py"),
    ],
)
def test_a_fingerprint_follows_the_users_modules_however_they_are_imported(
    tmp_path, monkeypatch, script, edited
):
    (tmp_path / "kit").mkdir()
    for name in ("kit/__init__.py", "kit/part.py", "deep.py", "unused.py"):
        (tmp_path / name).write_text("SIZE = 1")
    (tmp_path / "middle.py").write_text("def size():\n    import os, deep\n    return deep.SIZE")
    monkeypatch.syspath_prepend(tmp_path)
    names = {"__name__": "__main__"}
    try:
        exec(script, names)
        before = fingerprint(names["step"])
        (tmp_path / "unused.py").write_text("SIZE = 2")
        assert fingerprint(names["step"]) == before
        (tmp_path / edited).write_text("SIZE = 2")
        assert fingerprint(names["step"]) != before
    finally:
        for name in ("kit", "kit.part", "middle"):
            sys.modules.pop(name, None)


def test_a_fingerprint_follows_a_packages_installed_version(monkeypatch):
    before, version = fingerprint(Ridge()), metadata.version
    monkeypatch.setattr(metadata, "version", lambda name: "9" if name == "scikit-learn" else version(name))
    assert fingerprint(Ridge()) != before


def test_a_randomised_search_is_known_again_by_its_distributions():
    def search(most):
        np.random.random()
        return fingerprint(clone(RandomizedSearchCV(Ridge(), {"alpha": loguniform(0.1, most)})))

    assert search(1) == search(1) != search(2)
