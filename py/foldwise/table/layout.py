"""Giving every row of a grid its role, and choosing the columns that make up the table."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from foldwise.errors import InputError
from foldwise.findings import Action, Finding
from foldwise.table.cells import Bytes, Positions
from foldwise.table.footer import mark_footer, mark_other_tables
from foldwise.table.grid import Grid
from foldwise.table.header import find_header, first_row_without_header, subheadings
from foldwise.table.labels import ROWS_KEPT, ROWS_SHOWN, counted, listed_rows
from foldwise.table.limits import require_within_limits
from foldwise.table.names import column_letters, tidy
from foldwise.table.options import NO_HEADER, NONE, ReadOptions
from foldwise.table.source import GridLayout, Role, Source
from foldwise.table.subtotals import find_subtotals
from foldwise.table.top_rows import Row, TopRows
from foldwise.table.unticked import idle_rows
from foldwise.wording import mention

_REMEDIES = {
    Role.ABOVE: f"If the table starts elsewhere, use {mention('header_row')}.",
    Role.SUBHEADING: f"If that is data, use {mention('first_row')}.",
    Role.REPEATED_HEADER: None,
    Role.TOO_LONG: "A cell that holds the separator needs quotes around it.",
    Role.TOTALS: f"If that is data, use {mention('last_row')}.",
    Role.BELOW: f"If that is data, use {mention('last_row')}.",
    Role.OTHER_TABLE: f"To read that table instead, use {mention('header_row')}; to read on, "
    f"{mention('last_row')}.",
    Role.SUBTOTAL: f"If that is data, use {mention('skip_subtotals', False)}.",
    Role.UNTICKED: f"If that is data, use {mention('skip_unticked', False)}.",
}
_CHOOSE_HEADER = Action("Choose the header row", "header_row")
_CHOOSE_END = Action("Choose the last row", "last_row")
_ACTIONS = {
    Role.ABOVE: (_CHOOSE_HEADER,),
    Role.SUBHEADING: (Action("Choose the first row", "first_row"),),
    Role.TOTALS: (_CHOOSE_END,),
    Role.BELOW: (_CHOOSE_END,),
    Role.OTHER_TABLE: (_CHOOSE_HEADER, _CHOOSE_END),
    Role.SUBTOTAL: (Action("Keep them as data", "skip_subtotals", False),),
    Role.UNTICKED: (Action("Keep them as data", "skip_unticked", False),),
}


def find_layout(source: Source, name: str, options: ReadOptions) -> GridLayout:
    grid = source.grid
    if source.is_records:
        options = _every_row_as_data(options, len(grid))
    roles = _roles_from_options(grid, name, options)
    if options.skip_unticked:
        _mark(roles, idle_rows(grid), Role.UNTICKED, options)
    header = _mark_top(grid, roles, name, options)
    sample = TopRows(grid, _data_rows(roles, name, header))
    if options.last_row is None:
        mark_other_tables(grid, roles, sample, header)
        _data_rows(roles, name, header)
        mark_footer(grid, roles, sample)
    if source.text and header:
        _mark_overlong(grid, roles, header)
    data = _data_rows(roles, name, header)
    subtotals, doubtful = find_subtotals(grid, data, sample) if options.skip_subtotals else (data[:0],) * 2
    _mark(roles, subtotals, Role.SUBTOTAL, options)
    data = _data_rows(roles, name, header)
    body = grid.take(data)
    require_within_limits(name, cells=len(body) * int(body.widths.max()))
    has_row_names = bool(source.text and header and _has_row_names(body, grid.widths[header.index], header))
    names = {at + has_row_names: cell for at, cell in header.cells.items()} if header else {}
    headings, beside = _choose_columns(body, names)

    findings = [*_skipped(grid, roles), *_kept_but_odd(source, data, doubtful)]
    if has_row_names:
        message = "Each row has one more cell than the header, so the first was taken as the row's name."
        findings.append(Finding("row_names", message, remedy="If not, add the missing name to the header."))
    if source.text and source.text.dialect.separator == NONE and not (options.separator or sample.typed):
        message = "No comma, semicolon, tab or pipe separates the cells, so each line was read as one."
        remedy, action = (
            f"If there are more columns, use {mention('separator')}.",
            Action("Choose a separator", "separator"),
        )
        findings.append(Finding("one_column", message, remedy=remedy, actions=(action,)))
    if beside:
        message = f"Unnamed cells beside the table, from column {column_letters(beside[0])}, were left out."
        findings.append(Finding("beside_table", message, remedy="To read such a column, give it a name."))
    if options.header_row is None:
        findings += _header_doubt(header, sample, int(data[0]))
    return GridLayout(roles, headings, has_row_names, tuple(findings))


def _every_row_as_data(options: ReadOptions, rows: int) -> ReadOptions:
    first, last = max(options.first_row or 2, 2), options.last_row or rows
    return replace(
        options,
        header_row=1,
        first_row=first,
        last_row=max(first, last),
        skip_subtotals=False,
        skip_unticked=False,
    )


def _mark(roles: Bytes, rows: Positions, role: Role, options: ReadOptions) -> None:
    """A row that an option names is what the option says."""
    named = [row - 1 for row in (options.header_row, options.first_row, options.last_row) if row]
    roles[rows[(roles[rows] == Role.DATA) & ~np.isin(rows, named)]] = role


def _roles_from_options(grid: Grid, name: str, options: ReadOptions) -> Bytes:
    if grid.blank.all():
        raise InputError(f"{name} is empty. Check that it was saved or exported in full.")
    given = [("header_row", options.header_row), ("first_row", options.first_row)]
    for option, row in [*given, *(("skip_row", row) for row in options.skip_rows)]:
        if row and row > len(grid):
            raise InputError(
                f"{mention(option)} is {row:,}, but {name} has only {counted(len(grid), 'row')}."
            )
    if options.header_row and grid.blank[options.header_row - 1]:
        raise InputError(
            f"Row {options.header_row} of {name} is blank. Give {mention('header_row')} the row of names."
        )
    roles = np.full(len(grid), Role.DATA, np.uint8)
    roles[[row - 1 for row in options.skip_rows]] = Role.UNWANTED
    roles[options.last_row or len(grid) :] = Role.UNWANTED
    roles[grid.blank] = Role.BLANK
    return roles


def _mark_top(grid: Grid, roles: Bytes, name: str, options: ReadOptions) -> Row | None:
    def skip_before(row: int, role: Role) -> None:
        roles[:row][roles[:row] == Role.DATA] = role

    skip_before((options.header_row or 1) - 1, Role.ABOVE)
    sample = TopRows(grid, _data_rows(roles, name, None))
    if options.header_row is None:
        header = find_header(sample)
        if header and options.first_row and header.index >= options.first_row - 1:
            header = None
    else:
        header = None if options.header_row == NO_HEADER else Row.of(grid, options.header_row - 1)
    if header:
        skip_before(header.index, Role.ABOVE)
        roles[header.index] = Role.HEADER
    if options.first_row:
        skip_before(options.first_row - 1, Role.UNWANTED)
    elif header:
        roles[[row.index for row in subheadings(sample, header)]] = Role.SUBHEADING
    else:
        skip_before(first_row_without_header(sample), Role.ABOVE)
    return header


def _data_rows(roles: Bytes, name: str, header: Row | None) -> Positions:
    data = np.flatnonzero(roles == Role.DATA)
    if len(data):
        return data
    if header is None or Role.UNWANTED in roles:
        raise InputError(
            f"The options leave no rows of {name} to read. "
            f"Check {mention('first_row')} and {mention('last_row')}."
        )
    raise InputError(
        f"{name} has a header in row {header.index + 1} and no rows of data under it. "
        f"If that row is data, use {mention('header_row', 0)}."
    )


def _mark_overlong(grid: Grid, roles: Bytes, header: Row) -> None:
    """An unquoted separator shifts the rest of its row into the wrong columns."""
    data = np.flatnonzero(roles == Role.DATA)
    width = grid.widths[header.index]
    longer = data[grid.widths[data] > width]
    if len(longer) < len(data) and len(longer) <= max(2, len(data) // 20):
        shifted = [index for index in longer.tolist() if max(Row.of(grid, index).cells) >= width]
        roles[shifted] = Role.TOO_LONG


def _has_row_names(body: Grid, header_width: int, header: Row) -> bool:
    """R writes a name before each row, and no heading above those names."""
    if 0 not in header.cells or (body.widths != header_width + 1).any() or not body.has_text(header_width):
        return False
    return len(body.column(0).distinct()[0]) == len(body)


def _choose_columns(body: Grid, names: dict[int, str]) -> tuple[dict[int, str], list[int]]:
    """The heading of each column of the table, and the positions of the cells beside it."""
    filled = (at for at in range(int(body.widths.max())) if at not in names and body.has_text(at))
    positions = sorted({*names, *filled})
    # Unnamed cells beyond an empty column are remarks or sums of their own.
    gaps = set(range(max(names), positions[-1])).difference(positions) if names else set()
    end = min(gaps, default=positions[-1] + 1)
    return {at: tidy(names.get(at, "")) for at in positions if at < end}, [at for at in positions if at > end]


def _header_doubt(header: Row | None, sample: TopRows, first_row: int) -> Iterator[Finding]:
    if header is None:
        message = "The first row looks like data, so the columns are named by their letters."
        remedy = f"If it holds names, use {mention('header_row', first_row + 1)}."
        action = Action("Read it as names", "header_row", first_row + 1)
        yield Finding("no_header", message, remedy=remedy, actions=(action,))
    elif not sample.clashing(header) and (
        sample.agreeing(header) or 2 * sample.recurring(header) > len(header)
    ):
        message = f"Row {header.index + 1} was read as the names of the columns, but it could be data."
        action = Action("Read it as data", "header_row", NO_HEADER)
        yield Finding(
            "doubtful_header", message, remedy=f"If it is, use {mention('header_row', 0)}.", actions=(action,)
        )


def _skipped(grid: Grid, roles: Bytes) -> Iterator[Finding]:
    for role, remedy in _REMEDIES.items():
        rows = np.flatnonzero(roles == role)
        if len(rows):
            where = listed_rows((rows[:ROWS_SHOWN] + 1).tolist(), len(rows))
            start = tidy(Row.of(grid, int(rows[0])).first_cell)[:40]
            yield Finding(
                "skipped_rows",
                f"Left out {where}: {role.reason}.",
                remedy=remedy,
                actions=_ACTIONS.get(role, ()),
                quoting=f'Left out {where} ("{start}"): {role.reason}.',
            )


def _kept_but_odd(source: Source, data: Positions, subtotals: Positions) -> Iterator[Finding]:
    def finding(code: str, positions: Positions, what: str, remedy: str, *actions: Action) -> Finding:
        where = listed_rows((data[positions[:ROWS_SHOWN]] + 1).tolist(), len(positions))
        rows = tuple(positions[:ROWS_KEPT].tolist())
        return Finding(code, what.format(where=where), remedy=remedy, rows=rows, actions=actions)

    widths = source.grid.widths[data]
    usual = int(np.bincount(widths).argmax())
    if source.text and len(ragged := np.flatnonzero(widths != usual)):
        what = f"Most rows have {counted(usual, 'cell')}, but not {{where}}. Absent cells count as missing."
        remedy = "Check for a lost or extra separator."
        if ragged.tolist() == [len(data) - 1] and widths[-1] < usual:
            remedy = "That is the last row, so the file may have been cut off."
        yield finding("ragged_rows", ragged, what, remedy)
    if len(subtotals):
        what = "What looks like a subtotal in {where} is no sum of the rows beside it, and was kept as data."
        action = Action("Leave such rows out", "skip_rows", tuple((subtotals + 1).tolist()))
        remedy = f"Leave such a row out with {mention('skip_rows')}."
        yield finding("subtotals", np.searchsorted(data, subtotals), what, remedy, action)
