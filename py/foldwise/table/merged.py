"""A cell that is merged over several rows or columns says the same in each of them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from foldwise.findings import Action, Finding
from foldwise.table.grid import NO_INK, Grid
from foldwise.table.names import column_letters, tidy
from foldwise.table.source import GridLayout, Merge, Role, Source
from foldwise.table.top_rows import Row
from foldwise.wording import mention

Place = tuple[int, int]


def with_merges_filled(source: Source, layout: GridLayout) -> tuple[Source, GridLayout]:
    """It follows the layout, which knows a title or a note by the few cells that it fills."""
    grid = source.grid
    merges = [each for each in sorted(source.merges) if _text_at(grid, each.top, each.left)]
    copies = dict(copy for merge in merges for copy in _copies(grid, layout, merge))
    headings = _headings(grid, layout, merges)
    if not copies and headings == layout.headings:
        return source, layout
    heading = (
        Merge(layout.header_row or 0, at, 0, 0) for at in headings if headings[at] != layout.headings[at]
    )
    row, column = next(iter(copies.values()), None) or next(heading)[:2]
    finding = Finding(
        "merged_cells",
        f"Merged cells, as at {column_letters(column)}{row + 1}, count wherever they reach.",
        remedy=f"If they are meant for the first alone, use {mention('fill_merged', False)}.",
        actions=(Action("Fill only the first", "fill_merged", False),),
    )
    return (
        replace(source, grid=grid.with_copies(copies), unfilled=grid),
        replace(layout, headings=headings, findings=(*layout.findings, finding)),
    )


def _copies(grid: Grid, layout: GridLayout, merge: Merge) -> Iterator[tuple[Place, Place]]:
    """Each blank cell of data that the merge covers, and the cell that holds its text."""
    if layout.roles[merge.top] not in (Role.DATA, Role.SUBTOTAL, Role.UNWANTED):
        return
    columns = [at for at in layout.headings if merge.left <= at <= merge.right]
    # A lone cell across the whole table heads a section, and is no value of its columns.
    if len(columns) > len(layout.headings) / 2 and len(Row.of(grid, merge.top)) == 1:
        columns = columns[:1]
    rows = merge.top + np.flatnonzero(layout.roles[merge.top : merge.bottom + 1] == Role.DATA)
    for row in rows.tolist():
        yield from (((row, at), (merge.top, merge.left)) for at in columns if not _text_at(grid, row, at))


def _headings(grid: Grid, layout: GridLayout, merges: list[Merge]) -> dict[int, str]:
    """Where a heading spans others, as a year does its quarters, it is put before those that need it."""
    if (header := layout.header_row) is None:
        return layout.headings
    near = [each for each in merges if each.top <= header + 1 and each.bottom >= header - 1]

    def line(row: int) -> dict[int, str]:
        covering = [each for each in near if each.top <= row <= each.bottom]
        places = {
            at: each[:2] for each in covering for at in layout.headings if each.left <= at <= each.right
        }
        return {at: tidy(_text_at(grid, *places.get(at, (row, at)))) for at in layout.headings}

    def groups_columns(row: int) -> bool:
        spans = (
            sum(each.left <= at <= each.right for at in layout.headings) for each in near if each.top == row
        )
        return any(1 < span < len(layout.headings) for span in spans)

    own = {at: layout.headings[at] or text for at, text in line(header).items()}
    if groups_columns(header) and layout.roles[header + 1] == Role.SUBHEADING:
        upper, lower = own, line(header + 1)
    elif groups_columns(header - 1) and len(set(own.values())) < len(own):
        upper, lower = line(header - 1), own
    else:
        return own
    return {at: " ".join(dict.fromkeys(filter(None, (upper[at], lower[at])))) for at in own}


def _text_at(grid: Grid, row: int, column: int) -> str:
    return grid.cell(row, column).strip(NO_INK) if row < len(grid) else ""
