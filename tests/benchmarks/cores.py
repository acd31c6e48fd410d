"""Whole jobs of the quick models on two cores against one, with the start of their workers."""

import io
import time
from functools import partial

import pandas as pd

import foldwise
from foldwise.desktop.bundled import bundled
from foldwise.desktop.processes.team import available_cores
from foldwise.desktop.server import app_site
from tests.benchmarks.chrome import CAN_CHOOSE_CORES, engine_on
from tests.benchmarks.impute_speed import gapped
from tests.benchmarks.series_speed import monthly
from tests.support.headless import synthetic_csv
from tests.support.long_runs import timeless

QUICK = {"models": ["trees", "linear", "blend"], "blend": ["trees", "linear"]}


def run():
    if not CAN_CHOOSE_CORES or available_cores() < 2:
        yield "Cores", "not measured: it needs two, and a system that can keep a process to one", ""
        return
    credit, gaps = bundled("web/samples") / "credit_g.csv", pd.read_csv(io.StringIO(gapped(1_000)))
    blanks = pd.read_csv(io.StringIO(synthetic_csv(5_000, 20)))
    blanks.loc[::10, "y"] = None
    evaluate = partial(foldwise.evaluate, credit, target=pd.read_csv(credit).columns[-1], resume=False)
    fill = partial(foldwise.predict, budget=0)
    ahead = {"target": "value", "time": "date", "group": "series", "horizon": 12}
    jobs = {
        "Evaluating credit_g": partial(evaluate, **QUICK),
        "Filling 500 of 5,000 rows": partial(fill, blanks, target="y"),
        "Forecasting 500 series": partial(fill, monthly(500, 60), **ahead),
        "Filling every blank of 1,000 × 20": partial(foldwise.impute, gaps),
        "Checking the same for wrong cells": partial(foldwise.proofread, gaps),
    }
    # So that no timed run pays for the imports.
    fill(blanks[:100], target="y", threads=1)
    for what, job in jobs.items():
        yield _compared(what, *(_timed(partial(job, threads=threads)) for threads in (1, 2)))
    text = synthetic_csv(1_000, 20)
    runs = ("Evaluating 18 splits of 1,000 × 20 in Chrome", "The same again, with its worker started")
    yield from map(_compared, runs, *(_in_chrome(text, cores) for cores in (1, 2)))


def _timed(job):
    started = time.perf_counter()
    report = timeless(dict(job()))
    return time.perf_counter() - started, report | {"command": None}


def _in_chrome(text, cores):
    with engine_on(app_site([]), cores) as engine:
        engine.ask(text)
        return [_timed(partial(engine.evaluate, repeats=6, **QUICK)) for _ in range(2)]


def _compared(what, one, two):
    assert one[1] == two[1]
    return (
        what,
        f"{one[0]:.1f} s, and {two[0]:.1f} s on two: {one[0] / two[0]:.2f} times as fast",
        "1.7 times",
    )
