import numpy as np
import pytest

from tests.jobs.fill_tables import Filled
from tests.periods.samples import WEEKDAYS, arranged, autumn_hour, days, following, level, months

NAIVE = {"model": "last_value", "check": False}
DAYS = days("{}", "2024-03-20", 80)


def only(history):
    (finding,) = history.findings
    return finding


@pytest.mark.parametrize(
    ("cells", "rows", "right", "wrong"),
    [
        (DAYS, [40], "2024", "2042"),
        (DAYS, [40], "2024", "2004"),
        (DAYS, [79], "2024", "2042"),
        (DAYS, [0], "2024", "2042"),
        (DAYS[::-1], [30], "2024", "2025"),
        (days("{}", "2024-03-20", 500), [420, 421, 422], "2024", "2023"),
        (days("{}", "2024-01-01", 500), [499], "2024", "2023"),
        (months("{:%b-%y}"), [14], "22", "23"),
        (months("{:%Y%m}"), [14], "2022", "2202"),
        (days("{:%G-W%V}", "2023-12-18", 70, 7), [40], "2023", "2032"),
    ],
)
def test_a_mistyped_year_is_named_and_mended(cells, rows, right, wrong):
    typed = [cell.replace(right, wrong) if at in rows else cell for at, cell in enumerate(cells)]
    mended, clean = (arranged({"when": each, "y": level(len(cells))}) for each in (typed, cells))
    assert (only(mended).code, list(only(mended).rows)) == ("mistyped_year", rows)
    assert mended.times.tolist() == clean.times.tolist()


def test_a_far_year_is_mended_in_any_order_of_rows_or_else_left_out():
    cells = np.random.RandomState(0).permutation([*DAYS[:40], "2042-02-10", *DAYS[41:]])
    assert np.sort(arranged({"when": cells, "y": level(80)}).periods).tolist() == list(range(-79, 1))
    table = {"when": [*DAYS, "2042-08-08"], "y": level(81)}
    assert (following(history := arranged(table), 1), only(history).rows) == (["2024-03-21"], (80,))
    assert following(arranged(table, limit_wild=False), 1)[0].startswith("2042")


def test_a_mistyped_year_does_not_hide_the_key():
    cells = np.repeat(months("{:%Y-%m}"), 3).tolist()
    cells[40] = "2021-02"
    history = arranged({"when": cells, "shop": list("abc") * 36, "y": level(108)})
    assert [finding.code for finding in history.findings] == ["series_key", "mistyped_year"]


def test_a_real_pause_is_no_mistyped_year():
    cells = months("{:%Y-%m}", 24, 2018) + months("{:%Y-%m}", 12, 2022)
    assert only(arranged({"when": cells, "y": level(36)})).code == "absent_periods"


SEASON = [100, 95, 110, 120, 130, 150, 170, 165, 140, 120, 105, 40]


def seasonal(last):
    values = np.tile(SEASON, 5) * (1 + np.arange(60) / 200) + np.random.RandomState(0).normal(size=60)
    values[-1] *= last
    return {"when": months("{:%Y-%m}", 60, 2019), "y": values.round(1)}


def test_a_month_that_is_always_low_is_complete():
    assert arranged(seasonal(1)).findings == ()
    assert only(arranged(seasonal(1), last_period="unfinished")).code == "unfinished_period"


@pytest.mark.parametrize("share", [0, 0.25, 0.6])
def test_an_unfinished_month_is_named_and_does_not_steer(share):
    table, question = seasonal(share), {"target": "y", "time": "when", "horizon": 12}
    filled = Filled(table, question, model="seasonal", check=False)
    (finding,) = (each for each in filled.report["findings"] if each["code"] == "unfinished_period")
    assert (finding["rows"], "2023-12" in finding["message"]) == ([59], True)
    assert [line["when"] for line in filled.lines[60:]] == months("{:%Y-%m}", 12, 2024)
    assert filled.new["y_predicted"][-1] == table["y"][47]
    assert arranged(table, last_period="finished").findings == ()


def test_one_low_series_among_several_is_no_unfinished_period():
    values = np.reshape(level(120), (24, 5))
    table = {"when": np.repeat(months("{:%Y-%m}", 24), 5), "shop": list("abcde") * 24}
    for low, found in ((1, 0), (5, 1)):
        values[-1, :low] = 30
        assert len(arranged(table | {"y": values.ravel()}, group="shop").findings) == found


def sparse():
    sold = np.random.RandomState(1).poisson(0.6, 200)
    sold[[0, -1]] = 1
    return sold, {"when": np.array(days("{}", "2024-03-20", 200))[sold > 0], "y": sold[sold > 0]}


def test_days_without_a_row_are_zeros_where_small_counts_never_are():
    sold, table = sparse()
    history = arranged(table)
    assert history.values[np.argsort(history.periods)].tolist() == sold.tolist()
    assert "taken as 0" in only(history).message
    assert "taken as unknown" in only(arranged(table, absent="unknown")).message
    question = {"target": "y", "time": "when", "horizon": 2, "task": "regression"}
    filled = Filled(table, question, model="constant", check=False)
    assert [line["when"] for line in filled.lines] == [*table["when"], "2024-03-21", "2024-03-22"]
    assert filled.new["y_predicted"][0] == pytest.approx(sold.mean())


def test_days_without_a_row_are_unknown_where_values_are_far_from_zero_or_zeros_are_written():
    _, table = sparse()
    for values in (table["y"] + 100, table["y"] - 1):
        assert "taken as unknown" in only(arranged(table | {"y": values})).message
    assert arranged(table | {"y": table["y"] + 100}, absent="zero").values.min() == 0


def test_the_odd_saturday_does_not_open_every_saturday():
    cells = sorted([*WEEKDAYS, "2024-03-16"])
    history = arranged({"when": cells, "y": level(len(cells))})
    assert (following(history, 2), only(history).code) == (["2024-03-29", "2024-04-01"], "off_beat")


def test_the_hour_that_autumn_repeats_is_no_reason_to_ask():
    cells = [f"{autumn_hour(hour)}:00" for hour in range(72)]
    assert only(arranged({"when": cells, "y": level(72)})).rows == (51,)
