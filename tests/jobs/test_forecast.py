import numpy as np
import pytest

from foldwise.errors import InputError
from foldwise.jobs.predict.options import FillOutputOptions
from foldwise.table import read_table
from tests.jobs.fill_tables import Filled, evaluation_of, weekly_sales

SALES = {"target": "sales", "time": "day", "group": ["shop"], "horizon": "7 days", "folds": 2}
NAIVE = {"model": "last_value", "check": False}


@pytest.fixture(scope="module")
def forecast():
    return Filled(weekly_sales(), SALES)


def future(times, horizon, **question):
    table = {"when": times, "y": [(7 * at) % 13 + 0.5 for at in range(len(times))]}
    filled = Filled(
        table, {"target": "y", "time": "when", "horizon": horizon, "folds": 1, **question}, **NAIVE
    )
    return [line["when"] for line in filled.lines[len(times) :]]


def test_each_series_gets_its_future_rows_with_what_is_fixed_for_it(forecast):
    created, truth = forecast.lines[168:], {name: cells[168:] for name, cells in weekly_sales(91).items()}
    for name in ("day", "shop", "size"):
        assert [line[name] for line in created] == truth[name]
    assert {line["visitors"] + line["sales"] for line in created} == {""}
    assert np.abs(np.array(forecast.new["sales_predicted"]) - truth["sales"]).mean() < 2


def test_the_backtest_knows_only_the_past_and_beats_both_baselines(forecast):
    checked = forecast.report["evaluation"]
    assert {each["column"]: each["code"] for each in checked["excluded"]}["visitors"] == "not_known_ahead"
    errors = {name: model["metrics"]["rmse"]["mean"] for name, model in checked["models"].items()}
    assert errors["blend"] < errors["seasonal"] < errors["last_value"] < errors["constant"]
    assert checked["verdict"]["baseline"] == "seasonal"


def test_labels_inside_a_test_window_change_none_of_its_forecasts():
    table = weekly_sales(42)
    changed = table | {"sales": table["sales"][:-14] + [-123] * 14}
    models = "blend,last_value,seasonal"
    before, after = (
        evaluation_of(
            each,
            SALES | {"forecast": True, "folds": 1},
            models=models,
            blend="trees,linear",
            importance=False,
        ).trials[0]
        for each in (table, changed)
    )
    for name, (outcome,) in before.outcomes.items():
        assert outcome.prediction.values.tolist() == after.outcomes[name][0].prediction.values.tolist()


def test_the_baselines_repeat_the_last_value_and_the_last_week():
    table = weekly_sales(42)
    last, seasonal = (
        Filled(table, SALES, model=name, check=False).new["sales_predicted"]
        for name in ("last_value", "seasonal")
    )
    assert last == table["sales"][-2:] * 7
    assert seasonal == table["sales"][-14:]


def test_classes_are_forecast_with_probabilities_that_allow_for_change():
    table = {"week": range(60), "state": np.repeat(["on", "off"] * 3, [9, 14, 6, 11, 15, 5])}
    for model in ("last_value", "blend"):
        filled = Filled(
            table, {"target": "state", "time": "week", "horizon": 1, "folds": 2}, model=model, check=False
        )
        assert 0.5 < filled.new["state_p_off"][0] < 1


WEEKDAYS = [
    str(day) for day in np.arange("2024-01-01", "2024-01-27", dtype="datetime64[D]") if np.is_busday(day)
]


