"""What choosing the plan costs beside a default run, and how the ranges hold, on the public tables."""

import json
import os
import time
from pathlib import Path

import foldwise
from foldwise.desktop.files import load_table
from foldwise.jobs.planning import prepare
from foldwise.jobs.question import Question

STRUCTURED = ("garment_productivity", "contraception", "orange_juice", "maternal_health")


def timed(work, *arguments, **options):
    started = time.perf_counter()
    return work(*arguments, **options), time.perf_counter() - started


def run():
    if "FOLDWISE_TEST_DATA" not in os.environ:
        yield "The plan's cost", "not measured: FOLDWISE_TEST_DATA is not set", ""
        return
    folders = [Path(os.environ["FOLDWISE_TEST_DATA"], name) for name in ("tables", "more/tables")]
    entries = [
        (f / each["file"], each) for f in folders for each in json.loads((f / "index.json").read_text())
    ]
    covered = rows = 0
    for path, entry in entries:
        asked = {"target": entry["target"], "exclude": entry["exclude"]}
        if entry["name"] in STRUCTURED:
            problem, choosing = timed(prepare, load_table(path), Question(**asked))
            _, whole = timed(foldwise.evaluate, path, weights="compact", resume=False, **asked)
            share = f"{choosing:.1f} s, which adds {choosing / (whole - choosing):.0%}"
            yield f"{entry['name']}, choosing {problem.splits.regime}", share, "at most 25%"
        if entry["task"] == "regression":
            report = foldwise.evaluate(
                path, task="regression", weights="compact", repeats=1, importance=False, **asked
            )
            blend = report["models"]["blend"]
            covered, rows = (
                covered + blend["coverage"]["covered"] * blend["tested_rows"],
                rows + blend["tested_rows"],
            )
            yield f"{entry['name']}, 80% ranges", f"{blend['coverage']['covered']:.1%}", ""
    yield "80% ranges, pooled", f"{covered / rows:.1%}", "75% to 85%"
