"""What scikit-learn calls X, as typed columns: an array, a list of rows, or a pandas or Polars frame."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foldwise.errors import InputError
from foldwise.features.text.kinds import holds_words
from foldwise.table import Column
from foldwise.table.categories import MOST_LEVELS_OF_ANY_CATEGORY

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[ T][\d:.]+)?")


def names_of(features: Any) -> list[str] | None:
    names = list(getattr(features, "columns", ()))
    return names if names and all(isinstance(name, str) for name in names) else None


def cells_of(features: Any) -> list[NDArray[Any]]:
    """One array for each column. A sparse matrix is made dense."""
    if hasattr(features, "iter_columns"):
        columns = [series.to_numpy() for series in features.iter_columns()]
    elif hasattr(features, "iloc") and features.ndim == 2:
        columns = [_of_pandas(series) for _, series in features.items()]
    else:
        dense = features.toarray() if hasattr(features, "toarray") else features
        matrix = np.asarray(dense, object) if isinstance(dense, list | tuple) else np.asarray(dense)
        if matrix.ndim != 2:
            raise InputError(
                f"X must have rows and columns, not the shape {matrix.shape}. Reshape your data."
            )
        columns = list(matrix.T)
    if not columns or not len(columns[0]):
        raise InputError(f"X needs a row and a column at least, and has the shape {np.shape(features)}.")
    if any(column.dtype.kind == "c" for column in columns):
        raise InputError("Complex data not supported. Give the real and imaginary parts as two columns.")
    return columns


def as_column(name: str, cells: NDArray[Any], like: Column | None = None) -> Column:
    """Of the type that the cells have, or that `like` has. Infinite numbers count as blanks."""
    if cells.dtype.kind in "OU" and not (like and like.is_coded):
        cells = _as_values(cells)
    if cells.dtype.kind == "M":
        return Column(name, "date", (cells - np.datetime64(0, "s")) / np.timedelta64(1, "s"))
    if cells.dtype.kind == "m":
        return Column(name, "number", cells / np.timedelta64(1, "s"))
    is_numeric = cells.dtype.kind in "biuf"
    if like.is_coded if like else not is_numeric:
        labels = [None if cell is None or cell != cell else _label(cell) for cell in cells.tolist()]
        levels = sorted({label for label in labels if label is not None})
        codes = {level: code for code, level in enumerate([None, *levels], -1)}
        column = Column(
            name, "category", codes=np.array([codes[each] for each in labels], np.int32), levels=levels
        )
        is_varied = len(levels) > max(MOST_LEVELS_OF_ANY_CATEGORY, np.count_nonzero(~column.missing) / 2)
        is_text = like.type == "text" if like else is_varied and holds_words(column)
        return replace(column, type="text") if is_text else column
    if not is_numeric:
        raise InputError(
            f'The column "{name}" held {like.type if like else "number"}s in fit, and now holds words.'
        )
    values = cells.astype(np.float64)
    return Column(name, like.type if like else "number", np.where(np.isfinite(values), values, np.nan))


def _as_values(cells: NDArray[Any]) -> NDArray[Any]:
    """Dates and numbers as their own dtypes, from the objects and strings that databases and lists give."""
    found = [None if cell is None or cell != cell else cell for cell in cells.tolist()]
    present = [cell for cell in found if cell is not None]
    if present and all(isinstance(cell, date) or _ISO_DATE.fullmatch(str(cell)) for cell in present):
        naive = [cell.replace(tzinfo=None) if isinstance(cell, datetime) else cell for cell in found]
        with suppress(ValueError):
            return np.array(naive, "datetime64[us]")
    # An array of strings has no other way to hold numbers, but in a frame "007" is a code.
    if cells.dtype.kind == "U" or all(isinstance(cell, Real | Decimal) for cell in present):
        with suppress(ValueError):
            return np.array([np.nan if cell is None else float(cell) for cell in found])
    return cells


def _of_pandas(series: Any) -> NDArray[Any]:
    if getattr(series.dtype, "tz", None):
        series = series.dt.tz_localize(None)
    is_plain = isinstance(series.dtype, np.dtype) and series.dtype != object
    cells: NDArray[Any] = series.to_numpy() if is_plain else series.astype(object).to_numpy(na_value=None)
    if str(series.dtype) == "category":
        return np.array([None if cell is None else _label(cell) for cell in cells], object)
    return cells


def _label(cell: object) -> str:
    """A blank turns a column of 1 and 2 into 1.0 and 2.0, which are the same categories."""
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
