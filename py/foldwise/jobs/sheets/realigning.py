"""Finding the predicted rows again, by their content, in a sheet that may have been sorted or edited."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from foldwise.errors import InputError
from foldwise.findings import Finding
from foldwise.jobs.sheets.predictions import Cell, Cells, SheetPredictions, cells_at
from foldwise.table.grid import Grid
from foldwise.table.labels import counted, listed_rows
from foldwise.table.names import quoted
from foldwise.table.source import Role

_AGAIN = "Refresh the table, and fill the blanks again."
# Equal rows get equal predictions, but for the rounding of the batch that each ran in.
_ROUNDING = 1e-5


@dataclass(frozen=True)
class Placement:
    header_row: int | None
    by_row: dict[int, Cells]
    findings: tuple[Finding, ...] = ()


def as_read(predictions: SheetPredictions) -> Placement:
    return Placement(predictions.header_row, predictions.by_row)


def changed_rows(predictions: SheetPredictions, now: Grid) -> list[int]:
    """Their numbers. Notes around the table do not count, as they often tell the time."""
    then, notes = predictions.grid, set(predictions.rows_that_are(Role.ABOVE, Role.BELOW))
    positions = range(max(int(then.widths.max()), int(now.widths.max())))
    return [
        row + 1
        for row in range(max(len(then), len(now)))
        if row not in notes and cells_at(then, row, positions) != cells_at(now, row, positions)
    ]


def realigned(predictions: SheetPredictions, now: Grid) -> Placement:
    """Rows are known by all their cells, or failing that by those that decide a prediction."""
    header_row, moved_to = _find_columns(predictions, now)
    sought = predictions.rows_that_are(Role.DATA)
    free = list(range(0 if header_row is None else header_row + 1, len(now)))
    by_row: dict[int, Cells] = {}
    has_moved = False
    for positions in (list(moved_to), predictions.deciding):
        before = _by_content(predictions.grid, sought, positions)
        after = _by_content(now, free, [moved_to[at] for at in positions])
        for content in [content for content in before if content in after]:
            old_rows, new_rows = before.pop(content), after.pop(content)
            placed = _shared_out(predictions, old_rows, new_rows)
            has_moved |= bool(placed) and old_rows != new_rows
            by_row |= placed
        sought, free = (sorted(row for rows in left.values() for row in rows) for left in (before, after))

    if predictions.by_row and not by_row:
        raise InputError(f"Every predicted row has been edited or removed since the sheet was read. {_AGAIN}")
    lost = [row + 1 for row in sought if row in predictions.by_row]
    return Placement(header_row, by_row, tuple(_findings(has_moved, lost)))


def _find_columns(predictions: SheetPredictions, now: Grid) -> tuple[int | None, dict[int, int]]:
    """The header's row, and where each of the table's columns that is left has gone."""
    positions, old_row = list(predictions.origin.layout.headings), predictions.header_row
    if old_row is None:
        return None, {at: at for at in positions}
    old = dict(enumerate(_numbered(predictions.grid.row(old_row))))
    needed = {old[at] for at in predictions.deciding}
    missing = needed
    for row in range(len(now)):
        new = {heading: at for at, heading in enumerate(_numbered(now.row(row)))}
        if needed <= new.keys():
            return row, {at: new[old[at]] for at in positions if old[at] in new}
        missing = min(missing, needed - new.keys(), key=len)
    names = quoted(sorted(name for name, _ in missing))
    raise InputError(
        f"The sheet no longer has the {'columns' if len(missing) > 1 else 'column'} {names}. {_AGAIN}"
    )


def _numbered(headings: Sequence[str]) -> list[tuple[str, int]]:
    """Repeated and blank headings are told apart by their order."""
    seen: dict[str, int] = defaultdict(int)
    numbered = []
    for heading in headings:
        seen[heading] += 1
        numbered.append((heading, seen[heading]))
    return numbered


def _by_content(
    grid: Grid, rows: Iterable[int], positions: Sequence[int]
) -> dict[tuple[str, ...], list[int]]:
    groups = defaultdict(list)
    for row in rows:
        if not grid.blank[row]:
            groups[cells_at(grid, row, positions)].append(row)
    return groups


def _shared_out(predictions: SheetPredictions, old_rows: list[int], new_rows: list[int]) -> dict[int, Cells]:
    """Among rows that look alike."""
    given = [predictions.by_row.get(row) for row in old_rows]
    if old_rows != new_rows:
        if not all(_is_same(given[0], cells) for cells in given):
            raise InputError(
                f"The sheet has changed, and what were {listed_rows([row + 1 for row in old_rows])} look "
                f"alike but have different predictions, so Foldwise cannot tell which goes where. {_AGAIN}"
            )
        given = given[:1] * len(new_rows)
    return {row: cells for row, cells in zip(new_rows, given, strict=True) if cells is not None}


def _is_same(one: Cells | None, other: Cells | None) -> bool:
    return one is other if one is None or other is None else all(map(_is_close, one, other))


def _is_close(one: Cell, other: Cell) -> bool:
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, rel_tol=_ROUNDING, abs_tol=_ROUNDING)
    return one == other


def _findings(has_moved: bool, lost: list[int]) -> Iterable[Finding]:
    if has_moved:
        yield Finding("realigned", "Rows have moved since the sheet was read. The predictions follow them.")
    if lost:
        message = (
            f"Left out: {counted(len(lost), 'prediction')}, for rows that have been edited or removed "
            f"(then {listed_rows(lost)})."
        )
        yield Finding("rows_changed", message, remedy="To predict them, refresh and fill again.")
