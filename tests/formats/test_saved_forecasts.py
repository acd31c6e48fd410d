"""Forecasts from before the series' own models, whose blends name only models of tables."""

import json
from pathlib import Path

import pytest

import foldwise
from foldwise.desktop.report_page import report_html

SAVED = Path(__file__).with_name("saved") / "forecast"


@pytest.mark.parametrize("name", ["predict.json", "report.json"])
def test_the_report_opens_and_gives_the_same_backtest_with_todays_models(name):
    then, now = (
        json.loads((SAVED / name).read_bytes()),
        foldwise.predict(SAVED / "sales.csv", settings=SAVED / name),
    )
    assert then["table"]["digest"] in str(report_html(then))
    assert now["evaluation"]["protocol"]["digest"] == then.get("evaluation", then)["protocol"]["digest"]
    assert (now["predicted"]["created_rows"], now["model"]["weights"]) == (3, {"series": 1})


def test_an_evaluation_is_repeated_with_the_models_that_suit_a_forecast():
    now = foldwise.evaluate(SAVED / "sales.csv", settings=SAVED / "report.json")
    assert list(now["models"]) == ["series", "blend", "constant", "last_value", "seasonal"]
