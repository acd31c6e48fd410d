"""Estimates, quick runs, and going on from saved work."""

import json
import os
import signal
import stat
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

import pytest
from typer.testing import CliRunner

import foldwise
from foldwise.desktop.api import evaluate as command
from foldwise.desktop.cli.app import app
from foldwise.desktop.files import load_table
from foldwise.desktop.saved_work import KEPT_DAYS, runs_folder
from foldwise.desktop.weights.choice import compact_checkpoint
from foldwise.jobs.evaluate import EvaluateOptions, Evaluation, journal
from foldwise.jobs.evaluate.identity import work_key
from foldwise.jobs.planning import prepare
from foldwise.jobs.question import Question
from foldwise.learners.linear import Linear
from foldwise.metrics import resampling
from foldwise.network.backend import DESKTOP, WASM
from foldwise.network.inference import Network
from tests.support.long_runs import csv_text, timeless
from tests.support.networks import load_network

CHOICES = {"target": "y", "weights": "compact", "repeats": 2, "folds": 2, "ensemble": 3}
CHOICES |= {"models": "tabicl,linear,blend,constant", "blend": "tabicl,linear"}
FLAGS = [word for name, value in CHOICES.items() for word in (f"--{name}", str(value))]
SAVING_AT_ONCE = """
from foldwise.desktop.cli import main
from foldwise.jobs.evaluate import journal
journal._SECONDS_BETWEEN_SAVES = 0
main()
"""


@pytest.fixture(autouse=True)
def no_saved_work():
    foldwise.clear_runs()


@pytest.fixture(autouse=True)
def few_resamples(monkeypatch):
    for bound in ("FEWEST_RESAMPLES", "MOST_RESAMPLES"):
        monkeypatch.setattr(resampling, bound, 20)


@pytest.fixture
def table(tmp_path):
    (path := tmp_path / "small.csv").write_text(csv_text())
    return path


@pytest.fixture
def work_done(monkeypatch):
    """Names each model that is fitted, and each pass of the network, but for the estimate's."""
    done = []

    def counted(owner, method, name):
        work = getattr(owner, method)
        monkeypatch.setattr(owner, method, lambda *given: done.append(name) or work(*given))

    async def untimed(_):
        yield 0.0

    monkeypatch.setattr("foldwise.jobs.evaluate.run.time_device", untimed)
    counted(Network, "predict", "pass")
    counted(Linear, "fit", "linear")
    return done


def stop(table, after_splits, **choices):
    def watch(progress):
        if progress.stage.startswith(f"{after_splits} of"):
            raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(command, "progress_bar", contextmanager(lambda _: (yield watch)))
        with pytest.raises(KeyboardInterrupt):
            foldwise.evaluate(table, **CHOICES | choices)


def records():
    return sorted(runs_folder().glob("*/*.record"))


@pytest.mark.parametrize("choices", [{}, {"time": "a", "compare_random": True}], ids=["classes", "in time"])
def test_a_quick_run_is_labelled_and_continues_to_the_very_report_of_the_full_one(table, work_done, choices):
    table.write_text(csv_text(amounts=bool(choices)))
    choices = CHOICES | choices
    whole = foldwise.evaluate(table, **choices, out=table.parent / "whole")
    all_work = sorted(work_done)
    work_done.clear()
    assert (whole["run"]["quick"], whole["run"]["resumed"], records()) == (False, None, [])

    quick = foldwise.evaluate(table, **choices, quick=True)
    assert (quick["run"]["quick"], quick["run"]["ensemble"], len(quick["run"]["splits"])) == (True, 2, 2)
    assert "quick_run" in [finding["code"] for finding in quick["findings"]]
    assert "--quick" in quick["command"]
    assert quick["protocol"]["digest"] == whole["protocol"]["digest"]

    continued = foldwise.evaluate(table, **choices, out=table.parent / "continued")
    assert timeless(continued) == timeless(whole)
    assert continued["run"]["resumed"]["splits"] == 2
    assert continued["models"]["linear"]["split_seconds"][:2] == quick["models"]["linear"]["split_seconds"]
    files = [(table.parent / name / "predictions.csv").read_bytes() for name in ("whole", "continued")]
    assert files[0] == files[1]
    assert sorted(work_done) == all_work
    assert foldwise.list_runs()["runs"] == []


def test_a_stopped_run_goes_on_and_redoes_only_the_records_that_are_damaged(table, work_done, capsys):
    whole = foldwise.evaluate(table, **CHOICES, importance=False)
    stop(table, 3, importance=False)
    assert "Run the same command to go on" in capsys.readouterr().err
    assert {stat.S_IMODE(path.stat().st_mode) for path in records()} == {0o600}
    torn, swapped, intact = (path for path in records() if "linear" in path.name)
    torn.write_bytes(torn.read_bytes()[:-40] + b"\xff")
    swapped.write_bytes(intact.read_bytes())

    work_done.clear()
    resumed = foldwise.evaluate(table, **CHOICES, importance=False)
    assert (work_done.count("linear"), work_done.count("pass")) == (3, 3 + 4)
    assert timeless(resumed) == timeless(whole)
    assert resumed["run"]["resumed"]["splits"] == 3
    assert "Saved work covers" in capsys.readouterr().err
    assert records() == []


