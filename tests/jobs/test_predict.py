import io
import json

import numpy as np
import openpyxl
import pytest

from foldwise.errors import InputError
from foldwise.jobs.planning import prepare
from foldwise.jobs.predict import PredictOptions
from foldwise.jobs.predict.options import FillOutputOptions, saved_options
from foldwise.jobs.question import Question
from foldwise.jobs.saved import SavedSettings
from tests.jobs.fill_tables import Filled, as_csv, customers, table_of

CHURN = {"target": "churn", "exclude": ["spend"]}
SPEND = {"target": "spend", "exclude": ["churn"]}
LINEAR = {"model": "linear"}


@pytest.fixture(scope="module")
def churn():
    return Filled(customers(), CHURN)


def test_blanks_are_filled_in_new_columns_and_every_cell_stays(churn):
    given, written = as_csv(customers()).splitlines(), churn.text.splitlines()
    assert written[0] == given[0] + ",churn_predicted,churn_confidence,churn_p_no,churn_p_yes,churn_unusual"
    assert written[1:111] == [line + ",,,,," for line in given[1:111]]
    truth = customers(blanks=0)["churn"][110:]
    assert [line.startswith(old + ",") for line, old in zip(written[111:], given[111:], strict=True)] == [
        True
    ] * 10
    assert (
        sum(line["churn_predicted"] == true for line, true in zip(churn.lines[110:], truth, strict=True)) >= 8
    )
    assert churn.new["churn_confidence"] == churn.probabilities.max(axis=1).tolist()


def test_predictions_are_ready_before_they_are_checked(churn):
    assert [step.stage for step in churn.steps if step.has_news] == ["quick", "checking"]
    assert churn.report["evaluation"]["verdict"]["signal"] is True
    assert churn.report["evaluation"]["importance"]["columns"][0]["column"] == "usage"
    assert sum(churn.report["model"]["weights"].values()) == pytest.approx(1)
    assert '"usage": ' not in json.dumps(churn.report, allow_nan=False)


def test_a_second_table_is_matched_by_name_and_read_as_the_first_was():
    random = np.random.RandomState(0)
    zips, regions = random.choice(["08123", "12345"], 60), random.choice(["EU", "NA", "APAC"], 60)
    days = [
        f"{day}/0{month}/2024"
        for day, month in zip(random.randint(13, 28, 60), random.randint(3, 7, 60), strict=True)
    ]
    price = 10 * (zips == "12345") + 20 * (regions == "NA") + random.normal(size=60).round(2)
    table = {"zip": zips, "region": regions, "signed": days, "price": price}
    rows = {"note": ["a"], "Signed": ["04/12/2024"], "REGION": ["NA"], "zip": ["12345"]}
    filled = Filled(table, {"target": "price"}, rows, model="trees", check=False)
    assert filled.new["price_predicted"][0] == pytest.approx(30, abs=3)
    assert filled.new["price_unusual"][0].startswith("signed: 2024-12-04 is far outside")
    assert filled.text.splitlines()[1].startswith("a,04/12/2024,NA,12345,")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ({"noise": [1], "other": [2]}, 'lacks 2 columns of table.csv that the models use: "usage", "plan"'),
        ({"usage": ["lots"], "plan": ["pro"], "noise": [1]}, 'but new.csv has "lots" there'),
        (None, "has no blanks to fill"),
    ],
)
def test_rows_that_cannot_be_predicted_are_refused_with_the_cause(rows, message):
    with pytest.raises(InputError, match=message):
        Filled(customers(40, 0), CHURN, rows)


def test_rows_unlike_the_training_rows_say_how():
    rows = {"usage": [5, 10.5, 80, 5], "plan": ["PRO", "pro", "gold", ""], "noise": [0] * 4}
    filled = Filled(customers(60, 0), CHURN, rows, **LINEAR)
    plain, near, far, blank = filled.new["churn_unusual"]
    assert (plain, near, blank) == (None, None, "plan: blank, unlike any training row")
    assert far.startswith("usage: 80 is far outside 0.")
    assert far.endswith('; plan: "gold" is new')
    assert [each["rows"] for each in filled.report["findings"] if each["code"] == "unusual_rows"] == [[2, 3]]


def test_earlier_predictions_are_never_features_and_new_ones_get_new_names():
    table = customers(60)
    table = {"spend_low": [each - 1 for each in table["noise"]], **table}
    first = Filled(table, SPEND | {"auto_exclude": False}, **LINEAR)
    again = Filled(first.text, SPEND | {"auto_exclude": False}, **LINEAR)
    assert list(first.new) == ["spend_predicted", "spend_low (2)", "spend_high", "spend_unusual"]
    assert list(again.new) == ["spend_predicted (2)", "spend_low (3)", "spend_high (2)", "spend_unusual (2)"]
    assert again.report["features"] == first.report["features"] == ["spend_low", "usage", "plan", "noise"]
    assert again.new["spend_predicted (2)"] == first.new["spend_predicted"]
    other = prepare(table_of(again.text), Question("churn", auto_exclude=False))
    assert [each.column for each in other.excluded] == [*first.new, *again.new]


def test_predictions_are_recognised_in_a_table_without_their_target():
    rows = {name: cells for name, cells in customers(40, 0).items() if name != "churn"}
    first = Filled(customers(60), CHURN, rows, check=False, **LINEAR)
    assert [
        each.name for each in prepare(table_of(first.text), Question("spend", keep="usage")).features
    ] == list(rows)[:3]


