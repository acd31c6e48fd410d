"""Foldwise's own models in a tournament, and what is kept of them."""

import json
import shutil
import sys

import numpy as np
import pytest

import foldwise
from foldwise.desktop.tournament import playing
from foldwise.desktop.tournament.store import Store
from foldwise.desktop.weights.choice import compact_checkpoint
from foldwise.desktop.weights.store import cache_folder
from foldwise.jobs.tournament.fields import TournamentReport
from tests.support.command_line import run_foldwise
from tests.support.conforming import check
from tests.tournament.samples import ENTRIES, errors_of, frame, write_index

QUICKLY = {"repeats": 1, "ensemble": 2, "weights": "compact"}
CHEAPLY = {"models": "linear,constant", "repeats": 1, "workers": 1}
MODELS = ["tabicl", "trees", "linear", "blend", "constant", "trees+linear"]


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("played")
    index = write_index(folder / "tables", *ENTRIES, more=[{"file": "absent.csv", "target": "y"}])
    options = [f"--{name}={value}" for name, value in {**QUICKLY, "workers": 2}.items()]
    done = run_foldwise(
        "tournament", index, "--out", folder / "out", "--json", "--models", ",".join(MODELS), *options
    )
    assert done.returncode == 0, done.stderr
    return index, folder / "out", json.loads(done.stdout)


@pytest.fixture
def again(played, tmp_path):
    """Plays on from a copy of that run."""
    index, out, _ = played
    shutil.copytree(out, tmp_path / "out")
    options = {**QUICKLY, "models": MODELS, "workers": 1, "out": tmp_path / "out"}
    return lambda **changes: foldwise.tournament(index, **options | changes)


def work(report):
    return report["run"]["computed"], report["run"]["reused"]


def test_the_errors_are_those_of_evaluate_in_each_regime(played):
    index, _, report = played
    for table in report["tables"]:
        name, metric = table["name"], table["metric"]
        options = {**ENTRIES[name], **QUICKLY, "importance": False, "threads": 1}
        alone = foldwise.evaluate(index.with_name(f"{name}.csv"), models=MODELS[:5], **options)
        assert table["protocol"]["digest"] == alone["protocol"]["digest"]
        models = alone["models"]
        if name == "sales":
            without = foldwise.evaluate(
                index.with_name("sales.csv"), models="blend", blend="trees,linear", **options
            )
            models["trees+linear"] = without["models"]["blend"]
        for entrant, model in models.items():
            scores = np.array(model["metrics"][metric]["splits"])
            expected = 1 - scores if metric == "roc_auc" else scores
            np.testing.assert_allclose(errors_of(report)[name, entrant], expected, rtol=1e-9, atol=1e-12)
    assert [table["metric"] for table in report["tables"]] == ["roc_auc", "log_loss", "rmse"]


def test_the_report_is_what_its_type_declares(played):
    check(played[2], TournamentReport)


def test_the_run_is_saved_without_touching_the_tables_folder_and_names_the_table_that_failed(played):
    index, out, report = played
    assert json.loads((out / "tournament.json").read_text()) == report
    assert sorted(path.suffix for path in index.parent.iterdir()) == [".csv", ".csv", ".csv", ".json"]
    assert list(report["run"]["versions"]) == ["foldwise", "python", "numpy", "onnxruntime"]
    assert work(report) == (3 * 3 * 4, 0), "the two blends cost nothing"
    (failure,) = report["failures"]
    assert (failure["table"], failure["entrant"]) == ("absent", None)
    for grouping, values in (
        ("by_regime", "iid grouped temporal"),
        ("by_task", "binary multiclass regression"),
    ):
        assert [report[grouping][value]["tables"] for value in values.split()] == [[name] for name in ENTRIES]


def test_only_a_blend_is_charged_for_tabicls_held_out_passes(played):
    _, out, report = played
    kept = [Store(path.parent).get(path.stem) for path in (out / "results").iterdir()]
    extra = {each.seconds: each.held_out_seconds for each in kept if each.members}
    assert len(extra) == 9
    assert min(extra.values()) > 0
    for table in report["tables"]:
        seconds = {each["entrant"]: np.array(each["split_seconds"]) for each in table["results"]}
        held_out = [extra[own] for own in seconds["tabicl"]]
        np.testing.assert_allclose(seconds["blend"], seconds["tabicl"] + held_out + seconds["trees+linear"])


