"""The cells of a time's columns as they were written, whatever the reader took them for."""

from collections.abc import Sequence

import numpy as np

from foldwise.aliases import Ints
from foldwise.table import Column, Table
from foldwise.table.names import tidy_all


def texts_of(table: Table, column: Column, rows: Ints | None = None) -> tuple[list[str], Ints]:
    """Give a column's different cells as they were written, and each row's position among them."""
    rows = np.arange(table.rows, dtype=np.int64) if rows is None else rows
    if table.origin is None:
        return _labels_of(column, rows)
    layout, names = table.origin.layout, [each.name for each in table.columns]
    at = list(layout.headings)[names.index(column.name)]
    cells, codes = table.origin.source.grid.take(layout.data_rows[rows]).column(at).distinct()
    return tidy_all(cells.strings()), codes.astype(np.int64)


def joined_texts(table: Table, columns: Sequence[Column], joint: str) -> tuple[list[str], Ints]:
    if len(columns) == 1:
        return texts_of(table, columns[0])
    parts = [texts_of(table, column) for column in columns]
    parts[0] = _filled_down(*parts[0])
    seen: dict[tuple[int, ...], int] = {}
    rows = zip(*(codes.tolist() for _, codes in parts), strict=True)
    numbered = np.array([seen.setdefault(row, len(seen)) for row in rows], np.int64)
    cells = ([texts[code] for (texts, _), code in zip(parts, row, strict=True)] for row in seen)
    return [joint.join(each) if all(each) else "" for each in cells], numbered


def given_order(table: Table) -> str | None:
    return table.origin.options.date_order if table.origin else None


def _labels_of(column: Column, rows: Ints) -> tuple[list[str], Ints]:
    """In order of appearance. Each different value is spelled once."""
    values, of_row = np.unique(column.stored[rows], return_inverse=True)
    firsts, numbers = np.full(len(values), len(rows), np.int64), np.zeros(len(values), np.int64)
    np.minimum.at(firsts, of_row, np.arange(len(rows), dtype=np.int64))
    seen: dict[str, int] = {}
    for value in np.argsort(firsts).tolist():
        numbers[value] = seen.setdefault(column.label(int(rows[firsts[value]])), len(seen))
    return list(seen), numbers[of_row]


def _filled_down(texts: list[str], codes: Ints) -> tuple[list[str], Ints]:
    """A year is often written only beside its first month, or in merged cells."""
    is_written = np.array(list(map(bool, texts)))[codes]
    if not is_written[0] or 2 * np.count_nonzero(is_written) > len(codes):
        return texts, codes
    return texts, codes[np.maximum.accumulate(np.where(is_written, np.arange(len(codes)), 0))]