def test_a_weak_signal_gets_more_repeats_before_it_is_dismissed():
    random = np.random.RandomState(0)
    x = random.normal(size=2010).round(3)
    labels = np.where(0.15 * x + random.normal(size=2010) > 1, "yes", "no").tolist()
    table = {"x": x, "y": labels[:2000] + [""] * 10}
    hasty, patient = (
        Filled(table, {"target": "y"}, repeats=each, **LINEAR).report["evaluation"] for each in (1, None)
    )
    assert (hasty["verdict"]["signal"], patient["verdict"]["signal"]) == (None, True)
    assert "too few to tell from chance" in hasty["verdict"]["sentence"]


def test_columns_named_beside_saved_settings_add_to_them(churn):
    saved, table = SavedSettings.of(churn.report, "The report"), table_of(customers())
    assert saved.question(table, {"exclude": "noise"})["exclude"] == ["spend", "noise"]
    assert Question.from_json(saved.question(table, {"keep": ["spend"]})).exclude == ()
    (finding,) = saved.changes(["usage", "plan", "age"])
    assert finding.message.endswith('lack "noise", and add "age".')


def test_intervals_hold_the_prediction_and_widen_with_their_level():
    usual, wide = (Filled(customers(), SPEND, interval=level, **LINEAR) for level in (0.8, 95))
    low, middle, high = (np.array(usual.new[f"spend_{name}"]) for name in ("low", "predicted", "high"))
    assert (wide.new["spend_low"] <= low).all()
    assert ((low < middle) & (middle < high) & (high < wide.new["spend_high"])).all()
    assert wide.report["coverage"]["covered"] > usual.report["coverage"]["covered"] > 0.7
    assert wide.report["coverage"]["level"] == 0.95


def test_the_threshold_follows_the_costs_or_flags_the_top_rows():
    filled = Filled(customers(200, 40), CHURN, **LINEAR)
    scores, flagged = np.array(filled.new["churn_p_yes"]), {}
    for name, rule in {"misses": {"costs": "1,20"}, "alarms": {"costs": (20, 1)}, "top": {"top": 5}}.items():
        filled.job.rethreshold(**rule)
        flagged[name] = np.array(filled.job.answer.columns["churn_predicted"]) == "yes"
    assert flagged["misses"].sum() > (scores > 0.5).sum() > flagged["alarms"].sum()
    assert set(np.flatnonzero(flagged["top"])) == set(np.argsort(-scores)[:5])
    assert (
        filled.job.answer.columns["churn_confidence"]
        == np.where(flagged["top"], scores, filled.new["churn_p_no"]).tolist()
    )


@pytest.mark.parametrize(
    ("question", "options", "message"),
    [
        (SPEND, {"top": 3}, "needs a target with two classes"),
        (CHURN, {"top": 3, "threshold": "f1"}, "Give only one"),
        (CHURN, {"threshold": "auc"}, "one of f1"),
        (CHURN, {"threshold": 1.5}, "from 0 to 1"),
        (CHURN, {"costs": "1,-5"}, "two amounts above 0"),
        (SPEND, {"interval": 120}, "such as 0.8"),
        (CHURN, {"budget": -1}, "a number from 0"),
        (CHURN, {"model": "tabicl"}, "leaves out TabICL"),
        (CHURN, {"model": "last_value"}, "need a time column"),
        (CHURN, {"model": "forest"}, 'cannot be "forest"'),
    ],
)
def test_a_bad_option_is_named(question, options, message):
    with pytest.raises(InputError, match=message):
        Filled(customers(40), question, **options)


def test_saved_settings_keep_the_positive_class_and_forget_columns_that_are_gone(churn):
    saved = SavedSettings.parse(json.dumps(churn.report), "report.json")
    later = {name: cells for name, cells in customers(seed=1).items() if name != "spend"}
    later["churn"] = [{"yes": "no", "no": "yes", "": ""}[each] for each in later["churn"]]
    filled = Filled(later, saved.question(table_of(later)), **LINEAR)
    assert filled.report["target"]["positive"] == churn.report["target"]["positive"] == "yes"
    assert PredictOptions.from_json(saved_options(saved, table_of(later))) == churn.job.asked


@pytest.mark.parametrize(
    ("text", "message"),
    [("a,b", "is not JSON"), ("[1]", "holds no settings")],
)
def test_a_file_that_is_no_report_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        SavedSettings.parse(text, "report.json")


def test_a_percentage_is_predicted_as_a_fraction_that_a_workbook_shows_in_percent():
    table = {"x": [*range(30), 12.5], "rate": [*(f"{2 * x + x % 3}%" for x in range(30)), ""]}
    filled = Filled(table, {"target": "rate", "keep": "x"}, check=False, **LINEAR)
    assert float(filled.lines[-1]["rate_predicted"]) == pytest.approx(0.26, abs=0.02)
    assert any("0.25 is 25%" in finding["message"] for finding in filled.report["findings"])
    sheet = openpyxl.load_workbook(
        io.BytesIO(filled.job.answer.filled.write("xlsx", FillOutputOptions()).data)
    ).active
    assert [(cell.value, cell.number_format) for cell in sheet[32][2:5]] == [
        (round(filled.new[f"rate_{name}"][0], 2), "0%") for name in ("predicted", "low", "high")
    ]
