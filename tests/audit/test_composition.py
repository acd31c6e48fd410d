import numpy as np
import pytest

from foldwise import InputError
from foldwise.jobs.audit.workload import read_workload
from tests.audit.sheets import audit, graded, table


@pytest.mark.parametrize(
    "given",
    [
        "a=75%, b=25%",
        "A: 3; B: 1",
        '{"a": 0.75, "b": 0.25, "c": 0}',
        '{"shares": {"a": 75, "b": 25}}',
        '[{"class": "a", "share": 0.75}, {"class": "b", "share": 0.25}]',
        {"a": 30, "b": np.int64(10)},
        table("class,share / a,0.75 / b,0.25"),
        table("share,class / 75,a / 25,b"),
        table("class,count / a,300 / b,100"),
        table("intent,tickets / a,300 / b,100"),
        table("Kind;Anteil / a;75% / b;25%"),
        table("a,0.75 / b,0.25"),
        table("month,class,count / Jan,a,100 / Feb,a,200 / Feb,b,100"),
        table("topic / a / b / a / a"),
        table("id,text,whatever / 1,x,a / 2,y,b / 3,z,a / 4,w,a"),
        table("id,topic,weight,x,y / 1,a,70,1,1 / 2,b,80,1,1 / 3,a,60,1,1 / 4,a,50,1,1"),
    ],
)
def test_a_workload_may_take_any_of_the_obvious_forms(given):
    assert read_workload(given, ["a", "b"], ["topic"]).shares == {"a": 0.75, "b": 0.25}


def test_numbers_can_be_the_classes_of_a_workload():
    assert read_workload(table("y,share / 0,0.75 / 1,0.25"), ["0", "1"]).shares == {"0": 0.75, "1": 0.25}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("a=0.5,b=0.2", "add up to 70.0%"),
        (table("class,share / a,50 / b,20"), "add up to 70.0%"),
        ("a=2,b=-1", "negative"),
        ("a=1e308,b=1e308", "too large"),
        ("a=1,A=2", "twice"),
        ('{"a": 1, "a": 2}', "twice"),
        ("x=1,y=1", "gives no share to a class of the set"),
        ("a=0,b=0", "gives no share"),
        ("a=1,b", "classes and shares"),
        ('{"a": "many"}', "not a share"),
        ('{"a": NaN}', "not a share"),
        ("{", "not valid JSON"),
        (table("class,share / a,1 / b,"), "is blank"),
        (table("class,low,high / a,1,2 / b,3,4"), "one row for each class"),
    ],
)
def test_a_faulty_workload_is_refused(given, message):
    with pytest.raises(InputError, match=message):
        read_workload(given, ["a", "b"])


def test_adding_the_cases_that_are_asked_for_mends_the_set():
    options = {"kind": "kind", "workload": "a=50%,b=30%,c=18%,d=2%"}
    classes = audit(graded(a=(200, 200), b=(30, 30), d=(8, 8)), **options)["by_class"]
    assert {each["class"]: (each["composition"], each["more_cases"]) for each in classes} == {
        "a": ([], 0),
        "b": (["under_represented"], 90),
        "d": (["too_thin"], 12),
        "c": (["absent"], 72),
    }
    mended = graded(**{each["class"]: (each["cases"] + each["more_cases"],) * 2 for each in classes})
    assert audit(mended, **options)["diagnosis"] == []


def test_a_class_outside_the_workload_has_no_weight_and_is_named():
    report = audit(graded(a=(20, 40), b=(400, 400)), kind="kind", workload="a=1")
    assert report["readiness"]["pass_rate"] == pytest.approx(0.5)
    assert [each["composition"] for each in report["by_class"]] == [[], []]
    assert "not_in_workload" in [each["code"] for each in report["findings"]]
