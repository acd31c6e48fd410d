"""Each button that a finding offers does what its label says."""

import pytest

from foldwise.jobs.planning import prepare
from foldwise.jobs.question import Question
from foldwise.jobs.remedies import question_remedies, reading_remedies
from foldwise.table import ReadOptions, TableReader
from tests.web.sheets import clinic_visits, shop_sales

NUMBERS = "".join(f"{row},{row * 7 % 31}\n" for row in range(60))


def read(text, options=None):
    reader = TableReader("t.csv", ReadOptions.from_json(options or {}))
    reader.feed(text.encode())
    return reader.finish()


def button(findings, label):
    (action,) = (action for finding in findings for action in finding["actions"] if action["label"] == label)
    return action


def labels(findings):
    return [action["label"] for finding in findings for action in finding["actions"]]


def column(table, position):
    return [table.columns[position].label(row) for row in range(table.rows)]


@pytest.mark.parametrize(
    ("text", "label", "expected"),
    [
        ("day,n\n04/05/2024,1\n05/06/2024,2\n", "Read them month first", ["2024-04-05", "2024-05-06"]),
        ('x,n\n"1,500",1\n"2,250",2\n', "Read it as the decimal mark", ["1.5", "2.25"]),
        ("region,n\nEU,1\nNA,2\nAPAC,3\n", "Read it as missing", ["EU", "", "APAC"]),
        ("sex,n\nMALE,1\nNA,2\nFEMALE,3\n", "Read it as a category", ["MALE", "NA", "FEMALE"]),
        ("kind,n\nCat,1\nCAT,2\nCat,3\nDog,4\n", "Keep them apart", ["Cat", "CAT", "Cat", "Dog"]),
        ("zip,n\n08123,1\n10115,2\n20095,3\n", "Read it as numbers", ["8123", "10115", "20095"]),
        ("1,2\n3,4\n5,6\n", "Read it as names", ["3", "5"]),
        (f"a,b\n{NUMBERS}soon,3\n", "Read the column as categories", [*map(str, range(60)), "soon"]),
    ],
)
def test_a_button_changes_the_reading_and_takes_the_place_of_advice_to_type(text, label, expected):
    findings = reading_remedies(read(text))
    mended = read(text, button(findings, label)["reading"])
    assert column(mended, 0) == expected != column(read(text), 0)
    assert [finding["remedy"] for finding in findings if "--" in (finding["remedy"] or "")] == []


def test_a_button_keeps_the_options_that_were_set_before():
    options = {"types": {"n": "category"}, "missing": ["tbd"]}
    findings = reading_remedies(read("zip,region,n\n08123,EU,1\n10115,NA,2\n20095,APAC,3\n", options))
    assert button(findings, "Read it as numbers")["reading"]["types"] == {"n": "category", "zip": "number"}
    assert button(findings, "Read it as missing")["reading"]["missing"] == ["tbd", "NA"]


def test_a_remedy_without_one_answer_leads_to_its_control():
    findings = reading_remedies(read(f"Sales report\n\na,b\n{NUMBERS}"))
    assert button(findings, "Choose the header row")["control"] == "header_row"


def test_a_leak_offers_only_the_choice_that_is_not_in_force():
    table = read(clinic_visits())

    def on_bill(question):
        problem = prepare(table, Question.from_json(question))
        found = [finding for finding in question_remedies(problem) if finding["column"] == "bill"]
        return found, table.column("bill") in problem.features

    left_out, is_input = on_bill({"target": "admitted"})
    assert (labels(left_out), left_out[0]["settled"], is_input) == (["Use it all the same"], True, False)
    kept, is_input = on_bill(left_out[0]["actions"][0]["question"])
    assert (labels(kept), kept[0]["settled"], is_input) == (["Leave it out"], False, True)
    assert on_bill(kept[0]["actions"][0]["question"]) == ([], False)


def test_buttons_set_the_time_and_complete_the_series_key():
    header, *rows = shop_sales(weeks=30, shops=2, planned=0).splitlines()
    table = read(
        "\n".join([f"{header},item", *(f"{row},{item}" for row in rows for item in ("tea", "cake"))])
    )
    findings = question_remedies(prepare(table, Question("units", keep=("week",), regime="iid")))
    timed = button(findings, "Test on later rows")["question"]
    assert (timed["time"], timed["keep"]) == ("week", [])
    findings = question_remedies(prepare(table, Question.from_json(timed | {"group": ["shop"]})))
    assert button(findings, 'Add "item"')["question"]["group"] == ["shop", "item"]


@pytest.mark.parametrize(("mark", "offered"), [(-999, ["Read -999 as an amount"]), (0, [])])
def test_a_sentinel_that_was_read_as_missing_can_be_read_as_an_amount(mark, offered):
    rows = "".join(f"{mark if row % 10 == 0 else 40 + row * 7 % 41},{row * 5 % 13}.5\n" for row in range(100))
    findings = question_remedies(prepare(read(f"age,y\n{rows}"), Question("y")))
    assert "sentinel" in [finding["code"] for finding in findings]
    assert labels(findings) == offered
