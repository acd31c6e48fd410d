"""Ctrl-C at the awkward moments. test_long_runs.py and the tournament's tests stop whole runs."""

import asyncio
import json
import signal
from contextlib import nullcontext
from pkgutil import resolve_name

import pytest

import foldwise
from foldwise.desktop import interrupts, results
from foldwise.desktop.blocking import run_blocking
from foldwise.desktop.interrupts import heeding_ctrl_c, holding_ctrl_c
from tests.support.command_line import run_main_with
from tests.support.long_runs import csv_text

PRESS = "signal.raise_signal(signal.SIGINT)"
WORK = "for _ in range(6000): time.sleep(0.01)"
MOMENTS = {
    "in an import": f"import slow\n{WORK}",
    "in a finaliser": f"type('Doomed', (), {{'__del__': lambda _: {PRESS}}})()\n{WORK}",
    "as another error": f"try: {PRESS}\nexcept BaseException: raise OSError from None",
    "again while cleaning up": f"try: {PRESS}\nfinally: {PRESS}",
    "beside a thread": f"import threading\nthreading.Thread(target=time.sleep, args=[600]).start()\n{PRESS}",
    "as the program ends": f"import atexit\natexit.register(lambda: {PRESS})",
}


def press():
    signal.raise_signal(signal.SIGINT)


@pytest.fixture(autouse=True)
def handler_is_restored():
    yield
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


@pytest.mark.parametrize("moment", MOMENTS)
def test_the_program_ends_with_130_and_says_nothing(moment, tmp_path):
    (tmp_path / "slow.py").write_text(f"import signal\n{PRESS}\nprint('loaded whole')")
    done = run_main_with(MOMENTS[moment], cwd=tmp_path)
    assert (done.returncode, done.stderr) == (130, "")
    assert ("loaded whole" in done.stdout) == (moment == "in an import")


@pytest.mark.parametrize(("seconds_of_one_press", "reached"), [(0, [0]), (600, [0, 1])])
def test_a_held_block_ends_first_unless_there_is_a_later_press(monkeypatch, seconds_of_one_press, reached):
    monkeypatch.setattr(interrupts, "_SECONDS_OF_ONE_PRESS", seconds_of_one_press)
    passed = []

    def work():
        with holding_ctrl_c():
            for count in range(2):
                press()
                passed.append(count)

    with pytest.raises(KeyboardInterrupt):
        work()
    assert passed == reached


@pytest.mark.parametrize("is_download", [False, True])
def test_async_work_is_cancelled_at_its_next_turn_but_a_download_at_once(is_download):
    passed = []

    async def work():
        try:
            with heeding_ctrl_c() if is_download else nullcontext():
                press()
                passed.append("the press")
            await asyncio.sleep(60)
        finally:
            passed.append("cleaning up")

    with pytest.raises(KeyboardInterrupt):
        run_blocking(work())
    assert passed == ["the press"] * (not is_download) + ["cleaning up"]


@pytest.mark.parametrize(
    ("pressed_in", "left"),
    [("desktop.api.evaluate.write_predictions", "constant"), ("desktop.drafts._put", "linear")],
)
def test_a_folder_of_results_is_all_of_one_run(tmp_path, monkeypatch, pressed_in, left):
    (table := tmp_path / "small.csv").write_text(csv_text(30))
    options = {"target": "y", "repeats": 1, "folds": 2, "resume": False, "out": tmp_path / "out"}
    foldwise.evaluate(table, models="constant", **options)
    step = resolve_name(f"foldwise.{pressed_in}")

    async def after_the_last_line(*given):
        findings = await step(*given)
        press()
        return findings

    pressing = after_the_last_line if left == "constant" else lambda *given: press() or step(*given)
    monkeypatch.setattr(f"foldwise.{pressed_in}", pressing)
    with pytest.raises(KeyboardInterrupt):
        foldwise.evaluate(table, models="linear", force=True, **options)
    assert {path.name for path in options["out"].iterdir()} == set(results.FILES)
    assert json.loads((options["out"] / "report.json").read_bytes())["leaderboard"] == [left]
    assert f",{left}," in (options["out"] / "predictions.csv").read_text()
