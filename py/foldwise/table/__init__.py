"""Bytes to typed columns, and back out."""

from foldwise.table.model import Column, Table
from foldwise.table.options import AmbiguousError, ColumnType, ReadOptions
from foldwise.table.reader import TableReader, read_rows, read_table

__all__ = [
    "AmbiguousError",
    "Column",
    "ColumnType",
    "ReadOptions",
    "Table",
    "TableReader",
    "read_rows",
    "read_table",
]
