"""Columns of a second table, read the way that a first table's were and joined below them."""

from dataclasses import replace

import numpy as np

from foldwise.errors import InputError
from foldwise.findings import Finding
from foldwise.table.columns import ColumnBuilder
from foldwise.table.conventions import Preference
from foldwise.table.model import Column, Memo, Table
from foldwise.table.names import fold
from foldwise.table.scan import scan_cells
from foldwise.table.tidying import tidied
from foldwise.wording import mention


def read_like(table: Table, like: Column) -> tuple[Column, list[Finding]]:
    """A few rows cannot show that 12345 is a postcode, 04/05 a day and a month, or NA a region."""
    column, origin = table.column(like.name), table.origin
    if origin is None:
        if column.is_coded != like.is_coded:
            raise InputError(
                f'"{like.name}" is a {column.type} in {table.name}, and a {like.type} in training.'
            )
        return column, []
    reading, given = like.reading, origin.options
    decimal, order = (each.value if each else None for each in (reading.decimal, reading.date_order))
    preference = Preference(
        given.decimal or decimal, given.date_order or order, bool(given.decimal), bool(given.date_order)
    )
    options = replace(
        given,
        missing=(*given.missing, *reading.missing_marks),
        not_missing=(*given.not_missing, *reading.kept_marks),
        keep_case=True,
    )
    at = list(origin.layout.headings)[table.columns.index(column)]
    scan = scan_cells(origin.source.grid.take(origin.layout.data_rows).column(at), preference)
    if reading.tidying:
        scan = reading.tidying.applied(scan, preference)
    elif not like.is_coded:
        # A sign or a zone means the same anywhere. A unit that the training rows lack may be another.
        own, tidy = tidied(like.name, scan, preference, options)
        scan = tidy if own and own.kind != "unit" else scan
    kind = "category" if like.type == "boolean" else like.type
    try:
        return ColumnBuilder(like.name, scan, kind, options, origin.layout).build()
    except InputError:
        example = column.label(int(np.argmin(column.missing)))
        raise InputError(
            f'"{like.name}" holds {like.type}s in the training rows, but {table.name} has "{example}" there. '
            f"Correct it, or leave the column out with {mention('exclude')}."
        ) from None


def joined(first: Column, second: Column) -> Column:
    """Levels that only `second` has come after all of `first`'s, whose codes stay as they are."""
    if not first.is_coded:
        return replace(first, values=np.concatenate([first.values, second.values]))
    if second.levels is first.levels:
        return replace(first, codes=np.concatenate([first.codes, second.codes]))
    levels = list(first.levels)
    exact = {level: code for code, level in enumerate(levels)}
    # Models read a text's capitals, so it must not take those of another row.
    key = str if first.type == "text" else fold
    alike = {key(level): code for code, level in enumerate(levels)}
    codes, new = [], []
    for at, level in enumerate(second.levels):
        codes.append(exact[level] if level in exact else alike.setdefault(key(level), len(levels)))
        if codes[-1] == len(levels):
            levels.append(level)
            new.append(at)
    renumbered = np.array([*codes, -1], np.int32)[second.codes]
    vectors = None
    if first.vectors is not None and second.vectors is not None:
        vectors = np.concatenate([first.vectors, second.vectors[new]])
    stacked = np.concatenate([first.codes, renumbered])
    return replace(first, codes=stacked, levels=tuple(levels), vectors=vectors, memo=Memo())
