"""Parquet, from the bytes of a file to its grid."""

from collections.abc import Iterator
from typing import Any

import numpy as np

# This module is imported for a Parquet file alone, and only then does the page fetch these.
from arro3.core import Array, DataType
from arro3.io import read_parquet

from foldwise.errors import InputError
from foldwise.table.formats import WholeFile, is_panic
from foldwise.table.limits import require_within_limits
from foldwise.table.records import RECORDS_AT_ONCE, grid_of_records
from foldwise.table.source import Source

_UNNAMED_INDEX = "__index_level_0__"


class ParquetFile(WholeFile):
    def finish(self, block: bytes) -> Source:
        return Source("parquet", grid_of_records(self._records(self.whole(block)), self._name))

    def _records(self, data: bytes) -> Iterator[dict[str, Any]]:
        try:
            for batch in read_parquet(data, batch_size=RECORDS_AT_ONCE):
                require_within_limits(self._name, columns=batch.num_columns, size=batch.nbytes)
                columns = {
                    name: _values(column)
                    for name, column in zip(batch.column_names, batch.columns, strict=True)
                    # As in a frame, an index that only counts the rows is no column.
                    if not (name == _UNNAMED_INDEX and DataType.is_integer(column.type))
                }
                yield from (
                    dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)
                )
        except (InputError, MemoryError):
            raise
        except BaseException as error:
            # arro3 raises plain Exceptions.
            if not (isinstance(error, Exception) or is_panic(error)):
                raise
            raise InputError(
                f"{self._name} is a Parquet file that is cut off, damaged or encrypted, or has a type of "
                "column that Foldwise cannot read. Export it again, or as CSV."
            ) from error


def _values(column: Array) -> list[Any]:
    if DataType.is_timestamp(column.type):
        # This leaves it in UTC, and needs no database of time zones, which the page lacks.
        column = column.cast(DataType.timestamp("us"))
    values = list(column.to_pylist())
    if DataType.is_float32(column.type):
        # Widened, 0.1 would be 0.10000000149.
        return [None if value is None else float(str(np.float32(value))) for value in values]
    return values
