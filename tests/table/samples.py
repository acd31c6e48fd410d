"""Readings that must be the same under CPython and Pyodide."""

import os
from pathlib import Path

from foldwise.jobs.inspect import describe
from foldwise.table import read_table
from tests.benchmarks.reading import mixed_csv


def every_reading():
    files = {"mixed.csv": mixed_csv(2_000)}
    if shared := os.environ.get("FOLDWISE_TEST_DATA"):
        paths = [*Path(shared).glob("formats/*/*"), *Path(shared).glob("tables/*.csv")]
        files |= {path.name: path.read_bytes() for path in sorted(paths)}
    tables = [read_table(data, name) for name, data in files.items()]
    return [(describe(table), [(each.values, each.codes) for each in table.columns]) for table in tables]
