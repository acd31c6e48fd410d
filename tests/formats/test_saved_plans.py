"""Release 0.1.0 used an ID, dealt patients at random and took -999 for a target. Its files still say so."""

import json
import shutil
from pathlib import Path

import pytest

import foldwise
from foldwise.splits import parse_splits

SAVED = Path(__file__).with_name("saved") / "untidy"
LINEAR = {"target": "y", "models": "linear", "repeats": 1}


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(SAVED, tmp_path / "saved"))


def plan_of(report):
    protocol = (report.get("evaluation") or report)["protocol"]
    return report["features"], protocol["regime"], protocol["digest"]


def test_a_new_run_has_another_plan():
    then, now = json.loads(Path("report.json").read_bytes()), foldwise.evaluate("orders.csv", **LINEAR)
    assert set(then["features"]) - set(now["features"]) == {"order_id"}
    assert (then["target"]["labelled"], now["target"]["labelled"]) == (66, 61)
    assert now["protocol"]["digest"] != then["protocol"]["digest"]


@pytest.mark.parametrize(
    ("job", "name"), [(foldwise.evaluate, "report.json"), (foldwise.predict, "predict.json")]
)
def test_a_report_gives_its_columns_regime_and_indices_though_some_rows_now_read_as_missing(job, name):
    then, now = json.loads(Path(name).read_bytes()), job("orders.csv", settings=name)
    assert plan_of(now) == plan_of(then)
    assert (now.get("evaluation") or now)["models"]["linear"]["tested_rows"] == 61
    assert "--splits splits.json" in now["command"]
    assert plan_of(job("orders.csv", settings=now)) == plan_of(then)


@pytest.mark.parametrize("beside", [False, True])
def test_a_split_file_gives_its_regime_and_indices_and_no_model_gets_its_sentinels(beside):
    digest = parse_splits(Path("splits.json").read_bytes()).digest
    given = {} if beside else {"splits": "splits.json"}
    shutil.copy("splits.json", "orders.y.splits.json" if beside else "other.json")
    report = foldwise.evaluate("orders.csv", **LINEAR, **given)
    assert plan_of(report)[1:] == ("iid", digest)
    assert report["models"]["linear"]["metrics"]["rmse"]["mean"] < 10


def test_a_split_file_with_a_guarded_name_fits_its_table():
    Path("t.csv").write_text("x,'-y\n" + "".join(f"{row % 7},{row * 1.5}\n" for row in range(30)))
    made = foldwise.split("t.csv", target="-y", out="t.json", repeats=1)
    Path("t.json").write_text(Path("t.json").read_text().replace('"-y"', '"\'-y"'))
    report = foldwise.evaluate("t.csv", **LINEAR | {"target": "'-y"}, splits="t.json")
    assert report["protocol"]["digest"] == made["splits_digest"]
