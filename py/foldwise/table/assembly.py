"""From a grid of cells to a table: its layout, then each column's name, type and digest."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace

from foldwise.findings import Finding
from foldwise.table.columns import ColumnBuilder
from foldwise.table.digest import column_digest, table_digest
from foldwise.table.model import Column, Origin, Table
from foldwise.table.names import column_letters, find_name, quoted, unique_names
from foldwise.table.options import ReadOptions
from foldwise.table.scan import Convention, Preference, scan_cells
from foldwise.table.source import Layout, Source


@dataclass(frozen=True)
class _Built:
    column: Column
    findings: list[Finding]
    digest: bytes


def assemble(
    name: str, source: Source, layout: Layout, options: ReadOptions
) -> Generator[float, None, Table]:
    """Yields the share done after each column."""
    body = source.grid.take(layout.data_rows)
    names = unique_names(
        [heading or f"column {column_letters(at)}" for at, heading in layout.headings.items()]
    )
    name_at = dict(zip(layout.headings, names, strict=True))
    given_types = {names[find_name(key, names, "column", name)]: kind for key, kind in options.types.items()}

    def build(at: int, preference: Preference) -> _Built:
        scan = scan_cells(body.column(at), preference)
        column, findings = ColumnBuilder(
            name_at[at], scan, given_types.get(name_at[at]), options, layout
        ).build()
        return _Built(column, findings, column_digest(layout.headings[at], scan))

    given = Preference(options.decimal, options.date_order, bool(options.decimal), bool(options.date_order))
    built = {}
    for at in layout.headings:
        built[at] = build(at, given)
        yield len(built) / len(names)

    # A column that leaves a convention open follows the columns that show one.
    readings = [each.column.reading for each in built.values()]
    decimal = _agreed([reading.decimal for reading in readings])
    date_order = _agreed([reading.date_order for reading in readings])
    for at, reading in zip(layout.headings, readings, strict=True):
        if _is_open(reading.decimal) and (mark := _decimal_for(reading.decimal, decimal, source)):
            built[at] = build(at, replace(given, decimal=mark[0], decimal_is_given=mark[1]))
        elif _is_open(reading.date_order) and date_order:
            built[at] = build(at, replace(given, date_order=date_order))

    findings = [*source.findings, *layout.findings, *_renamed(layout, names)]
    return Table(
        name,
        len(body),
        tuple(each.column for each in built.values()),
        table_digest(len(body), (each.digest for each in built.values())),
        (*findings, *(finding for each in built.values() for finding in each.findings)),
        Origin(source, layout, options),
    )


def _agreed(conventions: list[Convention | None]) -> str | None:
    shown = {convention.value for convention in conventions if convention and convention.is_shown}
    return shown.pop() if len(shown) == 1 else None


def _is_open(convention: Convention | None) -> bool:
    return bool(convention and convention.doubtful_cell)


def _decimal_for(doubt: Convention | None, shown: str | None, source: Source) -> tuple[str, bool] | None:
    """The decimal mark for a column of cells like 1,234 or 1.234, and whether it is beyond doubt."""
    separator = source.text.dialect.separator if source.text else None
    has_point = "." in ((doubt and doubt.doubtful_cell) or "")
    if has_point and (separator == "," or (shown is None and separator != ";")):
        return ".", True
    if shown:
        return shown, (shown == ".") == has_point or separator == ","
    # Semicolons are what a spreadsheet uses where the comma is the decimal mark.
    return (",", False) if separator == ";" and not has_point else None


def _renamed(layout: Layout, names: list[str]) -> Iterator[Finding]:
    changed = [name for name, heading in zip(names, layout.headings.values(), strict=True) if name != heading]
    if changed and layout.header_row is not None:
        yield Finding("renamed_columns", f"Blank or repeated column names became {quoted(changed)}.")
