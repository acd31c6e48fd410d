"""Finding the bottom of a table: totals, notes, and any second table under it."""

import re
from collections.abc import Iterator

import numpy as np

from foldwise.table.cells import WORD, Bytes, Positions
from foldwise.table.conventions import Preference
from foldwise.table.grid import Grid
from foldwise.table.names import fold
from foldwise.table.scan import scan_cells
from foldwise.table.source import Role
from foldwise.table.top_rows import Kind, Row, TopRows

MOST_FOOTER_ROWS = 50
MOST_GAPS = 1000

TOTAL_WORDS = (
    "totals?|sum|totale|totaal|totalt|total général|total general|summe|gesamt|gesamtsumme|gesamtergebnis|"
    "insgesamt|suma|soma|summa|razem|celkem|toplam|итого|всего|合计|总计|合計|総計|總計|합계"
)
_TOTALS = re.compile(rf"(?:grand |overall )?(?:{TOTAL_WORDS}|average|mean)(?: ?\(.*\))? ?:?")
_HINT_OF_TOTALS = re.compile(rf"\b(?:all|overall|{_TOTALS.pattern})(?!\w)")
_NOTE = re.compile(
    r"(?:sources?|notes?|quelle|fuente|fonte)\b ?\d?:|(?:generated|exported|printed) (?:on|by|at|from)\b|"
    r"[*†©]|# |```|\(\d+ rows?\b"
)


def mark_other_tables(grid: Grid, roles: Bytes, sample: TopRows, header: Row | None) -> None:
    """Skip repeats of the header, as in joined files, and stop at a header that differs."""
    data = np.flatnonzero(roles == Role.DATA)
    after_gaps = np.flatnonzero(np.diff(data) > 1)[:MOST_GAPS] + 1
    # A second table may have a title of its own between the gap and its header.
    suspects = {*data[after_gaps].tolist(), *data[np.minimum(after_gaps + 1, len(data) - 1)].tolist()}
    names = {fold(name) for name in header.cells.values()} if header else set()
    if header:
        suspects |= set(_rows_that_start_like(grid, data, header).tolist())
    for index in sorted(suspects):
        row = Row.of(grid, index)
        cells = {fold(cell) for cell in row.cells.values()}
        if header and len(row) == len(header) and cells == names:
            if len(header) > 1 or sample.typed:
                roles[index] = Role.REPEATED_HEADER
        elif index < data[-1] and _starts_table(sample, row, len(cells & names), len(names)):
            roles[data[data >= index]] = Role.OTHER_TABLE
            return


def mark_footer(grid: Grid, roles: Bytes, sample: TopRows) -> None:
    data = np.flatnonzero(roles == Role.DATA)
    tail = [Row.of(grid, index) for index in data[1:][-MOST_FOOTER_ROWS:].tolist()]
    if (totals := _totals_before_breakdown(tail)) is not None:
        roles[[row.index for row in tail[totals:]]] = Role.BELOW
        roles[tail[totals].index] = Role.TOTALS
        return
    for row in reversed(tail):
        above = data[data < row.index]
        if _is_totals(grid, above, sample, row):
            roles[row.index] = Role.TOTALS
        elif _is_note(grid, sample, row):
            roles[row.index] = Role.BELOW
        elif not _is_lone_label(sample, row):
            return
        elif Role.BELOW in roles[row.index : row.index + 2]:
            roles[row.index] = Role.BELOW
        else:
            # This may be a row to predict, unless totals or notes turn up above it.
            continue
        below = roles[row.index :]
        below[below == Role.DATA] = Role.BELOW


def _rows_that_start_like(grid: Grid, data: Positions, header: Row) -> Positions:
    rows = np.append(header.index, data)
    for position in list(header.cells)[:2]:
        starts = grid.take(rows).column(position).matrix(WORD).view(np.uint64).ravel()
        rows = rows[starts == starts[0]]
    return rows[1:]


