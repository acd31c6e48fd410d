"""The command on a million rows, and on 500 columns, from the CSV file to the saved results."""

import json
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from foldwise.learners.lineup import LEARNED
from tests.benchmarks.large_tables import write_table
from tests.support.command_line import FOLDWISE


@dataclass(frozen=True)
class Case:
    """Both are one holdout, with one member, which keeps each host's run within minutes."""

    rows: int
    columns: int
    context_rows: int = 500

    def __str__(self):
        return f"{self.rows:,} × {self.columns}"

    @property
    def shares(self):
        """A million rows get a holdout of 250,000 without asking."""
        return None if self.rows >= 1_000_000 else "75/25"


TALL, WIDE = Case(1_000_000, 20), Case(5_000, 500)


def run(cases=(TALL, WIDE)):
    for case in cases:
        with tempfile.TemporaryDirectory() as name:
            yield from _measure(case, Path(name))


def _measure(case, folder):
    table, out = write_table(folder / "table.csv", case.rows, case.columns), folder / "out"
    command = [FOLDWISE, "evaluate", table, "--target", "y", "--weights", "compact", "--out", out, "--force"]
    command += ["--ensemble", "1", "--context-rows", str(case.context_rows)]
    command += ["--shares", case.shares] if case.shares else []
    environment = os.environ | {"FOLDWISE_CACHE": str(folder / "cache")}
    started = time.perf_counter()
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, encoding="utf-8"
    ) as process:
        estimate, prepared = process.stderr.readline().strip(), time.perf_counter()
        complaints = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    took = time.perf_counter() - started
    assert status == 0, estimate + complaints

    report = json.loads((out / "report.json").read_bytes())
    sizes = ", ".join(f"{path.name} {path.stat().st_size / 1e6:.1f} MB" for path in sorted(out.iterdir()))
    yield f"{case}: read, split, screened and estimated", f"{prepared - started:.0f} s", ""
    yield (
        f"{case}: evaluated and saved",
        f"{started + took - prepared:.0f} s ({model_times(report)})",
        estimate,
    )
    yield f"{case}: processor time in all", f"{usage.ru_utime + usage.ru_stime:.0f} s", ""
    yield f"{case}: peak memory", f"{usage.ru_maxrss / 1e3:,.0f} MB", ""
    yield f"{case}: files, of a table of {table.stat().st_size / 1e6:.0f} MB", sizes, ""
    yield f"{case}: ROC-AUC", scores(report), ""


def model_times(report):
    return ", ".join(f"{name} {report['models'][name]['mean_split_seconds']:.0f} s" for name in LEARNED)


def scores(report):
    means = {name: report["models"][name]["metrics"]["roc_auc"]["mean"] for name in report["leaderboard"]}
    listed = ", ".join(f"{name} {mean:.3f}" for name, mean in means.items())
    return f"{listed}, on {report['models']['blend']['tested_rows']:,} rows"
