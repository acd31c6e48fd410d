"""Tables made straight from arrays, so that a million rows take no time and Pyodide can run the tests."""

import numpy as np

from foldwise.jobs.question import Question
from foldwise.splits import make_splits
from foldwise.table import Column, Table


def column_of(name, cells):
    """Numbers with NaN, dates with NaT, or words with "" for a blank."""
    cells = np.asarray(cells)
    if cells.dtype.kind == "M":
        return Column(name, "date", (cells - np.datetime64("1970-01-01")) / np.timedelta64(1, "s"))
    if cells.dtype.kind in "biuf":
        return Column(name, "number", cells.astype(np.float64))
    levels, codes = np.unique(np.append(cells.astype(str), ""), return_inverse=True)
    return Column(name, "category", codes=codes[:-1].astype(np.int32) - 1, levels=levels[1:].tolist())


def table_of(digest="digest", /, **cells):
    columns = tuple(column_of(name, values) for name, values in cells.items())
    return Table("the table", len(columns[0].missing), columns, digest)


def splits_of(table, **choices):
    question = Question("y", **choices)
    return make_splits(question.layout(table), question.design)


def days(first, count, step=1):
    return np.datetime64(first) + np.timedelta64(step, "D") * np.arange(count)


def rows_tested(splits):
    return [split.test.tolist() for split in splits]
