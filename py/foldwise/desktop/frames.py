"""pandas and Polars frames as tables."""

from collections.abc import Iterator
from typing import Any, Protocol

import numpy as np

from foldwise.errors import InputError
from foldwise.table import ReadOptions, Table, read_rows
from foldwise.table.reader import ROWS_AT_ONCE


class Frame(Protocol):
    """A pandas or Polars data frame. Neither library is imported here."""

    @property
    def columns(self) -> Any: ...


def read_frame(frame: Any, options: ReadOptions) -> Table:
    if hasattr(frame, "iter_rows"):
        cells_of = _polars_cells
    elif hasattr(frame, "itertuples"):
        frame, cells_of = _flattened(frame), _pandas_cells
    else:
        raise InputError(f"A table is a path, or a pandas or Polars DataFrame, not a {type(frame).__name__}.")
    parts = (cells_of(frame, slice(at, at + ROWS_AT_ONCE)) for at in range(0, len(frame), ROWS_AT_ONCE))
    rows = (row for columns in parts for row in zip(*columns, strict=True))
    return read_rows(list(frame.columns), rows, "the frame", options)


def _flattened(frame: Any) -> Any:
    """With one row of names, and its index as columns."""
    frame = frame.copy(deep=False)
    frame.columns = [" ".join(map(str, name)) if isinstance(name, tuple) else name for name in frame.columns]
    for level in reversed(levels_read(frame)):
        labels = frame.index.get_level_values(level)
        frame.insert(0, "" if labels.name is None else labels.name, labels, allow_duplicates=True)
    return frame


def levels_read(frame: Any) -> list[int]:
    """The levels of a pandas index that are columns: all but any that has no name and only counts rows."""
    levels = map(frame.index.get_level_values, range(frame.index.nlevels))
    return [
        at for at, labels in enumerate(levels) if labels.name is not None or labels.dtype.kind not in "iu"
    ]


def _pandas_cells(frame: Any, rows: slice) -> Iterator[list[object]]:
    for _, column in frame.iloc[rows].items():
        yield _as_written(column.astype(object).where(column.notna(), None).tolist(), column.dtype)


def _polars_cells(frame: Any, rows: slice) -> Iterator[list[object]]:
    return (_as_written(column.to_list(), column.dtype) for column in frame[rows].iter_columns())


def _as_written(cells: list[Any], dtype: object) -> list[object]:
    """A float32 is the number that it prints as: widened, 0.1 would be 0.10000000149."""
    if str(dtype).lower() != "float32":
        return cells
    return [None if cell is None else float(str(np.float32(cell))) for cell in cells]
