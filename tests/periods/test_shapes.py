import re

import numpy as np
import pytest

from foldwise.errors import InputError
from foldwise.jobs.history.proposal import propose
from foldwise.jobs.predict.options import FillOutputOptions
from foldwise.table import read_table
from tests.jobs.fill_tables import Filled, evaluated, table_of, weekly_sales
from tests.periods.samples import after, arranged, days, following, level, months, parts

NAIVE = {"model": "last_value", "check": False}
LOG = {"target": "amount", "time": "at", "horizon": 2}


def wide(headings, **others):
    cells = {
        name: [10 * row + value for row in range(3)]
        for name, value in zip(headings, level(len(headings)), strict=True)
    }
    return {"product": ["tea", "jam", "oil"], **cells, **others}


def log(first="2024-01-01", last="2024-06-30"):
    random = np.random.RandomState(0)
    dates = np.repeat(
        each := np.arange(first, after(last, 1), dtype="datetime64[D]"),
        random.randint(2, 6, len(each)),
    )
    return {
        "order": [f"A{n}" for n in range(len(dates))],
        "at": [f"{day} {random.randint(8, 18):02}:{random.randint(60):02}" for day in dates],
        "shop": random.choice(["north", "south"], len(dates)).tolist(),
        "amount": random.randint(1, 99, len(dates)).tolist(),
    }


def codes(history):
    return [finding.code for finding in history.findings]


@pytest.mark.parametrize(
    ("headings", "expected"),
    [
        (months("{:%Y-%m}", 12), ["2022-01", "2022-02"]),
        (months("{:%b %Y}", 18), ["Jul 2022", "Aug 2022"]),
        ([each.replace("May", "Maj") for each in months("{:%b %Y}", 17)], ["Jun 2022", "Jul 2022"]),
        (months("{:%b %Y}", 18)[::-1], ["Jul 2022", "Aug 2022"]),
        (months("Sales {:%b-%y}", 12), ["Sales Jan-22", "Sales Feb-22"]),
        (months("{:%b}", 15)[3:], ["Apr", "May"]),
        (parts("Q{p} {y}", 4, 8), ["Q1 2023", "Q2 2023"]),
        (parts("W{p}", 52, 20), ["W21", "W22"]),
        (parts("{p}/1/{y}", 12, 14), ["3/1/2022", "4/1/2022"]),
        (days("w/e {:%d/%m/%Y}", "2024-03-31", 12, 7), ["w/e 07/04/2024", "w/e 14/04/2024"]),
        ([str(year) for year in range(2014, 2024)], ["2024", "2025"]),
    ],
)
def test_a_wide_table_comes_back_wide_with_its_next_periods(headings, expected):
    table = wide(headings)
    filled = Filled(table, {"horizon": 2}, **NAIVE)
    new = [label + ending for ending in ("_predicted", "_low", "_high") for label in expected]
    assert list(filled.lines[0]) == [*table, *new]
    latest = table[headings[0] if headings[0] == "Jun 2022" else headings[-1]]
    assert [float(line[new[1]]) for line in filled.lines] == latest
    assert [filled.report["predicted"][name] for name in ("rows", "created_rows", "columns")] == [3, 0, new]
    assert filled.job.answer.to_json()["product"] == table["product"]


def test_subtotals_and_totals_of_a_wide_table_are_neither_periods_nor_inputs():
    headings = months("{:%b %Y}", 12)
    for at in (4, 3, 2, 1):
        headings.insert(3 * at, f"Q{at} 2021")
    report = Filled(wide([*headings, "2021"], Total=[1.5, 2.5, 3.5]), {"horizon": 1}, **NAIVE).report
    assert (report["predicted"]["columns"][0], report["features"]) == ("Jan 2022_predicted", [])
    assert (report["table"]["rows"], report["command"].count("--target value")) == (3, 1)


def test_of_two_measures_in_a_wide_table_the_user_chooses():
    table = wide([f"{month} {kind}" for month in months("{:%b %Y}", 12) for kind in ("Actual", "Budget")])
    with pytest.raises(InputError, match="several runs of periods"):
        Filled(table, {"horizon": 1})
    assert list(Filled(table, {"horizon": 1, "target": "Actual"}, **NAIVE).job.answer.sheet.columns)[:1] == [
        "Jan 2022 Actual_predicted"
    ]


