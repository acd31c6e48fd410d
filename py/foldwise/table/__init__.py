"""Bytes to typed columns, and back out."""

from foldwise.table.model import Column, ColumnType, Table

__all__ = ["Column", "ColumnType", "Table"]
