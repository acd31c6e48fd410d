import numpy as np
import pytest

from foldwise.errors import InputError
from foldwise.jobs.planning import prepare
from foldwise.jobs.predict import prepare_to_fill
from foldwise.jobs.question import Question
from foldwise.jobs.saved import SavedSettings
from foldwise.periods.clock import Clock
from foldwise.splits import Layout, make_splits
from foldwise.table import AmbiguousError, ReadOptions, read_table
from tests.jobs.fill_tables import Filled, as_csv, evaluated, table_of
from tests.periods.samples import FOLLOWING, WEEKDAYS, arranged, days, following, level, months, parts

NAIVE = {"model": "last_value", "check": False}


@pytest.mark.parametrize("name", FOLLOWING)
def test_the_next_periods_are_spelled_as_the_table_does_and_none_is_missing(name):
    cells, expected = FOLLOWING[name]
    history = arranged({"when": cells, "y": level(len(cells))})
    assert following(history, len(expected)) == expected
    assert history.periods.tolist() == list(range(1 - len(cells), 1))
    assert history.findings == ()


@pytest.mark.parametrize(
    ("name", "seasons"),
    [
        ("Dec-23", (12,)),
        ("20234", (4,)),
        ("202351", (52,)),
        ("FY23", ()),
        ("thirteen periods", (13,)),
        ("working days", (5, 260)),
        ("the 15th and the end", (2, 24)),
        ("four, four and five weeks", (12,)),
    ],
)
def test_seasons_are_counted_in_the_tables_own_periods(name, seasons):
    cells, _ = FOLLOWING[name]
    assert arranged({"when": cells, "y": level(len(cells))}).cadence.seasons == seasons


@pytest.mark.parametrize(
    ("cells", "option", "answer", "expected"),
    [
        (parts("{y}{p:02}", 12, 12), "every", "week", "202113"),
        (parts("{y}{p:02}", 12, 12), "every", "month", "202201"),
    ],
)
def test_two_regular_readings_are_asked_about_unless_the_name_tells(cells, option, answer, expected):
    with pytest.raises(AmbiguousError, match="months or weeks"):
        arranged({"when": cells, "y": level(12)})
    assert following(arranged({"when": cells, "y": level(12)}, **{option: answer}), 1) == [expected]
    assert following(arranged({answer: cells, "y": level(12)}, time=answer), 1) == [expected]


def test_twelve_days_or_twelve_months_are_asked_about():
    with pytest.raises(AmbiguousError, match="day or the month first"):
        arranged({"when": parts("{p}/1/{y}", 12, 12), "y": level(12)})


@pytest.mark.parametrize("cells", [days("{:%d-%b}", "2024-03-30", 80), [f"lot {n}" for n in range(80)]])
def test_words_that_only_look_like_periods_are_refused(cells):
    with pytest.raises(InputError, match="no order in time"):
        arranged({"when": cells, "y": level(80)})


@pytest.mark.parametrize("time", [["Year", "Month"], ["Month", "Year"], "Month", "Year"])
@pytest.mark.parametrize(("form", "first"), [("{0.month}", "1"), ("{:%b}", "Jan"), ("{:%m}", "01")])
def test_year_and_month_make_one_time(time, form, first):
    table = {"Month": months(form), "Year": months("{:%Y}"), "y": level(36)}
    filled = Filled(table, {"target": "y", "time": time, "horizon": 2}, **NAIVE)
    assert [(line["Year"], line["Month"]) for line in filled.lines[35:37]] == [
        ("2023", table["Month"][-1]),
        ("2024", first),
    ]
    assert (filled.report["settings"]["time"], filled.report["features"]) == (time, [])


def test_a_year_stays_the_period_where_totals_are_asked_for_or_the_other_column_is_an_amount():
    table = {"Year": months("{:%Y}", 48), "Month": months("{0.month}", 48), "y": level(48)}
    assert following(arranged(table, time="Year", aggregate="sum"), 1) == ["2025"]
    table = {"Year": list(range(2000, 2012)), "hours per week": list(range(30, 42)), "y": level(12)}
    assert following(arranged(table, time="Year"), 1) == ["2012"]


def test_a_fiscal_year_beside_its_months_turns_when_the_table_turns_it():
    names = months("{:%b}", 39)[3:]
    table = {"FY": np.repeat(["2021/22", "2022/23", "2023/24"], 12), "Month": names, "y": level(36)}
    history = arranged(table, time=["FY", "Month"])
    assert history.periods.tolist() == list(range(-35, 1))
    assert following(history, 1) == ["2024/25 Apr"]


def test_a_year_beside_its_first_month_alone_holds_for_the_others():
    years = [year * (at % 12 == 0) for at, year in enumerate(months("{:%Y}"))]
    history = arranged({"Year": years, "Month": months("{:%b}"), "y": level(36)}, time=["Year", "Month"])
    assert (len(history.rows), following(history, 1)) == (36, ["2024 Jan"])