def test_an_added_entrant_costs_only_itself_and_a_damaged_result_is_made_again(played, again, tmp_path):
    damaged = next((tmp_path / "out" / "results").iterdir())
    damaged.write_bytes(damaged.read_bytes()[:-40])
    report = again(models=[*MODELS, "last_value", "tabicl+linear"])
    assert work(report) == (3 + 1, 35)
    assert errors_of(played[2]).items() <= errors_of(report).items()
    assert report["tables"][0]["notes"] == ['"last_value" did not enter. It needs a time column.']
    assert len(report["failures"]) == 1


def test_a_fresh_run_that_is_stopped_leaves_none_of_its_old_results(again, tmp_path, monkeypatch, capsys):
    def stop(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(playing, "run_errands", stop)
    with pytest.raises(KeyboardInterrupt):
        again(models="linear", fresh=True)
    assert len(list((tmp_path / "out" / "results").iterdir())) == 36 - 9
    assert "Run it again without `fresh`" in capsys.readouterr().err


def test_other_weights_rerun_only_tabicl_on_the_tables_that_use_them(played, again, tmp_path):
    checkpoint = tmp_path / "mine.ckpt"
    # A zip file's comment, which changes the digest of the checkpoint and leaves it readable.
    checkpoint.write_bytes(compact_checkpoint("regressor").read_bytes()[:-2] + b"\x01\x00!")
    with pytest.raises(foldwise.InputError, match="Some tables need a classifier"):
        again(weights=checkpoint)
    report = again(weights=[checkpoint, "compact"])
    assert work(report) == (3, 33)
    assert [each["name"] for each in report["run"]["weights"].values()] == ["mine.ckpt", "compact"]


def test_another_ensemble_and_a_sampled_context_are_not_served_stale_and_are_reported(again):
    report = again(models="tabicl", ensemble=1, context_rows=20)
    assert work(report) == (9, 0)
    assert "sampled_context" in [finding["code"] for finding in report["tables"][0]["findings"]]


def test_a_changed_cell_type_or_exclusion_is_never_served_stale(tmp_path, capsys):
    def play(table, **entry):
        index = [{"name": "t", "file": table, **ENTRIES["churn"], **entry}]
        return foldwise.tournament(index, out=tmp_path, **CHEAPLY | {"models": "linear"})

    table = frame().assign(floor=lambda rows: rows.index % 4)
    assert work(play(table)) == (3, 0)
    assert work(play(table)) == (0, 3)
    assert work(play(table, reading={"types": {"floor": "category"}})) == (3, 0)
    assert work(play(table, exclude=["amount", "grade", "size"])) == (3, 0)
    before = (tmp_path / "splits" / "t.splits.json").read_text()
    table.loc[5, "size"] = 0.123
    assert work(play(table)) == (3, 0)
    assert "have changed" in capsys.readouterr().err
    assert [path.read_text() for path in (tmp_path / "splits").glob("t.splits.*.json")] == [before]


def test_splits_beside_a_table_are_played_and_an_undefined_error_is_left_out(tmp_path):
    index = write_index(tmp_path, "churn")
    rows, stays = np.arange(90), np.flatnonzero(frame()["left"] == "no")[:10]
    pairs = [[np.setdiff1d(rows, test).tolist(), test.tolist()] for test in (rows[:30], stays)]
    (tmp_path / "churn.left.splits.json").write_text(json.dumps({"splits": {"0": dict(enumerate(pairs))}}))
    report = foldwise.tournament(index, **CHEAPLY)
    assert errors_of(report)["churn", "constant"] == [0.5, None]
    assert "on 1 split, where the error is undefined: only one class" in report["tables"][0]["notes"][0]
    assert [each["forfeited_splits"] for each in report["overall"]["standings"]] == [0, 0]
    assert work(foldwise.tournament(index, **CHEAPLY)) == (0, 4), "without a folder, the cache keeps them"
    assert sys.platform == "win32" or (cache_folder() / "tournament").stat().st_mode & 0o77 == 0
    assert work(foldwise.tournament(index, fresh=True, **CHEAPLY)) == (4, 0)


def test_the_terminal_shows_the_standings_the_groups_and_the_failures(played, tmp_path):
    index, out, _ = played
    shutil.copytree(out, tmp_path / "out")
    done = run_foldwise(
        "tournament", index, "--out", tmp_path / "out", "--repeats=1", "--models=trees,linear"
    )
    for text in (
        "1000 (anchor)",
        "Elo by regime",
        "temporal (1)",
        "- absent: There is no file",
        "leaderboard.html",
    ):
        assert text in done.stdout
    assert "Reusing 18 of 18 results" in done.stderr