@pytest.mark.parametrize("placeholder", ["", 0])
def test_periods_that_are_still_to_come_are_the_ones_forecast(placeholder):
    table = wide(months("{:%Y-%m}", 12)) | {name: [placeholder] * 3 for name in months("{:%Y-%m}", 15)[12:]}
    assert "2022-01_predicted" in Filled(table, {"horizon": 1}, **NAIVE).lines[0]


def test_a_mistyped_year_in_a_heading_is_mended():
    table = wide([name.replace("Mar-22", "Mar-32") for name in months("{:%b-%y}", 24)])
    history = arranged(table, target=None, time=None)
    assert (codes(history), following(history, 1)) == (["mistyped_year"], ["Jan-23"])


def test_rows_of_a_wide_table_that_share_a_name_stay_apart():
    table = wide(months("{:%Y-%m}", 12)) | {"product": ["tea", "tea", "oil"]}
    assert [
        float(line["2022-01_predicted"]) for line in Filled(table, {"horizon": 1}, **NAIVE).lines
    ] == table["2021-12"]


def test_a_row_for_each_year_is_one_series():
    values = np.reshape(level(36), (3, 12)).T.tolist()
    values[-1][-1] = ""
    filled = Filled(
        {"Year": [2021, 2022, 2023], **dict(zip(months("{:%b}", 12), values, strict=True))},
        {"horizon": 2},
        **NAIVE,
    )
    assert [(line["Year"], line["period"]) for line in filled.lines[-2:]] == [
        ("2023", "Dec"),
        ("2024", "Jan"),
    ]


def test_a_long_table_without_its_columns_named_is_told_what_to_name():
    with pytest.raises(InputError, match=r"target=.sales.*time=.day"):
        Filled(weekly_sales(30), {"horizon": 1})


def test_the_key_is_found_and_comes_with_the_values():
    filled = Filled(weekly_sales(42), {"target": "sales", "time": "day", "horizon": 2}, **NAIVE)
    assert [each["column"] for each in filled.report["findings"] if each["code"] == "series_key"] == ["shop"]
    predictions = filled.job.answer.to_json()
    assert predictions["day"] == ["2024-02-12"] * 2 + ["2024-02-13"] * 2
    assert predictions["shop"] == ["north", "south"] * 2
    assert predictions["sales_predicted"] == weekly_sales(42)["sales"][-2:] * 2


def test_a_key_of_two_columns_is_found_or_completed_and_amounts_are_no_part_of_it():
    table = {
        "when": np.repeat(months("{:%Y-%m}", 12), 6),
        "visitors": np.random.RandomState(0).permutation(72),
        "store": [1, 1, 2, 2, 3, 3] * 12,
        "item": ["a", "b"] * 36,
        "y": level(72),
    }
    assert set(arranged(table).keys) == set(arranged(table, group="store").keys) == {"store", "item"}
    assert arranged(table, aggregate="sum").keys == ()


def test_rows_that_share_a_period_are_asked_about():
    table = {
        "when": np.repeat(days("{}", "2024-02-19"), 3),
        "y": [each + day for day in range(30) for each in (10, 100, 1000)],
    }
    question = {"target": "y", "time": "when", "horizon": 1}
    with pytest.raises(InputError, match=r"90 rows share their day.*aggregate"):
        Filled(table, question)
    for how, expected in {"sum": 1197, "mean": 399}.items():
        assert Filled(table, question | {"aggregate": how}, **NAIVE).new["y_predicted"] == [expected]
    report = evaluated(table, question | {"forecast": True}, models="last_value")
    assert "shared_periods" in [finding["code"] for finding in report["findings"]]


@pytest.mark.parametrize(
    ("every", "first", "expected"),
    [
        ("day", "2024-01-01", ["2024-07-01", "2024-07-02"]),
        ("week", "2024-01-0[1-7]", ["2024-07-01", "2024-07-08"]),
        ("month", "2024-01", ["2024-07", "2024-08"]),
    ],
)
def test_a_log_is_totalled(every, first, expected):
    rows = log()
    filled = Filled(rows, LOG | {"aggregate": "sum", "every": every}, **NAIVE)
    assert [line["at"] for line in filled.lines[-2:]] == expected
    is_first = [bool(re.match(first, at)) for at in rows["at"]]
    assert float(filled.lines[0]["amount"]) == np.sum(rows["amount"], where=is_first)
    assert sum(float(line["amount"] or 0) for line in filled.lines) == sum(rows["amount"])
    assert filled.report["table"]["rows"] == len(rows["at"])
    assert (
        read_table(filled.job.answer.filled.write("xlsx", FillOutputOptions()).data, "out.xlsx")
        .column("amount")
        .type
        == "number"
    )


