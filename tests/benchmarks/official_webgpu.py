"""Parity on WebGPU at the official size. On a software adapter it is too slow for the tests."""

import pandas as pd

import foldwise
from tests.benchmarks.inference import TABLES
from tests.benchmarks.seeded import official_size
from tests.support.command_line import SAMPLES

ROWS, COLUMNS = 36, 5


def run():
    for file, target, kind in TABLES:
        frame = pd.read_csv(SAMPLES / file)[:ROWS].iloc[:, -1 - COLUMNS :]
        with official_size(kind) as (checkpoint, _):
            report = foldwise.parity(frame, target=target, weights=checkpoint, runner="webgpu", ensemble=1)
        outputs, browser = report["models"]["tabicl"]["outputs"], report["runs"]["browser"]
        yield (
            f"The {kind} on {browser['adapter']}, {ROWS} rows × {COLUMNS} columns, one member",
            f"{'agrees' if report['passed'] else 'DIFFERS'}; outputs within {outputs['difference']:.1e}; "
            f"{browser['dispatches']} dispatches",
            f"within {outputs['tolerance']:.1e}",
        )
