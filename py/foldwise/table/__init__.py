"""Bytes to typed columns, and back out."""

from foldwise.table.model import Column, Table
from foldwise.table.options import AmbiguousError, ColumnType, ReadOptions
from foldwise.table.output import NewColumns, Written
from foldwise.table.reader import TableReader, read_rows, read_table
from foldwise.table.writer import OutputFormat, write_columns, write_table

__all__ = [
    "AmbiguousError",
    "Column",
    "ColumnType",
    "NewColumns",
    "OutputFormat",
    "ReadOptions",
    "Table",
    "TableReader",
    "Written",
    "read_rows",
    "read_table",
    "write_columns",
    "write_table",
]