def test_a_log_is_counted_without_a_target_and_days_without_rows_are_zeros():
    rows = log()
    history = arranged(rows, target=None, time="at", group="shop", aggregate="count")
    assert (history.target, history.values.sum(), history.values.min()) == ("count", len(rows["at"]), 0)
    assert codes(history) == ["totals", "absent_periods"]
    assert arranged(rows, **LOG, group="shop", aggregate="mean").values.min() > 0


def test_a_month_that_a_busy_log_lacks_is_unknown():
    rows = log()
    rows = {
        name: [cell for cell, at in zip(cells, rows["at"], strict=True) if "-03-" not in at]
        for name, cells in rows.items()
    }
    history = arranged(rows, **LOG, aggregate="sum", every="month")
    assert history.periods.tolist() == [-5, -4, -2, -1, 0]
    assert "taken as unknown" in history.findings[-1].message


def test_the_part_months_at_a_logs_ends_are_left_out():
    rows, asked = log("2023-11-20", "2024-06-24"), LOG | {"aggregate": "sum", "every": "month"}
    history = arranged(rows, **asked)
    assert [history.clock.label(time) for time in history.times[[0, -1]]] == ["2023-12", "2024-05"]
    assert (codes(history), following(history, 1)) == (
        ["totals", "unfinished_period", "partial_period"],
        ["2024-07"],
    )
    assert "unfinished_period" not in codes(arranged(rows, **asked, last_period="finished"))


def test_months_become_quarters_and_never_days():
    table = {"when": months("{:%b-%y}", 35), "y": level(35)}
    history = arranged(table, aggregate="sum", every="quarter")
    assert (history.values[0], following(history, 1)) == (sum(level(3)), ["2024-Q1"])
    assert "unfinished_period" in codes(history)
    with pytest.raises(InputError, match="cannot be cut into days"):
        arranged(table, aggregate="sum", every="day")
    with pytest.raises(InputError, match="Several rows fall in one quarter"):
        arranged(table, every="quarter")


def test_totals_keep_the_files_separator_and_decimal_mark():
    text = "Datum;Umsatz\n" + "".join(
        f"{day};1,{n}5\n" * 2 for n, day in enumerate(days("{:%d.%m.%Y}", "2024-03-31", 9))
    )
    filled = Filled(text, {"target": "Umsatz", "time": "Datum", "horizon": 1, "aggregate": "sum"}, **NAIVE)
    assert filled.text.splitlines()[1].startswith("23.03.2024;2,1;")
    assert filled.text.splitlines()[-1].startswith("01.04.2024;;3,7;")


def test_the_time_the_value_the_key_and_the_shape_are_proposed():
    long = {"target": "sales", "time": "day", "group": ["shop"]}
    assert propose(table_of(weekly_sales())) == {
        "shape": "long",
        "period": "day",
        "horizon": 14,
        "question": long,
    }
    assert propose(table_of(wide(months("{:%b %Y}", 12))))["shape"] == "wide"
    assert propose(table_of(log()))["question"] == {
        "target": "amount",
        "time": "at",
        "aggregate": "sum",
        "every": "week",
    }
    paired = {"Year": months("{:%Y}"), "Month": months("{:%b}"), "units": level(36)}
    assert propose(table_of(paired))["question"] == {"target": "units", "time": ["Year", "Month"]}
    assert propose(table_of({"x": level(20), "y": level(20)})) is None


def test_a_column_that_stands_for_a_missing_period_is_named():
    headings = months("{:%B %Y}", 18)
    headings[13] = "Febuary 2022"
    headings.insert(12, "Total 2021")
    history = arranged(wide(headings), time=None)
    assert codes(history) == ["unread_period", "absent_periods"]
    assert history.findings[0].message.endswith('went unused: "Febuary 2022".')


def test_words_that_divide_a_year_are_not_taken_for_years():
    terms = [f"{term} {year}" for year in range(2015, 2023) for term in ("Spring", "Fall")]
    with pytest.raises(InputError, match="no order in time"):
        arranged({"when": terms, "y": level(16)}, aggregate="sum")
    years = [*(f"{year} actual" for year in range(2015, 2022)), "2022 estimate"]
    assert arranged({"when": years, "y": level(8)}).cadence.noun == "year"


def test_a_single_period_is_not_called_uneven():
    with pytest.raises(InputError, match="only one time"):
        following(arranged({"when": ["2024-01-01"], "y": [3.5]}))
