"""Forecasts and trends whose right answers are known."""

import csv

import numpy as np
import pytest

from foldwise.errors import InputError
from tests.jobs.fill_tables import Filled, customers, evaluated
from tests.learners.series import noise, wave

MONTHS = [str(np.datetime64("2020-01") + at) for at in range(48)]
MONTHLY = {"month": MONTHS, "sales": (100 + np.arange(48) + 20 * wave(48, 12) + noise(48)).round(2)}
ASKED = {"target": "sales", "time": "month", "horizon": 6, "folds": 1}


def trending(rows=150, blanks=15, per_day=1):
    """The table, and the mean of each blank row."""
    x, day = noise(rows, 1), np.arange(rows) // per_day
    truth = 100 + day * per_day / 5 + 6 * x
    y = (truth + noise(rows))[:-blanks].round(2).tolist() + [""] * blanks
    return {"date": [str(np.datetime64("2022-01-01") + each) for each in day], "x": x, "y": y}, truth[
        -blanks:
    ]


@pytest.mark.parametrize(("per_day", "question"), [(1, {"time": "date"}), (5, {"time": "date"}), (1, {})])
def test_blank_rows_continue_a_trend_with_their_own_columns(per_day, question):
    table, truth = trending(per_day=per_day)
    filled = Filled(table, {"target": "y", **question}, check=False)
    assert np.abs(filled.new["y_predicted"] - truth).mean() < 1


def test_a_trend_needs_no_other_column():
    table = {"year": range(1990, 2020), "y": [*(50 + 3 * np.arange(27) + noise(27)), "", "", ""]}
    filled = Filled(table, {"target": "y", "time": "year", "folds": 2})
    assert filled.new["y_predicted"] == pytest.approx([131, 134, 137], abs=1.5)


def test_random_splits_of_a_trend_do_without_the_series_model():
    question = {"target": "y", "time": "date", "folds": 2}
    report = evaluated(
        trending()[0], question, models="blend", blend="linear", compare_random=True, repeats=1
    )
    assert report["models"]["blend"]["weights"]["series"] > 0.9
    assert report["random_split"]["models"]["blend"]


@pytest.mark.parametrize("counts", [np.random.RandomState(1).poisson(0.5, 90), noise(90) > 0.5])
def test_small_counts_are_numbers_with_a_range(counts):
    table, question = {"day": range(90), "sold": counts * 1}, {"target": "sold", "time": "day", "horizon": 2}
    new = Filled(table, question | {"folds": 2}).new
    assert new["sold_predicted"] == pytest.approx([counts.mean()] * 2, abs=0.1)
    assert (new["sold_low"], min(new["sold_high"]) > 0.7) == ([0, 0], True)
    as_classes = Filled(table, question | {"task": "multiclass"}, model="constant", check=False)
    assert "sold_p_0" in as_classes.new


def test_tabicl_joins_a_forecast_only_when_it_is_named():
    plain, named = (
        Filled(MONTHLY, ASKED, check=False, budget=60, **each) for each in ({}, {"blend": "tabicl"})
    )
    assert (plain.job.needs_network, plain.report["model"]["weights"]) == (False, {"series": 1})
    assert named.job.needs_network
    assert list(evaluated(MONTHLY, ASKED | {"forecast": True})["models"])[:2] == ["series", "blend"]


def test_each_method_can_be_asked_for_by_name():
    report = evaluated(MONTHLY, ASKED | {"forecast": True}, models="ets,theta,drift,intermittent")
    errors = {name: model["metrics"]["mae"]["mean"] for name, model in report["models"].items()}
    assert errors["ets"] < errors["theta"] < 5 < errors["intermittent"]
    with pytest.raises(InputError, match="theta carries on a series"):
        Filled(customers(), {"target": "spend"}, model="theta")


@pytest.fixture
def case(shared):
    return lambda name: (shared / "cases" / "series" / f"{name}.csv").read_text()


def test_two_years_of_the_airline_series_give_the_third(case):
    header, *lines = case("airline").splitlines()
    question = {"target": "Sales", "time": "Month", "horizon": 12}
    values = Filled("\n".join([header, *lines[108:132]]), question).new["Sales_predicted"]
    actual = [float(line.split(",")[1]) for line in lines[132:]]
    assert np.sqrt(np.mean(np.subtract(values, actual) ** 2)) <= 30


def test_paris_is_forecast_as_well_among_the_cities_of_texas_as_by_ets_alone(case):
    question = {"target": "sales", "time": "Month", "group": "city", "horizon": 12}
    lines = Filled(case("texas_cities"), question, check=False).lines
    values = [
        float(line["sales_predicted"]) for line in lines if line["city"] == "Paris" and not line["sales"]
    ]
    truth = csv.DictReader(case("texas_cities_truth").splitlines())
    known, actual = np.split([float(line["sales"]) for line in truth if line["city"] == "Paris"], [-12])
    assert np.abs(values - actual).mean() / np.abs(known[12:] - known[:-12]).mean() <= 1.04


def test_the_ranges_of_shops_are_in_proportion_and_widen(case):
    question = {"target": "Sales", "time": "Week", "group": "Shop", "horizon": 3}
    new = Filled(case("shops"), question, check=False).new
    widths = np.subtract(new["Sales_high"], new["Sales_low"])
    shares = widths / new["Sales_predicted"]
    assert shares.max() < 1.5 * shares.min()
    # A dip in the season narrows a range with the forecast, so each step is judged by shares.
    assert (np.diff(shares.reshape(3, 4), axis=0) > 0).all()
    assert (widths[-4:] > widths[:4]).all()


def test_the_shared_trend_counts_and_short_series(case):
    trend = Filled(case("trend"), {"target": "y", "time": "date"}, check=False).new
    assert np.mean(trend["y_predicted"]) == pytest.approx(196.9, abs=4)
    question = {"target": "sales", "time": "period", "horizon": 2}
    counts = Filled(case("small_counts_forecast"), question, check=False).new
    assert counts["sales_predicted"] == pytest.approx([0.47] * 2, abs=0.07)
    short = Filled(case("many_short_series"), question | {"group": "shop"}, check=False).new
    assert len(short["sales_predicted"]) == 600
    assert (np.array(short["sales_low"]) < short["sales_high"]).all()
