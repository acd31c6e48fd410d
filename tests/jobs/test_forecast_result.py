"""What a forecast says of itself, and its charts. A baseline stands in for the model where any would do."""

import json
import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import foldwise
from foldwise.errors import InputError
from foldwise.jobs.forecast import charts
from foldwise.jobs.history.proposal import propose
from foldwise.jobs.predict.fields import PredictReport
from foldwise.jobs.predict.run import PredictJob
from tests.jobs.fill_tables import Filled, as_csv, table_of
from tests.support.conforming import check

SEASON = np.array([80, 70, 90, 100, 110, 130, 150, 140, 110, 100, 120, 190])
ASKED = {"target": "sold", "time": "month", "horizon": 3}


def monthly(**series):
    """Each series ends in December 2023."""
    rows = [
        (period.strftime("%b-%y"), name, value)
        for name, values in series.items()
        for period, value in zip(
            pd.period_range(end="2023-12", periods=len(values), freq="M"), values, strict=True
        )
    ]
    return dict(zip(("month", "shop", "sold"), zip(*rows, strict=True), strict=True))


def growing(size=1.0, noise=0.02, seed=0):
    wobble = 1 + noise * np.random.RandomState(seed).normal(size=48)
    return (size * np.tile(SEASON, 4) * (1 + np.arange(48) / 100) * wobble).round(2)


def forecast_of(table, model=None, **asked):
    return Filled(table, ASKED | asked, model=model).report["forecast"]


def four_in_five(misses):
    return np.quantile(np.abs(misses), 0.8, method="inverted_cdf")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_sentence_is_what_the_test_predictions_show():
    Path("a.csv").write_text(as_csv(monthly(small=growing(), large=growing(500, seed=1))))
    asked = {"forecast": True, "group": "shop", "models": "series,seasonal", "resume": False}
    forecast = foldwise.evaluate("a.csv", **ASKED, **asked, out="out")["forecast"]
    tested = pd.read_csv("out/predictions.csv").eval("miss = 100 * (predicted / actual - 1)")
    own, other = (four_in_five(tested.query("model == @name").miss) for name in ("series", "seasonal"))
    assert 3 < own < other
    assert forecast["sentence"] == (
        f"Usually within {math.ceil(own)}% a month; last year's values were within {math.ceil(other)}%."
    )
    assert "of 30 forecasts made up to 3 months ahead" in forecast["basis"]
    assert forecast["accuracy"]["is_beyond_luck"]


@pytest.mark.parametrize(
    ("values", "sentence"),
    [
        (np.arange(30) * 10 - 95, "Usually exact; repeating the latest month was within 30."),
        (-np.arange(10, 40) * 10, "Usually exact; repeating the latest month was within 9%."),
        ([5] * 20, "The value has never changed, so there was nothing to test."),
    ],
    ids=["across zero", "below zero", "constant"],
)
def test_series_whose_misses_are_known(values, sentence):
    assert forecast_of(monthly(a=values), "drift")["sentence"] == sentence


def test_a_forecast_that_repeating_beats_says_so():
    forecast = forecast_of(monthly(a=np.tile(SEASON, 4)), "drift")
    assert forecast["sentence"].endswith("% a month, which is no better than last year's values (exact).")
    assert not forecast["accuracy"]["is_better"]


def test_rare_counts_are_judged_by_their_totals_and_small_ones_in_units():
    random = np.random.RandomState(0)
    rare, small = (
        forecast_of(monthly(a=random.poisson(rate, 60) + least)) for rate, least in [(0.4, 0), (3, 1)]
    )
    assert (rare["accuracy"]["periods"], rare["accuracy"]["forecasts"]) == (3, 5)
    assert "in total over 3 months" in rare["sentence"]
    assert small["accuracy"]["periods"] == 1
    assert "%" not in rare["sentence"] + small["sentence"]


def test_series_of_different_sizes_that_cross_zero_are_each_measured_by_their_own():
    line = np.arange(40.0) - 19.5
    forecast = forecast_of(monthly(small=line, large=1000 * line), "last_value", group="shop")
    # The latest value is up to 3 out, and the average size is 10.
    assert forecast["sentence"].startswith("Usually within 30% of a series' average month")
    assert {each["within"] for each in forecast["worst"]} == {"3", "3,000"}