def _starts_table(sample: TopRows, row: Row, shared_names: int, names: int) -> bool:
    if shared_names > 1 and 2 * shared_names > names:
        return True
    is_names = len(set(row.cells.values())) == len(row) > 1 and set(row.kinds.values()) == {Kind.WORD}
    return is_names and sample.clashing(row) >= max(1, len(row) // 2) and not sample.recurring(row)


def _totals_before_breakdown(tail: list[Row]) -> int | None:
    """Reports often follow their totals with "of which" rows, which add up to the same totals again."""
    if tail and _TOTALS.fullmatch(fold(tail[-1].first_cell)):
        for position, row in enumerate(tail[:-2]):
            if row.cells == tail[-1].cells and tail[position + 1].index > row.index + 1:
                return position
    return None


def _is_totals(grid: Grid, above: Positions, sample: TopRows, row: Row) -> bool:
    labels = [cell for at, cell in row.cells.items() if row.kinds[at] is Kind.WORD]
    is_labelled = bool(_TOTALS.fullmatch(fold(row.first_cell)))
    if Kind.NUMBER not in row.kinds.values():
        return is_labelled and len(row) == 1 < sample.usual_size - 1
    previous = Row.of(grid, int(above[-1]))
    has_gaps = any(at not in row.cells for at, kind in previous.kinds.items() if kind is not Kind.NUMBER)
    # Total is also a company, and Average may be one rating among others.
    is_category = row.first_cell in sample.column(min(row.cells), besides=row)
    if is_labelled and not is_category and (has_gaps or len(labels) == 1):
        return True
    if any(_HINT_OF_TOTALS.search(fold(label)) for label in labels):
        return _is_mostly_sums(grid, above, sample, row, at_least=1)
    # Adding up whole columns takes time, so a row must first look the part.
    longer = sum(len(row.cells.get(at, "")) > len(previous.cells.get(at, "")) for at in sample.typed)
    looks_the_part = len(labels) <= 1 and (has_gaps or 2 * longer > len(sample.typed))
    return looks_the_part and _is_mostly_sums(grid, above, sample, row, at_least=2)


def _is_mostly_sums(grid: Grid, above: Positions, sample: TopRows, row: Row, at_least: int) -> bool:
    positions = [at for at, kind in row.kinds.items() if kind is Kind.NUMBER and at in sample.typed][:6]
    matches = sum(_sums(grid.take(np.append(above, row.index)), positions))
    return matches >= max(at_least, len(positions) / 2)


def _sums(rows: Grid, positions: list[int]) -> Iterator[bool]:
    """Whether the last row holds the sum of those above it, for each of these columns."""
    for position in positions:
        scan = scan_cells(rows.column(position), Preference())
        values = np.nan_to_num(scan.numbers[scan.codes])
        with np.errstate(over="ignore", invalid="ignore"):
            is_sum = abs(values[:-1].sum() - values[-1]) <= 1e-3 * abs(values[-1])
        yield bool(is_sum and np.count_nonzero(values[:-1]) > 2)


def _is_note(grid: Grid, sample: TopRows, row: Row) -> bool:
    """A row to predict may be sparse too, so a note must also fail to look like data."""
    width = max(map(len, sample.rows))
    if len(row) <= max(1, width // 3) and _NOTE.match(fold(row.first_cell)):
        return width > 1 or row.first_cell.startswith("```")
    if not _is_only_new_words(sample, row):
        return False
    is_set_apart = bool(grid.blank[row.index - 1])
    if sample.clashing(row):
        return 2 * len(row) <= sample.usual_size or (is_set_apart and len(row) < width)
    if 3 * len(row) > sample.usual_size:
        return is_set_apart and len(row) == 1 and bool(sample.typed) and width > 2
    longest = max((len(cell.split()) for cell in sample.column(min(row.cells), besides=row)), default=0)
    is_ragged = grid.widths[row.index] < grid.widths[sample.rows[0].index]
    return is_set_apart or bool(is_ragged) or len(row.first_cell.split()) > longest + 1


def _is_lone_label(sample: TopRows, row: Row) -> bool:
    return 3 * len(row) <= sample.usual_size and _is_only_new_words(sample, row)


def _is_only_new_words(sample: TopRows, row: Row) -> bool:
    return Kind.WORD in row.kinds.values() and not sample.agreeing(row) and not sample.recurring(row)