def test_a_quick_report_serves_as_the_settings_of_its_full_run(table, capsys):
    quick = foldwise.evaluate(table, **CHOICES | {"models": "linear"}, quick=True, fresh=True)
    assert "`quick=False` in place of `quick`, but without `fresh`, to go on" in capsys.readouterr().err
    full = foldwise.evaluate(table, settings=quick, quick=False)
    assert (full["run"]["resumed"]["splits"], len(full["run"]["splits"]), records()) == (2, 4, [])


def test_results_that_cannot_be_written_cost_no_work(table, work_done, monkeypatch, capsys):
    monkeypatch.setattr(journal, "_SECONDS_BETWEEN_SAVES", 0)
    choices, out = CHOICES | {"models": "linear"}, table.parent / "out"
    (out / "report.json").mkdir(parents=True)
    with pytest.raises(foldwise.InputError, match="Cannot write"):
        foldwise.evaluate(table, **choices, out=out)
    assert "The finished work is saved" in capsys.readouterr().err
    work_done.clear()
    foldwise.evaluate(table, **choices, out=table.parent / "elsewhere")
    assert (work_done, records()) == ([], [])


def test_the_user_can_keep_nothing_start_afresh_and_see_and_clear_what_is_kept(table):
    linear = {"models": "linear"}
    stop(table, 1, **linear, resume=False)
    assert records() == []
    stop(table, 1, **linear)
    assert foldwise.evaluate(table, **CHOICES | linear, resume=False)["run"]["resumed"] is None
    assert len(records()) == 1
    assert foldwise.evaluate(table, **CHOICES | linear, fresh=True)["run"]["resumed"] is None

    for repeats in (2, 3, 4):
        stop(table, 1, **linear, repeats=repeats)
    expired, cleared, left = (run["id"] for run in foldwise.list_runs()["runs"])
    os.utime(runs_folder() / expired, (0, time.time() - (KEPT_DAYS + 1) * 24 * 3600))
    listing = CliRunner().invoke(app, ["runs", "list"]).stdout
    assert ("small.csv" in listing, expired[:8] in listing, cleared[:8] in listing) == (True, False, True)
    assert CliRunner().invoke(app, ["runs", "clear", cleared[:8]]).exit_code == 0
    assert [path.name for path in runs_folder().iterdir()] == [left]
    with pytest.raises(foldwise.InputError, match='No saved run has the id "nothing"'):
        foldwise.clear_runs("nothing")


def test_whatever_changes_a_prediction_changes_the_key_of_its_work(table):
    network = load_network(compact_checkpoint("classifier"))

    def key(text=None, reading=None, asked=None, settings=None, network=None, device=DESKTOP, code="a"):
        table.write_text(text or csv_text())
        problem = prepare(load_table(table, reading), Question("y", **asked or {}))
        return work_key(Evaluation(problem, EvaluateOptions(**settings or {}), device, network), code)

    others = [
        key(text=csv_text().replace("0.0,0,", "0.5,0,")),
        key(text=csv_text().replace(",q,", ",r,", 1)),
        key(reading=foldwise.ReadOptions(types={"b": "category"})),
        key(reading=foldwise.ReadOptions(missing=("3",))),
        key(asked={"exclude": ("b",)}),
        key(asked={"folds": 4}),
        key(text=csv_text().replace("yes", "1").replace("no", "0")),
        key(text=csv_text().replace("yes", "1").replace("no", "0"), asked={"task": "regression"}),
        key(settings={"ensemble": 4}),
        key(settings={"context_rows": 20}),
        key(network=network),
        key(network=replace(network, weights=replace(network.weights, digest="other"))),
        key(device=WASM),
        key(device=replace(DESKTOP, precision="fp16")),
        key(code="b"),
    ]
    assert len({key(), *others}) == 1 + len(others)
    assert key() == key(settings={"quick": True}) == key(device=replace(DESKTOP, threads=7))


def test_runs_at_once_and_a_cache_that_cannot_be_written_change_no_result(table, monkeypatch, capsys):
    monkeypatch.setattr(journal, "_SECONDS_BETWEEN_SAVES", 0)
    choices = CHOICES | {"models": "linear", "repeats": 5}
    whole = timeless(foldwise.evaluate(table, **choices))
    with ThreadPoolExecutor(3) as pool:
        reports = pool.map(lambda _: timeless(foldwise.evaluate(table, **choices)), range(6))
    assert list(reports) == [whole] * 6

    monkeypatch.setenv("FOLDWISE_CACHE", str(table))
    capsys.readouterr()
    assert timeless(foldwise.evaluate(table, **choices)) == whole
    assert capsys.readouterr().err.count("Cannot save this run's work") == 1
    foldwise.evaluate(table, **choices, quick=True)
    assert "is saved" not in capsys.readouterr().err


