import json

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets
from sklearn.linear_model import LinearRegression
from sklearn.metrics import brier_score_loss, r2_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeClassifier

from foldwise.desktop.files import load_table
from foldwise.jobs.planning import review
from foldwise.jobs.question import Question
from foldwise.screening.profile import Profile
from foldwise.screening.sample import Sample
from foldwise.screening.skill import ColumnTrial
from tests.screening.planted import Draws, excluded, found, message
from tests.splits.tables import table_of


@pytest.fixture(scope="module")
def index(shared):
    entries = json.loads((shared / "tables" / "index.json").read_text(encoding="utf-8"))
    return {entry["name"]: entry | {"path": shared / "tables" / entry["file"]} for entry in entries}


def screen(entry):
    return review(load_table(entry["path"]), Question(entry["target"]))


@pytest.mark.parametrize(
    ("name", "code", "columns"),
    [
        ("credit_card_approval", "leakage", ["share", "expenditure"]),
        ("parkinsons_telemonitoring", "leakage", ["motor_UPDRS"]),
        ("parkinsons_telemonitoring", "groups", ["subject#"]),
        ("contraception", "identifier", ["woman"]),
        ("contraception", "groups", ["district"]),
        ("garment_productivity", "time_order", ["date"]),
    ],
)
def test_known_faults_are_reported_with_or_without_their_names(index, name, code, columns):
    entry = index[name]
    assert found(screen(entry), code) == columns
    frame = pd.read_csv(entry["path"], dtype=str, keep_default_na=False)
    alias = {column: f"v{position}" for position, column in enumerate(frame)}
    report = review(load_table(frame.rename(columns=alias)), Question(alias[entry["target"]]))
    assert found(report, code) == [alias[column] for column in columns]


@pytest.mark.parametrize("name", ["credit_g", "diabetes", "churn", "concrete", "insurance", "soybean"])
def test_clean_tables_keep_every_column(index, name):
    report = screen(index[name])
    assert (excluded(report), found(report, "leakage")) == ({}, [])


def test_hypothyroid_keeps_tsh_and_has_its_class_of_two_named(index):
    report = screen(index["hypothyroid"])
    assert excluded(report) == {"TBG measured": "constant", "TBG": "constant"}
    assert '"secondary_hypothyroid" (2 rows)' in message(report, "rare_class")


@pytest.mark.parametrize("name", ["maternal_health", "concrete", "soybean", "orange_juice"])
def test_duplicates_are_the_rows_that_pandas_finds(index, name):
    (finding,) = (each for each in screen(index[name])["findings"] if each["code"] == "duplicates")
    assert finding["rows"] == np.flatnonzero(pd.read_csv(index[name]["path"]).duplicated()).tolist()
    assert len(finding["rows"]) == index[name]["duplicate_rows"]


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "diabetes", "digits"])
def test_scikit_learns_tables_lose_only_their_constant_columns(name):
    frame = getattr(datasets, f"load_{name}")(as_frame=True).frame
    report = review(load_table(frame), Question("target"))
    assert excluded(report) == dict.fromkeys(frame.columns[frame.nunique() == 1], "constant")
    assert found(report, "groups") == found(report, "time_order") == []
    assert all(column.startswith("petal") for column in found(report, "leakage"))


def trial_of(y, x):
    table = table_of(y=y, x=x)
    sample = Sample.draw(Question("y").layout(table), columns=1)
    return ColumnTrial(Profile.of(table.column("x"), sample.rows), sample), PredefinedSplit(sample.folds)


def test_skill_for_numbers_is_the_r_squared_of_scikit_learns_predictors():
    d = Draws(0)
    trial, folds = trial_of(d.amount, d.signal)
    nearest, line = (
        r2_score(d.amount, cross_val_predict(model, d.signal[:, None], d.amount, cv=folds))
        for model in (KNeighborsRegressor(1), LinearRegression())
    )
    assert (trial.by_value, trial.best) == pytest.approx((nearest, line), abs=1e-12)


def test_skill_for_classes_is_the_brier_skill_of_a_tree_on_the_categories():
    d = Draws(0)
    x = np.digitize(d.signal, [-1, 0, 1])
    trial, folds = trial_of(d.three, d.words(x))
    predicted = cross_val_predict(
        DecisionTreeClassifier(), x[:, None], d.three, cv=folds, method="predict_proba"
    )
    prior = np.tile(np.bincount(d.three) / d.rows, (d.rows, 1))
    expected = 1 - brier_score_loss(d.three, predicted) / brier_score_loss(d.three, prior)
    assert trial.best == pytest.approx(expected, abs=1e-12)
