import json
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from foldwise.desktop.api.evaluate import evaluate
from foldwise.desktop.api.split import split
from foldwise.desktop.cli.app import app
from foldwise.desktop.files import load_table
from foldwise.desktop.split_files import default_path, find_splits, load_splits
from foldwise.errors import InputError
from foldwise.jobs.question import Question
from foldwise.learners.constant import Constant

VISITS = Path(__file__).parents[1] / "splits" / "saved" / "visits.csv"


@pytest.fixture
def table(tmp_path):
    return Path(shutil.copy(VISITS, tmp_path))


@pytest.fixture
def default(table):
    return table.with_name("visits.recovered.splits.json")


def run(*arguments):
    result = CliRunner().invoke(app, [str(argument) for argument in arguments], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def find(table, given=None, **choices):
    notices = []
    splits = find_splits(table, load_table(table), Question("Recovered", **choices), given, notices.append)
    return splits, " ".join(notices)


def test_the_command_saves_beside_the_table_and_prints_only_json(table, default):
    report = json.loads(
        run("split", table, "--target", "RECOVERED", "--group", "patient", "--repeats", 2, "--json")
    )
    saved = json.loads(default.read_text(encoding="utf-8"))
    assert saved.items() <= report.items()
    assert (saved["format"], saved["target"], saved["regime"], saved["group"]) == (
        1,
        "recovered",
        "grouped",
        ["patient"],
    )
    assert (saved["seed"], saved["time"], saved["table"]["rows"], list(saved["splits"])) == (
        4267,
        None,
        20,
        ["0", "1"],
    )
    assert report["protocol"]["digest"] == load_splits(default).digest


def test_the_command_says_what_it_made_and_found(table):
    printed = run("split", table, "--target", "recovered", "--time", "dose", "--holdout")
    for expected in ("Saved the splits", "validation", "known in advance", "Only 19 rows"):
        assert expected in printed


def test_the_same_splits_are_not_written_twice(table, default):
    assert split(table, target="recovered")["written"]
    default.write_text(reformatted := json.dumps(json.loads(default.read_text()), indent=1))
    assert not split(table, target="recovered")["written"]
    assert default.read_text() == reformatted


@pytest.mark.parametrize(
    ("choices", "difference"),
    [
        ({"group": "patient"}, "at random"),
        ({"folds": 4}, "not with `folds=4`"),
        ({"repeats": 1}, "other splits"),
    ],
)
def test_other_splits_replace_a_file_only_by_force(table, default, choices, difference):
    split(table, target="recovered")
    before = default.read_bytes()
    with pytest.raises(InputError, match=f"{difference}.*`force`"):
        split(table, target="recovered", **choices)
    assert default.read_bytes() == before
    assert (
        split(table, target="recovered", force=True, **choices)["protocol"]["digest"]
        == load_splits(default).digest
    )


def test_an_unrelated_file_is_not_overwritten_and_the_table_never_is(table):
    notes = table.with_name("notes.txt")
    notes.write_text("mine")
    with pytest.raises(InputError, match="not a split file"):
        split(table, target="recovered", out=notes)
    with pytest.raises(InputError, match="never overwritten"):
        split(table, target="recovered", out=table, force=True)
    assert (notes.read_text(), table.read_bytes()) == ("mine", VISITS.read_bytes())


def test_a_frame_gets_the_splits_of_its_file_without_saving_them(table):
    report = split(pd.read_csv(table), target="recovered")
    assert (report["file"], list(table.parent.iterdir())) == (None, [table])
    assert report["splits"] == split(table, target="recovered")["splits"]


def test_a_target_cannot_steer_the_default_file_out_of_the_folder():
    assert default_path("data/sales.csv", "../price: $/kg") == Path("data/sales..._price_ $_kg.splits.json")


def test_the_default_file_is_picked_up_when_it_fits(table):
    assert find(table) == (None, "")
    made = split(table, target="recovered", folds=4)
    splits, notice = find(table)
    assert (splits.digest, notice.startswith("Using")) == (made["protocol"]["digest"], True)


@pytest.mark.parametrize("choices", [{"group": "patient"}, {"holdout": True}])
def test_a_default_file_for_another_question_is_passed_over_with_a_notice(table, choices):
    split(table, target="recovered")
    splits, notice = find(table, **choices)
    assert (splits, notice.startswith("Not using")) == (None, True)


def test_a_default_file_is_refused_once_the_table_has_changed(table):
    split(table, target="recovered")
    table.write_text(table.read_text().replace("7.5", "7.6", 1))
    with pytest.raises(InputError, match="other cells"):
        find(table)


def test_the_same_table_saved_another_way_keeps_its_splits(table):
    made = split(table, target="recovered")
    pd.read_csv(table).to_csv(table, sep=";", decimal=",", index=False)
    assert find(table)[0].digest == made["protocol"]["digest"]


@pytest.mark.parametrize(
    ("choices", "inputs"),
    [
        ({"group": "shop"}, ["week", "serial", "copy"]),
        ({"group": "shop", "time": "week"}, ["serial", "copy"]),
        ({"group": "shop", "time": "week", "keep": "shop"}, ["shop", "serial", "copy"]),
    ],
)
def test_group_time_and_flagged_columns_never_reach_a_model(monkeypatch, choices, inputs):
    rows, seen, fit = pd.RangeIndex(60), [], Constant.fit
    frame = pd.DataFrame({"shop": rows % 6, "week": rows // 6, "refund": rows % 7, "serial": rows})
    frame["y"] = frame["copy"] = rows % 11 / 2

    def watched(model, fold):
        seen.append([column.name for column in fold.features])
        return fit(model, fold)

    monkeypatch.setattr(Constant, "fit", watched)
    evaluate(frame, target="y", models="constant", exclude="refund", auto_exclude=False, repeats=1, **choices)
    assert seen == [inputs] * (5 if "time" in choices else 3)


def test_evaluate_runs_on_the_saved_splits(table):
    made = split(table, target="recovered", folds=4, repeats=2)
    assert (
        evaluate(table, target="recovered", models="constant")["protocol"]["digest"]
        == made["protocol"]["digest"]
    )


def test_a_missing_split_file_is_named(table):
    with pytest.raises(InputError, match=r"no split file absent\.json"):
        find(table, "absent.json")


def test_inspect_screens_the_columns_only_when_given_a_target(table):
    def codes(*options):
        return {
            finding["code"] for finding in json.loads(run("inspect", table, "--json", *options))["findings"]
        }

    assert "few_rows" in codes("--target", "recovered") - codes()
    assert "few_groups" in codes("--target", "recovered", "--group", "patient")


def test_bad_input_exits_with_2_and_one_message():
    command = [
        sys.executable,
        "-c",
        "from foldwise.desktop.cli import main; main()",
        "split",
        "-",
        "--target",
        "recovered",
    ]
    result = subprocess.run(command, input=VISITS.read_text(), capture_output=True, text=True, check=False)
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)
    assert "--out FILE" in result.stderr
