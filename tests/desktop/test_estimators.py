import pickle
import subprocess
import sys
from datetime import date, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.datasets import load_diabetes, load_iris
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from foldwise import FoldwiseClassifier, FoldwiseRegressor, InputError
from foldwise.learners.linear import Linear
from foldwise.learners.tabicl import TabICL
from foldwise.learners.trees import model as trees
from tests.jobs.fill_tables import customers

QUICKLY = {"weights": "compact", "ensemble": 2}


def test_the_blend_works_in_a_pipeline_under_cross_val_score():
    pipeline = make_pipeline(StandardScaler(), FoldwiseClassifier(**QUICKLY))
    assert cross_val_score(pipeline, *load_iris(return_X_y=True), cv=2, scoring="roc_auc_ovr").min() > 0.97


def test_nothing_is_learned_again_after_fit_or_a_pickle(monkeypatch):
    table, labels = load_diabetes(return_X_y=True)
    model = FoldwiseRegressor(**QUICKLY).fit(table[:80], labels[:80])
    for owner, name in (Linear, "fit"), (TabICL, "fit"), (trees, "boost"), (trees, "grow_forest"):
        monkeypatch.delattr(owner, name)
    low, high = pickle.loads(pickle.dumps(model)).predict_interval(table[80:100]).T
    predicted = model.predict(table[80:100])
    assert ((low < predicted) & (predicted < high)).all()


def test_a_search_can_choose_the_model():
    search = GridSearchCV(FoldwiseRegressor(**QUICKLY), {"model": ["constant", "tabicl"]}, cv=2)
    search.fit(*load_diabetes(return_X_y=True))
    assert search.best_params_ == {"model": "tabicl"}
    assert search.best_score_ > 0.4


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("estimator", [FoldwiseClassifier("linear"), FoldwiseRegressor("linear")])
def test_scikit_learns_own_checks_pass(estimator):
    in_other_words = {
        "check_estimators_empty_data_messages": "it is refused, in Foldwise's words",
        "check_supervised_y_2d": "a single column is accepted without a warning",
    }
    results = check_estimator(estimator, on_fail=None, expected_failed_checks=in_other_words)
    assert len(results) > 40
    assert {each["check_name"]: each["exception"] for each in results if each["status"] == "failed"} == {}


def test_frames_keep_their_words_dates_and_blanks_through_a_pickle():
    table = customers(200, 0)
    frame = pd.DataFrame(table).drop(columns=["churn", "spend"]).astype({"plan": "category"})
    frame["joined"] = pd.date_range("2024-01-01", periods=200, tz="UTC")
    frame["visits"] = pd.array([1, None] * 100, "Int64")
    spend = np.array(table["spend"]) + 30 * (frame["plan"] == "pro")
    model = pickle.loads(pickle.dumps(FoldwiseRegressor(blend="trees,linear").fit(frame[:140], spend[:140])))
    later, predicted = frame[140:], model.predict(frame[140:])
    assert model.score(later, spend[140:]) > 0.98
    low, high = model.predict_interval(later).T
    assert 0.65 < ((low <= spend[140:]) & (spend[140:] <= high)).mean() < 0.95
    as_polars = pl.DataFrame({name: later[name].tolist() for name in ("plan", "usage", "noise", "joined")})
    assert model.predict(as_polars.with_columns(visits=pl.Series([1, None] * 30))) == pytest.approx(predicted)
    with pytest.raises(InputError, match="lacks columns that fit was given: plan"):
        model.predict(later.drop(columns="plan"))


@pytest.mark.parametrize(
    "cell",
    [
        Decimal,
        lambda day: date(2024, 1, 1) + timedelta(day),
        lambda day: str(np.datetime64("2024-01-01") + day),
    ],
)
def test_decimals_and_dates_of_any_type_are_amounts(cell):
    model = FoldwiseRegressor("linear").fit([[cell(day)] for day in range(0, 120, 2)], range(0, 120, 2))
    assert model.predict([[cell(11)], [cell(101)]]) == pytest.approx([11, 101], abs=2)


def test_categories_that_differ_by_a_space_stay_apart():
    frame = pd.DataFrame({"kind": ["a", "a "] * 30})
    assert FoldwiseRegressor("linear").fit(frame, [0, 10] * 30).predict(frame[:2]) == pytest.approx(
        [0, 10], abs=0.5
    )


def test_neither_torch_nor_scikit_learn_is_imported():
    program = """
import sys, foldwise
model = foldwise.FoldwiseClassifier("tabicl", weights="compact", ensemble=1)
print(model.fit([[x, "a"] for x in range(20)], ["low"] * 10 + ["high"] * 10).predict([[1, "a"], [18, "b"]]))
print({"torch", "sklearn", "pandas"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "['low' 'high']\nset()\n"
