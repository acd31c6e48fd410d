"""Finding columns by their usual names, and tables with a column changed. The files stay as they are."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from foldwise.screening.hints import words
from foldwise.table import Column, Table
from foldwise.table.names import fold


def find_column(table: Table, names: Iterable[str]) -> Column | None:
    """The column with the first of these names. "case id" also finds "case_id" and "CaseID"."""
    by_name = {_plain(column.name): column for column in reversed(table.columns)}
    return next((by_name[key] for name in names if (key := _plain(name)) in by_name), None)


def with_columns(table: Table, columns: Iterable[Column]) -> Table:
    """A column takes the place of one with its name."""
    by_name = {column.name: column for column in (*table.columns, *columns)}
    return replace(table, columns=tuple(by_name.values()))


def with_labels(column: Column, labels: Mapping[int, str]) -> Column:
    """The column with these rows' cells replaced. For a column of numbers, each label must be a number."""
    rows = list(labels)
    if not column.is_coded:
        values = column.values.copy()
        values[rows] = [float(label) for label in labels.values()]
        return replace(column, values=values)
    levels = sorted({*column.levels, *labels.values()})
    code_of = {level: code for code, level in enumerate(levels)}
    # The spare last place is where -1, for missing, lands.
    codes = np.array([*(code_of[level] for level in column.levels), -1], dtype=np.int32)[column.codes]
    codes[rows] = [code_of[label] for label in labels.values()]
    return replace(column, codes=codes, levels=tuple(levels))


def _plain(name: str) -> str:
    return fold(name) if any(map(str.isdigit, name)) or not words(name) else " ".join(words(name))
