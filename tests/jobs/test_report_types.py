"""Real reports are what their types declare, so the TypeScript that is written from those holds too."""

import random
from typing import NotRequired, TypedDict

import pytest

import foldwise
from foldwise.jobs.evaluate.estimate import EstimateReport
from foldwise.jobs.evaluate.fields import EvaluationReport
from foldwise.jobs.inspect import InspectReport
from foldwise.jobs.predict.fields import PredictReport
from foldwise.jobs.split import SplitReport
from tests.support.conforming import check, faults

QUICK = {"repeats": 1, "weights": "compact", "ensemble": 1, "context_rows": 30, "context_columns": 2}


@pytest.fixture
def table(tmp_path):
    draw, lines = random.Random(0), ["Sales of the year", "", "day,shop,x,z,size,won,tier,amount"]
    for row in range(90):
        x, z = draw.random(), draw.random()
        targets = f"{'yes' if x > draw.random() else 'no'},{'abc'[int(3 * z)]},{9 * x + draw.random():.2f}"
        lines.append(f"{row},s{row % 15},{x:.2f},{z:.2f},{row % 4},{targets if row < 84 else ',,'}")
    (path := tmp_path / "sales.csv").write_text("\n".join(lines))
    return path


@pytest.mark.parametrize(
    "asked",
    [
        {"target": "won", "group": "shop", "compare_random": True, "models": "linear"},
        {"target": "tier", "holdout": True, "models": "linear"},
        {
            "target": "amount",
            "time": "day",
            "folds": 2,
            "models": "tabicl,linear,blend",
            "blend": "tabicl,linear",
        },
    ],
    ids=["two classes", "three classes", "numbers"],
)
def test_an_evaluation_conforms(table, asked):
    check(foldwise.evaluate(table, **asked, **QUICK, importance=True, resume=False), EvaluationReport)


def test_an_estimate_conforms(table):
    check(foldwise.evaluate(table, target="won", models="linear", estimate=True), EstimateReport)


@pytest.mark.parametrize("asked", [{"target": "won", "threshold": "f1"}, {"target": "amount"}])
def test_a_prediction_conforms(table, asked):
    check(foldwise.predict(table, **asked, model="linear", repeats=1), PredictReport)


@pytest.mark.parametrize("target", [None, "won"])
def test_an_inspection_conforms(table, target):
    check(foldwise.inspect(table, target=target), InspectReport)


def test_a_split_conforms(table):
    check(foldwise.split(table, target="won", holdout=True), SplitReport)


def test_the_check_finds_each_kind_of_drift():
    class Kind(TypedDict):
        count: int
        names: list[str] | None
        note: NotRequired[str]

    assert list(faults({"names": ["a", 1], "new": 0}, Kind)) == [
        "$.count is missing",
        "$.new is not declared",
        "$.names.1 is int",
    ]
