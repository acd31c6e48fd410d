"""What the default plan means for files on disk: stored splits, saved settings and the audit."""

import json

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import foldwise
from foldwise.desktop.cli.app import app
from tests.jobs.fill_tables import as_csv
from tests.jobs.untidy import QUICK, copied, finding, patients
from tests.support.command_line import SAMPLES


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "patients.csv").write_text(as_csv(patients(60)))
    (tmp_path / "copied.csv").write_text(as_csv(copied(times=5)))


def readiness(table, target="y", **options):
    foldwise.evaluate(table, target=target, out="run", force=True, **QUICK, **options)
    return foldwise.audit("run/predictions.csv", source=table, threshold="85%", resamples=200)["readiness"]


@pytest.mark.parametrize(
    ("table", "reason"), [("patients.csv", 'one "patient"'), ("copied.csv", "Copies of rows")]
)
def test_a_flattered_run_is_not_ready_and_says_why(table, reason):
    assert readiness(table)["verdict"] == "not_ready"
    flattered = readiness(table, regime="iid")
    assert flattered["verdict"] == "inconclusive"
    assert reason in " ".join(flattered["reasons"])


def test_entities_that_return_can_be_ready():
    assert readiness("patients.csv", regime="iid", keep="patient")["verdict"] == "ready"


def test_a_suspect_keeps_an_audit_from_being_ready_until_it_is_settled():
    visits = SAMPLES / "clinic_visits.csv"
    unsettled = readiness(visits, "admitted")
    assert unsettled["verdict"] == "inconclusive"
    assert "--keep follow_up_calls" in " ".join(unsettled["reasons"])
    assert readiness(visits, "admitted", keep="follow_up_calls")["verdict"] == "ready"


@pytest.mark.parametrize(
    ("made_with", "regime"), [({}, "grouped"), ({"regime": "iid"}, "iid"), ({"group": "pulse"}, "grouped")]
)
def test_the_default_split_file_wins_over_auto(made_with, regime):
    made = foldwise.split("patients.csv", target="y", **made_with)
    report = foldwise.evaluate("patients.csv", target="y", models="linear", repeats=1)
    assert (report["protocol"]["regime"], report["protocol"]["digest"]) == (regime, made["splits_digest"])


def test_splitting_again_leaves_stored_random_splits_alone():
    made = foldwise.split("patients.csv", target="y", regime="iid")
    again = foldwise.split("patients.csv", target="y")
    assert (again["written"], again["splits_digest"]) == (False, made["splits_digest"])
    assert foldwise.split("patients.csv", target="y", force=True)["regime"] == "grouped"


def test_a_tournament_plays_the_regime_of_its_index():
    index = [
        {"file": "patients.csv", "target": "y"},
        {"file": "patients.csv", "target": "y", "name": "open", "regime": "auto"},
    ]
    tables = foldwise.tournament(index, models=["linear", "constant"], repeats=1)["tables"]
    assert [each["protocol"]["regime"] for each in tables] == ["iid", "grouped"]


@pytest.mark.parametrize(
    ("saved", "given", "name", "value"),
    [
        ("--no-auto-exclude", "--auto-exclude", "auto_exclude", True),
        ("--no-stratify", "--stratify", "stratify", True),
        ("--holdout", "--no-holdout", "holdout", False),
        ("--regime iid", "--regime auto", "regime", "auto"),
        ("--regime iid", "--group patient", "group", ["patient"]),
        ("--group patient", "--regime iid", "group", []),
    ],
)
def test_what_is_given_wins_over_saved_settings_also_where_it_is_the_default(saved, given, name, value):
    evaluate = "evaluate patients.csv --target y --models constant --repeats 1"
    CliRunner().invoke(app, f"{evaluate} {saved} --out run", catch_exceptions=False)
    again = CliRunner().invoke(app, f"{evaluate} --settings run {given} --json", catch_exceptions=False)
    assert json.loads(again.stdout)["settings"][name] == value


def test_the_public_cases_get_their_right_answers(shared):
    def filled(name, target):
        report = foldwise.predict(
            shared / "cases/defaults" / f"{name}.csv", target=target, budget=0, repeats=1
        )
        return pd.DataFrame(report["predictions"]).set_index("row"), report

    regions = pd.read_csv(shared / "cases/defaults/region_to_state.csv")
    states, new = regions.groupby("Region").State.first(), filled("region_to_state", "State")[0]
    assert new.State_predicted.tolist() == states[regions.Region[new.index]].tolist()
    truth = pd.read_csv(shared / "cases/defaults/houses_truth.csv").price
    new, report = filled("houses_one_typo", "price")
    assert np.abs(new.price_predicted - truth[new.index]).mean() < 1.03 * 18_900
    assert finding(report, "wild_value")["rows"] == [10]
    new, report = filled("coded_classes", "dept_code")
    assert len(report["target"]["classes"]) == 12


@pytest.mark.parametrize(
    ("folder", "name", "target"),
    [("tables", "insurance", "charges"), ("more/tables", "airfoil", "sound_pressure")],
)
def test_a_long_tail_and_repeated_settings_change_no_plan(shared, folder, name, target):
    path = shared / folder / f"{name}.csv"
    auto, random = (foldwise.split(pd.read_csv(path), target=target, regime=each) for each in ("auto", "iid"))
    assert auto["splits_digest"] == random["splits_digest"]
    assert {"wild_value", "groups"}.isdisjoint(each["code"] for each in auto["findings"])