def test_small_series_near_zero_do_not_hide_how_the_large_ones_do():
    large = {"large": growing(100)}
    alone, beside = (
        forecast_of(monthly(**each), "drift", group="shop")
        for each in (large, large | {"few": [0, 1, 3] * 16})
    )
    assert beside["sentence"] == alone["sentence"].replace(" a month", " a month for 1 of the 2 series")


def test_a_target_in_percent_misses_by_points():
    rates = [f"{20 + month / 2}%" for month in range(30)]
    assert forecast_of(monthly(a=rates), "last_value")["sentence"].startswith(
        "Usually within 1.5 points a month"
    )


def test_a_horizon_beyond_the_history_is_forecast_and_tested_as_far_as_can_be():
    filled = Filled(monthly(a=[100.5, 120, 110, 140, 130, 150, 170, 160]), ASKED | {"horizon": 12})
    assert filled.report["predicted"]["rows"] == 12
    assert filled.report["summary"].startswith(
        "There is too little history to say how close it usually comes: 4"
    )
    assert "too short to test more than 4 months ahead" in filled.report["forecast"]["basis"]
    assert "--splits" not in filled.report["command"]


@pytest.fixture(scope="module")
def shops():
    steady, unsteady = growing(100), growing(0.5, noise=0.25)
    table = monthly(Steadycanary=steady, Unsteadycanary=unsteady, Newcanary=[777.25])
    return Filled(table, ASKED | {"group": "shop"}, model="series"), unsteady


def test_the_worst_series_comes_first_whatever_its_size_and_only_by_its_row(shops):
    report = shops[0].report
    check(report, PredictReport)
    assert [each["row"] for each in report["forecast"]["worst"]] == [50, 2]
    assert "1 series could not be tested" in report["forecast"]["basis"]
    assert "canary" not in json.dumps(report)


def test_a_chart_has_the_tables_values_and_spelling_and_the_written_forecast(shops):
    filled, values = shops
    job = PredictJob(filled.job)
    listed, chart = job.series_list(), job.series_chart(1)
    assert listed["orders"]["worst"] == [1, 0, 2]
    assert (listed["names"][2], listed["within"][2]) == ("Newcanary", "untested")
    assert chart["history"] == {"start": 0, "values": values.tolist()}
    assert listed["periods"][chart["forecast"]["start"] :] == ["Jan-24", "Feb-24", "Mar-24"]
    assert [each["start"] for each in chart["backtest"]] == [33, 36, 39, 42, 45]
    written = [line for line in filled.lines if line["shop"] == "Unsteadycanary"][-3:]
    for part, column in [("forecast", "predicted"), ("low", "low"), ("high", "high")]:
        assert chart[part]["values"] == pytest.approx(
            [float(each[f"sold_{column}"]) for each in written], abs=0.06
        )


def test_a_chart_leaves_a_gap_for_a_missing_month_and_marks_an_unfinished_one():
    values = [*growing()[:-1], 5]
    table = {name: cells[:10] + cells[11:] for name, cells in monthly(a=values).items()}
    job = PredictJob(Filled(table, ASKED, model="seasonal", check=False).job)
    chart = job.series_chart(0)
    assert chart["sentence"] == "This forecast has not been tested yet."
    assert (chart["history"]["values"][10], job.series_list()["periods"][10]) == (None, "Nov-20")
    assert (chart["set_aside"], chart["forecast"]["start"]) == ({"start": 47, "values": [5]}, 48)


def test_a_report_without_room_for_all_charts_has_the_worst_and_the_largest(shops, monkeypatch):
    monkeypatch.setattr(charts, "MOST_BYTES_IN_A_REPORT", 1_200)
    held = PredictJob(shops[0].job).series_charts()
    assert [chart is not None for chart in held["charts"]] == [True, True, False]
    assert "the names of 3 series, and the values of the 2 worst and largest" in held["notice"]


def test_a_year_and_a_month_are_proposed_as_the_time_in_another_language_too():
    table = {"Jahr": 2020 + np.arange(40) // 12, "Monat": 1 + np.arange(40) % 12, "Umsatz": growing()[:40]}
    assert propose(table_of(table))["question"] == {"target": "Umsatz", "time": ["Jahr", "Monat"]}


def test_series_charts_need_a_forecast():
    Path("a.csv").write_text(as_csv(monthly(a=growing())))
    with pytest.raises(InputError, match="Only a forecast"):
        foldwise.evaluate("a.csv", target="sold", time="month", models="seasonal", series_charts=True)