def test_an_estimate_runs_nothing_and_follows_the_work_that_is_left(table):
    def estimate(**choices):
        return foldwise.evaluate(table, **CHOICES | choices, estimate=True, out=table.parent / "out")

    before = estimate()
    full, quick = before["full"], before["quick"]
    assert (full["splits"], full["ensemble"], quick["splits"], quick["ensemble"]) == (4, 3, 2, 2)
    assert 0 < quick["seconds"] < full["seconds"] == before["seconds"]
    assert sum(full["seconds_of"].values()) == pytest.approx(full["seconds"])
    assert (full["saved_share"], quick["advised"], (table.parent / "out").exists()) == (0, False, False)
    assert estimate(repeats=1, ensemble=2)["quick"] is None

    stop(table, 2)
    assert 0.25 < estimate()["full"]["saved_share"] < 0.5
    assert estimate(fresh=True)["full"]["saved_share"] == 0
    shown = CliRunner().invoke(app, ["evaluate", str(table), *FLAGS, "--estimate"]).stdout
    assert "full: 4 splits × 3 members" in shown


def test_the_device_is_timed_for_a_series_that_has_only_its_past(table):
    table.write_text("week,y\n" + "".join(f"{week},{week % 7 + week / 9:.2f}\n" for week in range(60)))
    choices = {"target": "y", "time": "week", "horizon": 3, "weights": "compact", "ensemble": 1}
    estimate = foldwise.evaluate(table, **choices, forecast=True, models="tabicl", estimate=True)
    assert estimate["full"]["seconds_of"]["tabicl"] > 0
    forecast = foldwise.predict(table, **choices, model="tabicl")
    assert (forecast["run"]["weights"], len(forecast["predictions"]["row"])) == ("compact", 3)


@pytest.mark.parametrize("resume", [True, False])
def test_a_long_run_advises_a_quick_one_and_starts_all_the_same(table, monkeypatch, capsys, resume):
    monkeypatch.setattr("foldwise.jobs.evaluate.estimate._LONG_SECONDS", 0)
    report = foldwise.evaluate(table, **CHOICES | {"models": "linear", "repeats": 5}, resume=resume)
    assert (report["run"]["quick"], len(report["run"]["splits"])) == (False, 10)
    said = capsys.readouterr().err
    assert "With `quick`, a first answer takes about" in said
    assert ("goes on from it" in said) == resume


def interrupted(arguments, sign):
    """Signal the command and its children, as a terminal does, once it has saved something new."""
    known, pipes = set(records()), {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(arguments, start_new_session=True, encoding="utf-8", **pipes) as process:
        while not set(records()) - known:
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.02)
        os.killpg(process.pid, sign)
        return *process.communicate(timeout=120), process.returncode


@pytest.mark.skipif(sys.platform == "win32", reason="It has no process groups to signal")
@pytest.mark.parametrize(("runner", "signs"), [("desktop", ["SIGINT", "SIGKILL"]), ("wasm", ["SIGINT"])])
def test_the_command_survives_ctrl_c_and_a_kill(table, runner, signs):
    repeats, out = 5, table.parent / "out"
    flags = ["--target", "y", "--models", "trees", "--repeats", str(repeats), "--runner", runner, "--json"]
    arguments = [sys.executable, "-c", SAVING_AT_ONCE, "evaluate", table, *flags, "--out", out]
    for sign in signs:
        printed, said, status = interrupted(arguments, signal.Signals[sign])
        assert (printed, out.exists()) == ("", False)
        if sign == "SIGINT":
            assert status == 130
            assert [line.split()[0] for line in said.splitlines()] == ["Estimated", "Stopped."]

    resumed = json.loads(subprocess.run(arguments, capture_output=True, check=True).stdout)
    assert 0 < resumed["run"]["resumed"]["splits"] < 3 * repeats
    # Trees have the same bits on every runner.
    whole = foldwise.evaluate(table, target="y", models="trees", repeats=repeats)
    assert timeless(resumed["models"]) == timeless(whole["models"])
    assert records() == []


def test_members_that_shared_out_the_test_rows_are_continued_to_the_same_bits(table):
    table.write_text(csv_text(rows=3000))
    choices = {"target": "y", "weights": "compact", "models": "tabicl", "shares": "10/90", "ensemble": 4}
    foldwise.evaluate(table, **choices, quick=True, threads=4)
    for name, threads in (("continued", 4), ("whole", 1)):
        foldwise.evaluate(table, **choices, threads=threads, out=table.parent / name)
    files = [(table.parent / name / "predictions.csv").read_bytes() for name in ("whole", "continued")]
    assert files[0] == files[1]
