"""A frame goes in, and the result's `frame` comes out with the caller's index and types."""

import json
import pickle
from datetime import date

import numpy as np
import pandas as pd
import polars as pl
import pytest

import foldwise
from tests.jobs.fill_tables import as_csv, customers, weekly_sales

QUICK = {"model": "linear", "budget": 0, "repeats": 1}
FORECAST = {"target": "sales", "time": "day", "group": "shop", "horizon": 2, **QUICK, "model": "last_value"}


def members():
    frame = pd.DataFrame(customers(40, 4)).replace("", None)
    frame["spend"] = pd.to_numeric(frame["spend"]).round().astype("Int32")
    frame = frame.astype({"usage": "float32", "plan": "category", "churn": "category"})
    return frame.set_axis(pd.Index([f"m{row // 2}" for row in range(40)], name="member"))


@pytest.mark.parametrize("target", ["churn", "spend"])
@pytest.mark.parametrize("into_blanks", [False, True])
def test_pandas_keeps_its_index_and_types(target, into_blanks):
    given = members()
    report = foldwise.predict(given, target=target, into_blanks=into_blanks, regime="iid", **QUICK)
    frame, expected = report.frame, members()
    predicted = frame[f"{target}_predicted"]
    assert list(frame) == [*given, *report["predicted"]["columns"]]
    assert (predicted.dtype, predicted.notna().tolist()) == (given[target].dtype, [False] * 36 + [True] * 4)
    if into_blanks:
        expected.iloc[36:, list(given).index(target)] = predicted.iloc[36:].array
    pd.testing.assert_frame_equal(frame[list(given)], expected)
    pd.testing.assert_frame_equal(given, members())
    assert foldwise.predict(frame, target=target, regime="iid", **QUICK)["target"]["labelled"] == 36


def test_the_result_is_still_the_reports_dict():
    report = foldwise.predict(members(), target="churn", regime="iid", **QUICK)
    assert json.loads(json.dumps(report)) == report == pickle.loads(pickle.dumps(report))
    assert "frame" not in report


def test_polars_keeps_its_types():
    columns = {
        name: [None if each == "" else each for each in cells] for name, cells in customers(40, 4).items()
    }
    given = pl.DataFrame(columns).with_columns(pl.col("churn") == "yes", pl.col("plan").cast(pl.Categorical))
    frame = foldwise.predict(given, target="churn", into_blanks=True, **QUICK).frame
    assert frame[given.columns].schema == given.schema
    assert frame[given.columns][:36].equals(given[:36])
    assert frame["churn"][36:].to_list() == frame["churn_predicted"][36:].to_list()
    assert (frame["churn_predicted"].dtype, frame["churn"].null_count()) == (pl.Boolean, 0)


@pytest.mark.parametrize("index", [[], ["day"], ["shop", "day"]])
def test_a_forecast_continues_a_pandas_index(index):
    given = pd.DataFrame(weekly_sales(42))
    given["day"] = pd.to_datetime(given["day"]).dt.tz_localize("Asia/Tokyo")
    frame = foldwise.predict(given.set_index(index) if index else given, **FORECAST).frame
    assert list(frame.index.names) == (index or [None])
    frame = frame.reset_index() if index else frame
    assert frame.index.equals(pd.RangeIndex(88))
    assert frame.loc[87, ["day", "shop"]].tolist() == [pd.Timestamp("2024-02-13", tz="Asia/Tokyo"), "south"]
    assert (frame["day"].dtype, frame["visitors"].dtype) == (given["day"].dtype, "Int64")
    assert frame["sales_predicted"].notna().sum() == 4


def test_a_forecast_in_polars_keeps_its_dates():
    given = pl.DataFrame(weekly_sales(42)).with_columns(pl.col("day").str.to_date())
    frame = foldwise.predict(given, **FORECAST).frame
    assert (frame[given.columns].schema, frame["day"][-1]) == (given.schema, date(2024, 2, 13))


def test_a_file_gives_the_pandas_frame_of_what_is_written(tmp_path):
    (tmp_path / "sales.csv").write_text(as_csv(weekly_sales(42)))
    out = tmp_path / "out.csv"
    frame = foldwise.predict(tmp_path / "sales.csv", out=out, into_blanks=True, **FORECAST).frame
    written = pd.read_csv(out, parse_dates=["day"]).drop(columns="sales_unusual")
    pd.testing.assert_frame_equal(frame[list(written)], written, check_dtype=False)


def test_a_second_frame_is_the_one_that_comes_back():
    rows = members().iloc[36:].drop(columns="churn")
    frame = foldwise.predict(members(), target="churn", rows=rows, regime="iid", **QUICK).frame
    pd.testing.assert_frame_equal(frame[list(rows)], rows)


@pytest.mark.parametrize("library", [pd, pl])
def test_a_draw_gives_the_drawn_rows(library):
    pool = library.DataFrame({"n": np.arange(40) * 3, "kind": ["a", "b"] * 20})
    report = foldwise.draw(pool, kind="kind", workload={"a": 0.5, "b": 0.5}, size=6)
    assert isinstance(report.frame, library.DataFrame)
    assert list(report.frame["n"]) == [3 * row for row in report["rows"]]