@pytest.mark.parametrize(
    ("times", "horizon", "expected"),
    [
        (WEEKDAYS, "2", ["2024-01-29", "2024-01-30"]),
        (WEEKDAYS, "3 days", ["2024-01-29"]),
        (
            ["2023-08-31", "2023-09-30", "2023-10-31", "2023-11-30", "2023-12-31"],
            "2",
            ["2024-01-31", "2024-02-29"],
        ),
        (["2023-01", "2023-04", "2023-07", "2023-10", "2024-01"], "6 months", ["2024-04", "2024-07"]),
        (["1/4/2024", "1/11/2024", "1/18/2024", "1/25/2024"], "1 week", ["2/1/2024"]),
        (["27.02.2024", "28.02.2024", "29.02.2024", "01.03.2024"], "1", ["02.03.2024"]),
        ([f"2024-01-01 {hour}:00" for hour in range(18, 24)], "1 hour", ["2024-01-02 00:00"]),
        (["2022-11-28", "2022-12-28", "2023-01-28", "2023-02-28"], "1", ["2023-03-28"]),
        (["2023-01-30", "2023-02-28", "2023-03-30", "2023-04-30"], "1", ["2023-05-30"]),
        (["27/03/23", "28/03/23", "29/03/23", "30/03/23"], "1", ["31/03/23"]),
        ([f"2024-01-01T0{hour}:00:00+02:00" for hour in range(4)], "1", ["2024-01-01T04:00:00+02:00"]),
        (
            ["2024-01-01", "2024-01-04", "2024-01-08", "2024-01-11", "2024-01-15"],
            "2",
            ["2024-01-18", "2024-01-22"],
        ),
        ([0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7], "0.2", ["0.8", "0.9"]),
        ([2018, 2019, 2021, 2022, 2023], "2", ["2024", "2025"]),
    ],
)
def test_future_times_keep_the_beat_and_the_spelling(times, horizon, expected):
    assert future(times, horizon) == expected


def test_future_rows_begin_after_the_gap():
    assert future(list(range(20)), "2", gap="3") == ["23", "24"]


def test_created_rows_come_before_the_totals_and_hold_real_dates_in_a_workbook():
    text = (
        "day,sold\n" + "".join(f"2024-03-{day:02},{day % 3 + 0.5}\n" for day in range(1, 13)) + "Total,18\n"
    )
    filled = Filled(text, {"target": "sold", "time": "day", "horizon": "2"}, **NAIVE)
    assert [line["day"] for line in filled.lines[-3:]] == ["2024-03-13", "2024-03-14", "Total"]
    day = read_table(filled.job.answer.filled.write("xlsx", FillOutputOptions()).data, "out.xlsx").column(
        "day"
    )
    assert (day.type, day.label(13)) == ("date", "2024-03-14")


def test_a_column_that_is_known_ahead_needs_its_future_rows():
    with pytest.raises(InputError, match='cannot know "visitors"'):
        Filled(weekly_sales(42), SALES | {"keep": ["visitors"]})
    planned = weekly_sales(50)
    planned["sales"][84:] = [""] * 16
    report = Filled(planned, SALES | {"keep": ["visitors"]}, model="linear", check=False).report
    assert (report["predicted"]["rows"], report["predicted"]["created_rows"]) == (16, 0)
    assert "visitors" in report["features"]
    assert "beyond_horizon" in [finding["code"] for finding in report["findings"]]


@pytest.mark.parametrize(
    ("times", "message"),
    [
        ([1, 2.5, 3.1, 7, 7.7, 9.9, 14, 15.2], "not evenly spaced"),
        ([f"2023-0{month}-{7 * month % 25 + 1:02}" for month in range(1, 10)], "not evenly spaced"),
        (list(range(202301, 202312)), "could be months or weeks"),
    ],
)
def test_times_that_cannot_be_continued_are_refused(times, message):
    with pytest.raises(InputError, match=message):
        future(times, "3")


def test_a_series_that_stopped_is_marked_and_none_falls_below_zero():
    days = [*range(60), *range(20)]
    table = {"day": days, "shop": ["open"] * 60 + ["shut"] * 20, "sold": [59.5 - day for day in days]}
    question = {"target": "sold", "time": "day", "group": "shop", "horizon": 3}
    new = Filled(table, question, model="linear", check=False).new
    assert new["sold_unusual"] == [None, "its series has had no value for 40 periods"] * 3
    assert min(new["sold_low"]) == new["sold_predicted"][4] == 0


def test_the_time_is_never_a_feature_and_its_cycles_only_when_asked_and_stated():
    plain, cyclic = (
        Filled(weekly_sales(42), SALES | {"calendar": asked}, model="linear", check=False).report
        for asked in (False, True)
    )
    assert (plain["features"], cyclic["features"]) == (["size"], ["size", "day (weekday)"])
    assert [each["column"] for each in cyclic["findings"] if each["code"] == "calendar_features"] == ["day"]
    with pytest.raises(InputError, match="time column of dates"):
        future(list(range(20)), "2", calendar=True)
