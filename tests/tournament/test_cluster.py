"""A real Dask scheduler and two worker processes, on 127.0.0.1."""

import json
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psutil
import pytest
from distributed import Client

import foldwise
from foldwise.desktop.bundled import bundled
from foldwise.desktop.tournament import cluster
from tests.tournament.samples import Gated, errors_of, signed_in, wait_for, write_index

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@pytest.fixture
def dask(tmp_path):
    """The scheduler's address, and the workers. Each has a folder and a cache of its own."""

    def start(name, *arguments):
        (home := tmp_path / name).mkdir()
        own = {"FOLDWISE_CACHE": str(home), "PYTHONPATH": str(bundled("tests").parent), "TMPDIR": str(home)}
        command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
        process = stack.enter_context(subprocess.Popen(command, cwd=home, env=os.environ | own))
        stack.callback(process.kill)
        return process

    with ExitStack() as stack:
        about = tmp_path / "scheduler.json"
        start("scheduler", "scheduler", "--port", "0", "--scheduler-file", about)
        joining = ("worker", "--scheduler-file", about, "--nthreads", "1", "--no-nanny")
        workers = [start(name, *joining) for name in ("first", "second")]
        wait_for(lambda: about.exists() and about.read_text().rstrip().endswith("}"))
        yield json.loads(about.read_text())["address"], workers


def without_times(board):
    return [{**each, "mean_split_seconds": None} for each in board["standings"]]


def test_a_cluster_that_loses_a_worker_mid_errand_gives_the_metrics_of_a_local_run(
    dask, tmp_path, monkeypatch
):
    address, workers = dask
    index = write_index(tmp_path / "tables", "sales", "churn")
    options = {
        "models": "tabicl,linear,tabicl+linear",
        "estimators": {"gated": Gated(str(tmp_path))},
        "weights": "compact",
        "ensemble": 1,
        "repeats": 1,
    }
    with ThreadPoolExecutor(1) as client:
        run = client.submit(foldwise.tournament, index, scheduler=address, out=tmp_path / "far", **options)
        try:
            wait_for(lambda: len(signed_in(tmp_path)) == 2 or (run.done() and run.result()))
            assert {psutil.Process(each).ppid() for each in signed_in(tmp_path)} == {
                each.pid for each in workers
            }
            workers[0].kill()
            workers[0].wait()
        finally:
            (tmp_path / "open").touch()
        far = run.result(timeout=300)
    near = foldwise.tournament(index, workers=1, out=tmp_path / "near", **options)

    assert (far["run"]["pool"], far["run"]["computed"], far["failures"]) == ("dask", 15, [])
    assert errors_of(far) == errors_of(near)
    assert without_times(far["overall"]) == without_times(near["overall"])
    assert list((tmp_path / "second" / "models").iterdir()), "the weights came through the scheduler"
    assert psutil.Process(workers[1].pid).children() == []

    monkeypatch.setattr(cluster, "foldwise_digest", lambda: "of another version")
    with Client(address, set_as_default=False) as own:
        with pytest.raises(foldwise.UnavailableError, match="has another version of Foldwise"):
            foldwise.tournament(index, scheduler=own, out=tmp_path / "other", **options)
        assert len(own.nthreads()) == 1, "the user's own client is left open"


def test_an_address_without_a_scheduler_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "_SECONDS_TO_CONNECT", 0.2)
    options = {"index": write_index(tmp_path, "sales"), "models": "linear", "out": tmp_path}
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(foldwise.UnavailableError, match=f"No Dask scheduler answers at {address}"):
            foldwise.tournament(scheduler=address, **options)
    with pytest.raises(foldwise.InputError, match="takes an address such as"):
        foldwise.tournament(scheduler=8786, **options)
