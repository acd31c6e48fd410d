"""The leakage screen. It sees every row, and all that it can do is remove columns and report."""

from collections.abc import Sequence
from dataclasses import dataclass

from foldwise.findings import Finding
from foldwise.splits import Layout
from foldwise.table import Column, Table


@dataclass(frozen=True)
class Flag:
    finding: Finding
    reason: str | None = None
    """Why the finding's column should be left out, if it should."""


def screen_columns(table: Table, layout: Layout, columns: Sequence[Column]) -> list[Flag]:
    return [
        Flag(Finding("constant", f'"{column.name}" is blank in every row.', column.name), "It is blank.")
        for column in columns
        if column.missing[layout.rows].all()
    ]
