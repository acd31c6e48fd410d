"""A user's script, with no main guard, that is stopped in the middle of an errand."""

import os
import signal
import subprocess
import sys

import psutil
import pytest

from foldwise.desktop.bundled import bundled
from tests.tournament.samples import signed_in, wait_for, write_index

SCRIPT = """
import asyncio
import foldwise
from tests.tournament.samples import Gated

class Mine(Gated):
    pass

async def as_in_a_notebook():
    foldwise.tournament("index.json", models="linear", estimators={"mine": Mine(".")}, out="out", workers=1)

print("started")
try:
    asyncio.new_event_loop().run_until_complete(as_in_a_notebook())
except KeyboardInterrupt:
    print("interrupted")
"""


def start(folder):
    return subprocess.Popen(
        [sys.executable, "-u", "play.py"],
        cwd=folder,
        env={**os.environ, "PYTHONPATH": str(bundled("tests").parent)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def stopped(folder, how):
    """What the script says when its process group gets this signal, as from a terminal."""
    with start(folder) as script:
        try:
            (worker,) = map(psutil.Process, wait_for(lambda: signed_in(folder)))
            wait_for(lambda: len(list(folder.glob("out/results/*.npz"))) == 3)
            os.killpg(script.pid, how)
            said = script.communicate(timeout=60)
        finally:
            script.kill()
    wait_for(lambda: has_ended(worker), seconds=10)
    (folder / f"{worker.pid}.pid").unlink()
    return said


@pytest.mark.skipif(sys.platform == "win32", reason="It signals a process group")
def test_a_killed_or_interrupted_run_leaves_no_process_and_goes_on_where_it_was(tmp_path):
    write_index(tmp_path, "sales")
    (tmp_path / "play.py").write_text(SCRIPT)
    assert stopped(tmp_path, signal.SIGKILL) == ("started\n", "")
    assert stopped(tmp_path, signal.SIGINT) == (
        "started\ninterrupted\n",
        "Reusing 3 of 6 results from earlier runs.\n"
        "Stopped, with 3 of 6 results kept. Run it again to go on.\n",
    )
