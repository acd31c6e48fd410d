import asyncio
import json
from contextlib import aclosing

import numpy as np
import pandas as pd
import pytest

import foldwise
from foldwise.desktop.files import load_table
from foldwise.jobs.evaluate import EvaluateOptions, Evaluation, full_report
from foldwise.jobs.planning import prepare
from foldwise.jobs.question import Question
from foldwise.network.backend import DESKTOP
from foldwise.splits import Split, Splits
from tests.support.command_line import SAMPLES

QUICKLY = {"models": "tabicl", "weights": "compact", "ensemble": 2, "repeats": 1}
IID_TABLES = [
    "credit_g",
    "diabetes",
    "churn",
    "concrete",
    "insurance",
    "maternal_health",
    "qsar_fish_toxicity",
    "credit_card_approval",
    "penguins_raw",
    "chile_vote",
    "soybean",
    "hypothyroid",
]


@pytest.mark.parametrize("name", IID_TABLES)
def test_the_compact_models_beat_the_constant_predictor(shared, name):
    (entry,) = [
        each for each in json.loads((shared / "tables/index.json").read_text()) if each["name"] == name
    ]
    options = QUICKLY | {"models": "tabicl,constant", "target": entry["target"], "exclude": entry["exclude"]}
    models = foldwise.evaluate(shared / "tables" / entry["file"], **options)["models"]
    for metric in ["rmse"] if entry["task"] == "regression" else ["log_loss", "brier"]:
        ours, constant = (
            np.array(models[model]["metrics"][metric]["splits"]) for model in ("tabicl", "constant")
        )
        assert (ours < constant).all(), metric


@pytest.mark.parametrize(("sample", "target"), [("credit_g.csv", "class"), ("concrete.csv", "strength")])
def test_with_the_target_shuffled_no_model_beats_the_constant(sample, target):
    frame = pd.read_csv(SAMPLES / sample)[:300]
    frame[target] = np.random.default_rng(0).permutation(frame[target])
    report = foldwise.evaluate(
        frame, target=target, importance=False, **QUICKLY | {"models": None, "repeats": 2}
    )
    assert report["verdict"]["sentence"].startswith("No signal was found")
    for name in ("tabicl", "trees", "linear", "blend"):
        assert (
            report["models"][name]["against_constant"]["metrics"][report["verdict"]["metric"]]["better"]
            != "first"
        )


@pytest.mark.parametrize(
    ("name", "target"), [("concrete", "strength"), ("insurance", "charges"), ("qsar_fish_toxicity", "LC50")]
)
def test_80_percent_intervals_cover_75_to_85_percent(shared, name, target):
    options = QUICKLY | {"models": "blend", "importance": False}
    report = foldwise.evaluate(shared / f"tables/{name}.csv", target=target, **options)
    assert 0.75 <= report["models"]["blend"]["coverage"]["covered"] <= 0.85


@pytest.mark.parametrize(("sample", "target"), [("credit_g.csv", "class"), ("concrete.csv", "strength")])
def test_test_labels_and_other_test_rows_change_no_prediction(tmp_path, sample, target):
    options = QUICKLY | {"models": "blend", "importance": False}
    frame = pd.read_csv(SAMPLES / sample)[:300]
    splits = Splits((Split(0, 0, np.arange(200), np.arange(200, 300)),))
    changed = frame.copy()
    changed.loc[200:, target] = frame.loc[200:, target].to_numpy()[::-1]
    changed.loc[250:, "age"] *= 50
    predictions = []
    for name, table in (("before", frame), ("after", changed)):
        foldwise.evaluate(table, target=target, splits=splits, out=tmp_path / name, **options)
        predictions.append(pd.read_csv(tmp_path / name / "predictions.csv").drop(columns="actual"))
    before, after = predictions
    pd.testing.assert_frame_equal(before[:50], after[:50], check_exact=True)
    assert not before[50:].equals(after[50:])


def test_random_splits_are_shown_to_flatter_a_grouped_table():
    random = np.random.default_rng(0)
    people = pd.DataFrame(
        {"person": range(20), "height": random.normal(size=20), "y": random.normal(size=20)}
    )
    visits = people.loc[people.index.repeat(15)]
    visits["y"] += random.normal(scale=0.1, size=300)
    report = foldwise.evaluate(
        visits, target="y", group="person", keep="height", compare_random=True, **QUICKLY
    )
    honest, flattered = (
        report["models"]["tabicl"]["metrics"]["rmse"],
        report["random_split"]["models"]["tabicl"]["rmse"],
    )
    assert flattered["flattered_by"] == pytest.approx(honest["mean"] - flattered["mean"])
    assert flattered["flattered_by"] > 0.1


def test_a_narrow_table_reports_the_members_that_ran():
    frame = pd.read_csv(SAMPLES / "concrete.csv")[["age", "strength"]][:90]
    report = foldwise.evaluate(frame, target="strength", **QUICKLY | {"ensemble": np.int64(8)})
    assert (report["settings"]["ensemble"], report["run"]["ensemble"]) == (8, 2)


def test_drawing_intervals_shows_progress_and_can_be_stopped():
    problem = prepare(load_table(SAMPLES / "concrete.csv"), Question("strength", holdout=True))

    async def run(until):
        evaluation = Evaluation(problem, EvaluateOptions(("constant",)), DESKTOP, None)
        async with aclosing(evaluation.run()) as steps:
            async for progress in steps:
                if progress.stage == "finishing" and until < progress.share < 1:
                    break
        report = full_report(evaluation)
        return report["run"]["partial"], report["models"]["constant"]["metrics"]["rmse"]

    (stopped, early), (unfinished, late) = asyncio.run(run(until=0.5)), asyncio.run(run(until=1))
    assert (stopped, unfinished) == (True, False)
    assert early["interval"] is None
    assert late["interval"][0] < early["mean"] == late["mean"] < late["interval"][1]
