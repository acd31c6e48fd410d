"""The time and memory of forecasts with their backtests, each in a new process, against statsforecast."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from tests.benchmarks.series import peer

HORIZON = 12
FORECAST = """
import sys, foldwise
table, out, horizon, *group = sys.argv[1:]
foldwise.predict(table, out=out, target="value", time="date", group=group, horizon=horizon, budget=0)
print(1024 * int(open("/proc/self/status").read().partition("VmHWM:")[2].split()[0]))
"""


def monthly(series, months):
    """Of all sizes, each with a wandering level, a trend and a season of its own."""
    random, month = np.random.RandomState(0), np.arange(months)
    size, slope, swing, shift = random.uniform([2, -0.003, 0, 0], [9, 0.008, 0.3, 12], (series, 4)).T[
        ..., None
    ]
    wander, noise = random.normal(0, [[[0.02]], [[0.05]]], (2, series, months))
    logarithms = size + slope * month + swing * np.sin((month + shift) * np.pi / 6) + wander.cumsum(1) + noise
    return pd.DataFrame(
        {
            "series": np.repeat([f"s{at}" for at in range(series)], months),
            "date": np.tile(pd.date_range("2010-01-01", periods=months, freq="MS"), series),
            "value": np.exp(logarithms).ravel().round(2),
        }
    )


def measured(table):
    """Seconds from the process's start, and its peak of memory. Needs Linux."""
    group = ["series"] * (table.series.nunique() > 1)
    with tempfile.TemporaryDirectory() as folder:
        table[[*group, "date", "value"]].to_csv(path := Path(folder, "series.csv"), index=False)
        command = [sys.executable, "-c", FORECAST, path, Path(folder, "out.csv"), str(HORIZON), *group]
        started = time.perf_counter()
        peak = int(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        return time.perf_counter() - started, peak


def run():
    alone = np.median([measured(monthly(1, 150))[0] for _ in range(3)])
    yield "One series of 150 months", f"{alone:.2f} s", "at most 2 s"
    (thousand, _), theirs = measured(monthly(1_000, 60)), peer(monthly(1_000, 60), 12, HORIZON)
    against = f"{theirs['seconds']:.1f} s" if theirs else "not measured: STATSFORECAST_PYTHON is not set"
    yield "1,000 series of 60 months", f"{thousand:.1f} s", f"less than AutoETS and AutoTheta, {against}"
    seconds, peak = measured(monthly(10_000, 60))
    yield "10,000 such series", f"{seconds:.1f} s, {seconds / thousand:.1f} times as long", "at most 12 times"
    yield "Their peak of memory", f"{peak / 1e6:,.0f} MB", "under 1,500 MB"
