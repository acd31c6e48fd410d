from datetime import datetime

import openpyxl
import pandas as pd
import polars as pl
import pytest

import foldwise
from tests.jobs.fill_tables import as_csv
from tests.periods.samples import FOLLOWING, level

NAIVE = {"model": "last_value", "budget": 0, "horizon": 2, "folds": 1}


@pytest.mark.parametrize(
    "times",
    [
        pd.period_range("2018Q1", periods=26, freq="Q"),
        pd.period_range("2022-01", periods=26, freq="M"),
        pd.period_range("2023-07-10", periods=26, freq="W"),
        pd.period_range("2000", periods=26, freq="Y"),
        pd.date_range(end="2024-04-01", periods=26, tz="Europe/Berlin"),
        pd.date_range(end="2024-04-01", periods=26, tz="Europe/London"),
        pd.date_range(end="2024-04-01", periods=26, freq="MS", tz="America/New_York"),
        pd.date_range(end="2024-10-27 02:00", periods=26, freq="h", tz="UTC").tz_convert("Europe/Berlin"),
    ],
    ids=lambda times: f"{times.dtype}",
)
def test_a_frame_goes_on_in_its_own_periods_and_zone(times):
    given = pd.DataFrame({"when": times[:24], "y": level(24)})
    result = foldwise.predict(given, target="y", time="when", **NAIVE)
    assert result.frame["when"].dtype == given["when"].dtype
    assert result.frame["when"].tolist() == times.tolist()
    assert list(result["predictions"])[:3] == ["row", "when", "y_predicted"]


def test_a_wide_frame_stays_wide_and_a_log_gives_its_totals():
    months = pd.period_range("2022-01", periods=12, freq="M")
    wide = pd.DataFrame(
        [level(12), level(13)[1:]], index=pd.Index(["tea", "jam"], name="item"), columns=months
    )
    result = foldwise.predict(wide, **NAIVE)
    assert result.frame["2023-02_predicted"].to_dict() == wide[months[-1]].to_dict()
    assert result["predictions"]["item"] == ["tea", "jam"]

    log = pl.DataFrame(
        {"at": pd.date_range("2023-01-01", "2023-12-31").to_pydatetime().tolist(), "y": [2] * 365}
    )
    totals = foldwise.predict(log, target="y", time="at", aggregate="sum", every="month", **NAIVE).frame
    assert isinstance(totals, pl.DataFrame)
    assert (totals["y"][:2].to_list(), totals["at"][-1]) == ([62, 56], datetime(2024, 2, 1))


@pytest.mark.parametrize(
    ("name", "second", "last"),
    [("2012-13", "2001-02", "2014-15"), ("day first", datetime(2013, 2, 1), datetime(2015, 2, 1))],
)
def test_cells_that_the_reader_mistook_are_written_as_they_were_meant(tmp_path, name, second, last):
    cells, path, out = FOLLOWING[name][0], tmp_path / "in.csv", tmp_path / "out.xlsx"
    path.write_text(as_csv({"when": cells, "y": level(len(cells))}))
    frame = foldwise.predict(path, target="y", time="when", out=out, **NAIVE).frame
    stored = [cell.value for cell in openpyxl.load_workbook(out).active["A"]][1:]
    assert [stored[1], stored[-1]] == frame["when"].iloc[[1, -1]].tolist() == [second, last]


def test_a_wide_workbook_with_dates_for_headings_keeps_its_number_format(tmp_path):
    book, path, out = openpyxl.Workbook(), tmp_path / "in.xlsx", tmp_path / "out.xlsx"
    for row in (
        ["item", *(datetime(2023, month, 1) for month in range(1, 13))],
        ["tea", *level(12)],
        ["jam", *level(12)],
    ):
        book.active.append(row)
    book.active["M2"].number_format = book.active["M3"].number_format = "#,##0.0"
    book.save(path)
    foldwise.predict(path, out=out, **NAIVE)
    heading, tea, _ = openpyxl.load_workbook(out).active["N"]
    assert (heading.value, tea.value, tea.number_format) == ("2024-01-01_predicted", level(12)[-1], "#,##0.0")
