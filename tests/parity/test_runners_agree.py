"""The desktop against real Chrome."""

import json

import numpy as np
import pandas as pd
import pytest

import foldwise
from foldwise.desktop.weights.choice import compact_checkpoint
from foldwise.jobs.parity.fields import ParityReport
from tests.jobs.fill_tables import weekly_sales
from tests.support import conforming
from tests.support.command_line import SAMPLES, run_foldwise

IDENTICAL = {"table", "own_splits", "given_splits", "features", "model_inputs", "metrics_of_same_predictions"}


def assert_agreement(report, backend, scale=1.0):
    conforming.check(report, ParityReport)
    assert report["passed"], report
    assert report["runs"]["browser"]["backend"] == backend
    assert set(report["digests"]) == IDENTICAL
    assert all(check["desktop"] == check["browser"] for check in report["digests"].values())
    outputs = report["models"]["tabicl"]["outputs"]
    assert outputs["tolerance"] == pytest.approx(1e-4 * scale)
    assert 0 < outputs["difference"] <= outputs["tolerance"], "two runtimes never give the very same bits"


def test_wasm_agrees_on_classes_and_the_command_says_what_it_checked():
    result = run_foldwise(
        "parity", SAMPLES / "credit_g.csv", "--target", "class", "--weights", "compact", "--json"
    )
    assert result.returncode == 0, result.stderr
    report = json.loads(result.stdout)
    assert_agreement(report, "wasm")
    assert list(report["models"]) == ["tabicl", "trees", "linear", "blend", "constant"]
    assert report["models"]["trees"]["outputs"] == {"difference": 0, "tolerance": 0, "passed": True}
    assert report["scope"] == {
        "full": False,
        "splits": 3,
        "training_rows": 667,
        "test_rows": 334,
        "columns": 20,
        "members": 2,
    }


def test_wasm_agrees_in_full_on_a_frame_with_blanks_groups_and_a_numeric_target():
    frame = pd.read_csv(SAMPLES / "penguins.csv")
    report = foldwise.parity(
        frame, target="Body Mass (g)", group="Individual ID", weights="compact", full=True, repeats=1, folds=2
    )
    assert_agreement(report, "wasm", scale=frame["Body Mass (g)"].std(ddof=0))
    assert (report["scope"]["splits"], report["scope"]["members"]) == (2, 8)


def test_wasm_agrees_at_the_official_size(seeded_checkpoint):
    frame = pd.read_csv(SAMPLES / "concrete.csv")[:90]
    report = foldwise.parity(
        frame,
        target="strength",
        weights=seeded_checkpoint("official", "regressor"),
        ensemble=1,
        models="tabicl",
    )
    assert_agreement(report, "wasm", scale=frame["strength"].std(ddof=0))


def test_webgpu_agrees_and_really_dispatches_shaders():
    report = foldwise.parity(
        SAMPLES / "penguins.csv",
        target="Species",
        weights="compact",
        runner="webgpu",
        ensemble=1,
        models="tabicl",
    )
    assert_agreement(report, "webgpu")
    run = report["runs"]["browser"]
    assert run["adapter"]
    assert run["dispatches"] > 200
    assert run["compile_seconds"] > 0


def test_evaluate_in_chrome_writes_the_desktops_files(tmp_path):
    options = {"target": "Island", "weights": compact_checkpoint("classifier"), "repeats": 1, "ensemble": 2}
    options["models"] = "tabicl,constant"
    reports = {
        runner: foldwise.evaluate(SAMPLES / "penguins.csv", runner=runner, out=tmp_path / runner, **options)
        for runner in ("desktop", "wasm")
    }
    assert reports["wasm"]["run"]["runner"] == "wasm"
    for field in ("table", "protocol", "features", "findings", "headline"):
        assert reports["wasm"][field] == reports["desktop"][field]
    assert (
        reports["wasm"]["models"]["constant"]["metrics"]
        == reports["desktop"]["models"]["constant"]["metrics"]
    )
    ours, theirs = (pd.read_csv(tmp_path / runner / "predictions.csv") for runner in reports)
    pd.testing.assert_frame_equal(ours, theirs, rtol=0, atol=1e-4)


def test_a_missing_browser_exits_3_with_the_fix(monkeypatch):
    monkeypatch.setenv("FOLDWISE_CHROME", "no-such-browser")
    result = run_foldwise("parity", SAMPLES / "penguins.csv", "--target", "Sex", "--models", "constant")
    assert (result.returncode, result.stdout) == (3, "")
    assert "FOLDWISE_CHROME is no-such-browser" in result.stderr


def test_a_table_too_long_for_wasm_is_sampled_alike_on_both_runners():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.normal(size=8400), "y": random.choice(["a", "b"], size=8400)})
    report = foldwise.parity(
        frame, target="y", shares="99/1", models="tabicl", weights="compact", ensemble=1, full=True
    )
    assert_agreement(report, "wasm")
    assert report["scope"]["training_rows"] == 8192


def test_wasm_agrees_on_more_classes_than_the_network_has_outputs():
    frame = pd.read_csv(SAMPLES / "concrete.csv")[:300]
    report = foldwise.parity(
        frame.assign(age=frame.index % 13),
        target="age",
        task="multiclass",
        folds=2,
        ensemble=1,
        models="tabicl",
        weights="compact",
    )
    assert_agreement(report, "wasm")


def test_a_forecast_of_a_second_table_is_the_same_in_chrome():
    sales = pd.DataFrame(weekly_sales(49))
    question = {"target": "sales", "time": "day", "group": "shop", "horizon": 7, "folds": 1, "calendar": True}
    options = {
        "rows": sales[84:],
        "blend": "tabicl,linear",
        "weights": "compact",
        "ensemble": 2,
        "budget": 900,
    }
    ours, theirs = (
        foldwise.predict(sales[:84], runner=each, **question, **options) for each in ("desktop", "wasm")
    )
    assert (theirs["run"]["backend"], theirs["repeat"]) == ("wasm", ours["repeat"])
    assert theirs["model"]["weights"] == pytest.approx(ours["model"]["weights"], abs=1e-3)
    pd.testing.assert_frame_equal(theirs.frame[list(sales)], sales[84:])
    predictions = (pd.DataFrame(report["predictions"]) for report in (ours, theirs))
    pd.testing.assert_frame_equal(*predictions, rtol=0, atol=1e-4 * sales["sales"][:84].std())
