"""A metric may differ past its tolerance only where tied rows account for it."""

import numpy as np
import pytest

from foldwise.jobs.evaluate.scoring import score_split
from foldwise.jobs.parity import compare
from foldwise.jobs.planning import prepare
from foldwise.jobs.question import Question
from foldwise.splits import Split, Splits
from foldwise.table import read_table

TABLE = read_table(
    ("x,y\n" + "".join(f"{row * 7 % 5},{'ab'[row % 2]}\n" for row in range(12))).encode(), "t.csv"
)
PROBLEM = prepare(TABLE, Question("y"), Splits((Split(0, 0, np.arange(6), np.arange(6, 12)),)))
# Rows 6 and 7 share a rank, and row 8 sits on the threshold.
DESKTOP = np.array([0.3, 0.3 + 1e-6, 0.5 - 1e-6, 0.9, 0.12, 0.8])


def observation(chances, **metrics):
    outputs = np.column_stack([1 - chances, chances])
    scores = score_split(PROBLEM, PROBLEM.splits[0], outputs).scores.values | metrics
    split = {"inputs": "", "outputs": outputs.tolist(), "metrics": scores, "seconds": 1}
    return dict.fromkeys(["table", "own_splits", "given_splits", "features"], "") | {
        "run": {"precision": "fp32"},
        "models": {"tabicl": [split]},
    }


def compared(shifts, **metrics):
    desktop, browser = observation(DESKTOP), observation(DESKTOP + np.array(shifts), **metrics)
    browser["models"]["tabicl"][0]["rescored"] = desktop["models"]["tabicl"][0]["metrics"]
    report = compare(PROBLEM, desktop, browser)
    return report["passed"], report["models"]["tabicl"]


@pytest.mark.parametrize(
    ("shifts", "metric", "rows"),
    [([2e-6, 0, 0, 0, 0, 0], "roc_auc", [6, 7]), ([0, 0, 2e-6, 0, 0, 0], "accuracy", [8])],
)
def test_a_tipped_tie_is_traced_to_its_rows(shifts, metric, rows):
    passed, model = compared(shifts)
    assert passed
    assert model["metrics"][metric]["difference"] > 0.1
    assert model["metrics"][metric]["explained_by_ties"]
    assert model["tied_rows"] == rows


def test_a_row_that_moves_past_the_tolerance_is_no_tie():
    passed, model = compared([0, 0, 1e-3, 0, 0, 0])
    assert not passed
    assert not model["metrics"]["accuracy"]["passed"]


@pytest.mark.parametrize("wrong", [0.0, None])
@pytest.mark.parametrize("shifts", [[0] * 6, [2e-6, 0, 0, 0, 0, 0]], ids=["no tie", "an unrelated tie"])
def test_a_wrong_metric_is_not_excused(shifts, wrong):
    passed, model = compared(shifts, brier=wrong)
    assert not passed
    assert not model["metrics"]["brier"]["passed"]
