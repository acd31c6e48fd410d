"""Finding the reading that a stored file was made with, when Foldwise has since learnt to read better.

A split file, a report or a log names rows by their positions, and cites its table by a digest. Each guess
that may move either has an option that overrules it, so no earlier reader is needed.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from foldwise.errors import InputError
from foldwise.table.decoding import CODE_PAGES
from foldwise.table.header import is_without_units
from foldwise.table.model import Table
from foldwise.table.options import ReadOptions
from foldwise.table.source import Role
from foldwise.table.top_rows import Row


@dataclass(frozen=True)
class Citation:
    """What a stored file says of its table."""

    digest: object
    rows: object
    allows: Callable[[Table], bool]
    """Cells are tidied under the same digest, so this tells whether the file can live with that."""

    @classmethod
    def in_report(cls, report: object) -> "Citation | None":
        """Or in a log. One that lists no tidied columns was made without any."""
        cited = report.get("table") if isinstance(report, Mapping) else None
        if not isinstance(cited, Mapping):
            return None
        return cls(
            cited.get("digest"), cited.get("rows"), lambda table: "tidied" in cited or not table.tidied
        )

    def fits(self, table: Table) -> bool:
        return table.digest == self.digest and self.allows(table)


def guesses_made(table: Table) -> dict[str, bool]:
    """For each switch among the reading options, whether it changed anything."""
    origin = table.origin
    return {
        "skip_subtotals": origin is not None and Role.SUBTOTAL in origin.layout.roles,
        "skip_unticked": origin is not None and Role.UNTICKED in origin.layout.roles,
        "fill_merged": origin is not None and origin.source.unfilled is not None,
        "tidy_cells": bool(table.tidied),
    }


def earlier_readings(table: Table) -> Iterator[ReadOptions]:
    """The options under which an earlier release may have seen this file. A tidy table in UTF-8 has none."""
    if table.origin is None:
        return
    source, options, made = table.origin.source, table.origin.options, guesses_made(table)

    def without(*switches: str, **others: object) -> ReadOptions:
        return ReadOptions.from_json(options.to_json() | dict.fromkeys(switches, False) | others)

    used = [switch for switch in made if made[switch]]
    if used:
        yield without(*used)
    for row in table.origin.layout.rows_that_are(Role.SUBHEADING).tolist():
        if is_without_units(Row.of(source.grid, row)):
            yield without(*used, first_row=row + 1)
    if source.first_table not in (None, source.sheet):
        yield without(sheet=source.first_table)
        yield without(*made, sheet=source.first_table)
    if source.text and options.encoding is None and not source.text.encoding.startswith("utf"):
        yield from (without(*used, encoding=page) for page in CODE_PAGES if page != source.text.encoding)


def read_as_cited(table: Table, cited: Citation, read: Callable[[ReadOptions], Table]) -> Table:
    """`table` itself, unless it does not fit and an earlier reading of its file does."""
    sizes, encoding = {table.rows}, table.origin and table.origin.options.encoding
    for options in () if cited.fits(table) else earlier_readings(table):
        # No encoding makes up for other rows, and there are many to try.
        if options.encoding != encoding and cited.rows not in sizes:
            continue
        with suppress(InputError):
            if cited.fits(earlier := read(options)):
                return earlier
            sizes.add(earlier.rows)
    return table