def test_subtotals_among_the_months_are_no_periods():
    cells = months("{:%b %Y}", 12)
    for at in (4, 3, 2, 1):
        cells.insert(3 * at, f"Q{at} 2021")
    history = arranged({"when": [*cells, "2021 total"], "y": level(17)})
    assert (len(history.rows), following(history, 1)) == (12, ["Jan 2022"])


def test_year_month_and_day_make_a_date():
    table = {name: days(f"{{0.{name}}}", "2024-02-29") for name in ("day", "month", "year")}
    assert following(arranged(table | {"y": level(30)}, time=list(table)), 1) == ["2024 3 1"]


def test_the_readers_doubts_about_periods_are_settled_in_the_report():
    for name, expected in {"2012-13": [], "day first": ["day first, the only regular way"]}.items():
        cells, _ = FOLLOWING[name]
        table, question = (
            {"when": cells, "y": level(len(cells))},
            {"target": "y", "time": "when", "horizon": 1},
        )
        said = [
            each["message"]
            for each in Filled(table, question, **NAIVE).report["findings"]
            if each["column"] == "when"
        ]
        assert [message[-32:-1] for message in said] == expected


def test_a_horizon_in_days_counts_the_closed_ones_too():
    filled = Filled(
        {"d": WEEKDAYS, "y": level(len(WEEKDAYS))}, {"target": "y", "time": "d", "horizon": "5 days"}, **NAIVE
    )
    assert [line["d"] for line in filled.lines[len(WEEKDAYS) :]] == ["2024-03-29", "2024-04-01", "2024-04-02"]


@pytest.mark.parametrize("name", ["Dec-23", "Q4 2023", "202351", "2012-13", "month first"])
def test_a_test_in_time_goes_by_the_periods_and_not_by_the_alphabet(name):
    cells, _ = FOLLOWING[name]
    table = table_of({"when": cells[::-1], "x": level(len(cells)), "y": np.arange(len(cells)) / 2})
    splits = prepare(table, Question("y", time="when", horizon="2", folds=2)).splits
    assert [split.test.tolist() for split in splits] == [[2, 3], [0, 1]]


def drifting(**times):
    random = np.random.RandomState(0)
    drift = np.repeat(np.cumsum(random.normal(3, 3, 24)), 10)
    index, x = np.repeat(random.permutation(24), 10) + 0.5, random.normal(size=240).round(2)
    columns = {name: np.repeat(cells, 10) for name, cells in times.items()}
    return columns | {"index": index, "x": x, "y": (drift + x).round(2).tolist()}


@pytest.mark.parametrize(
    "times", [{"label": months("{:%b-%y}", 24)}, {"Year": months("{:%Y}", 24), "Month": months("{:%b}", 24)}]
)
def test_later_rows_get_a_test_in_time_by_such_periods(times):
    table, name = drifting(**times), " + ".join(times)
    table["y"][-30:] = [""] * 30
    (own,) = prepare_to_fill(table_of(table), Question("y"))
    assert (own.splits.regime, own.layout.origin.time) == ("temporal", name)
    known, later = (
        {name: cells[part] for name, cells in table.items()} for part in (slice(210), slice(210, None))
    )
    assert (
        Filled(known, {"target": "y"}, later, model="linear", check=False).report["kinds"][0]["time"] == name
    )


def test_an_evaluation_chooses_such_periods_where_random_splits_would_flatter():
    problem = prepare(table_of(drifting(label=months("{:%b-%y}", 24))), Question("y"))
    assert problem.layout.origin.time == "label"


def test_splits_and_reports_of_periods_that_were_taken_for_numbers_keep_their_rows():
    columns = {"when": parts("{y}.{p}", 12, 27), "x": level(27), "y": np.arange(27) / 2}
    table, asked = table_of(columns), {"target": "y", "time": "when", "horizon": "0.5", "folds": 1}
    question = Question.from_json(asked | {"horizon": None, "folds": 4})
    then = Layout.of(table, question.target_in(table), (), Clock.as_typed(table, "when"))
    stored = make_splits(then, question.design)
    assert stored.digest != prepare(table, question).splits.digest
    assert prepare(table, question, stored).splits.digest == stored.digest

    report = evaluated(columns, question.to_json(), models="linear")
    report["protocol"]["digest"] = stored.digest
    assert SavedSettings.of(report, "it").splits(table, question).digest == stored.digest


def test_a_column_that_the_user_types_as_numbers_stays_so():
    text = as_csv({"when": months("{:%Y%m}"), "y": level(36)}).encode()
    table = read_table(text, "t.csv", ReadOptions(types={"when": "number"}))
    assert not Question("y", time="when").layout(table).dated
