"""The estimate of a first repeat against its time, on public tables that the estimate was not fitted to."""

import json
import os
import time
from pathlib import Path

import foldwise
from foldwise.learners.lineup import LEARNED

TABLES = ("penguins_raw", "diabetes", "credit_g", "concrete", "insurance", "soybean", "chile_vote", "churn")
TARGET = "0.5 to 2"


def run(names=TABLES, **choices):
    if "FOLDWISE_TEST_DATA" not in os.environ:
        yield "Estimates", "not measured: FOLDWISE_TEST_DATA is not set", ""
        return
    folder = Path(os.environ["FOLDWISE_TEST_DATA"], "tables")
    entries = {entry["name"]: entry for entry in json.loads((folder / "index.json").read_bytes())}
    for entry in map(entries.get, names):
        asked = {"target": entry["target"], "exclude": entry["exclude"], "weights": "compact", "repeats": 1}
        yield _compared(entry["name"], folder / entry["file"], asked | choices)


def _compared(name, table, choices):
    # It comes first, and so pays for the imports.
    of_splits = foldwise.evaluate(table, **choices, importance=False, resume=False, estimate=True)["full"]
    started = time.perf_counter()
    estimate = foldwise.evaluate(table, **choices, resume=False, estimate=True)["full"]
    estimated = time.perf_counter()
    models = foldwise.evaluate(table, **choices, resume=False)["models"]
    # The run begins as the estimate does, by reading the table and timing the device.
    took = time.perf_counter() - estimated - (estimated - started)
    parts = ", ".join(
        f"{model} {of_splits['seconds_of'][model] / sum(models[model]['split_seconds']):.2f}"
        for model in LEARNED
        if model in models
    )
    measured = f"{estimate['seconds'] / took:.2f} ({estimate['seconds']:.1f} s for {took:.1f} s; {parts})"
    return f"{name}: estimated over measured", measured, TARGET
