"""A written table as a frame: in the library that it came in, with the caller's index and types."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from functools import cache, cached_property
from importlib import import_module
from typing import Any

import numpy as np

from foldwise.aliases import Mask
from foldwise.desktop.frames import levels_read
from foldwise.errors import UnavailableError
from foldwise.periods.dates import offsets_of
from foldwise.periods.zones import HOUR
from foldwise.table import Column, Table
from foldwise.table.entries import Entry, Value, value_of
from foldwise.table.labels import EPOCH
from foldwise.table.numbers import FIRST_INEXACT
from foldwise.table.output import Output, plain_values

_UNFIT = (TypeError, ValueError, OverflowError)


class TableReport(dict[str, Any]):
    """A job's report, whose `frame` is the table that the job writes."""

    def __init__(self, report: Mapping[str, Any], make_frame: Callable[[], Any]) -> None:
        super().__init__(report)
        self.make_frame = make_frame

    @cached_property
    def frame(self) -> Any:
        return self.make_frame()

    def __reduce__(self) -> tuple[object, ...]:
        """A copy or a pickle is the report alone."""
        return dict, (dict(self),)


def snapshot(source: Any) -> Any:
    """Keep a frame as it is now, without copying its cells. Anything else gives None."""
    if hasattr(source, "iter_rows"):
        return source.clone()
    return source.copy(deep=False) if hasattr(source, "itertuples") else None


def frame_of(output: Output, given: Any, *, is_made: bool = False) -> Any:
    """`given` is the snapshot of what the output's table was read from, or else of what it `is_made` of."""
    if is_made and hasattr(given, "iter_rows"):
        given = _in_polars(output.table)
    elif is_made:
        given = None
    frame = _as_read(output.table) if given is None else given
    library = _Polars(frame) if hasattr(frame, "iter_rows") else _Pandas(frame)
    own = dict(zip(output.table.columns, library.columns, strict=True))
    columns = []
    for at, (column, series) in zip(output.origin.layout.headings, own.items(), strict=True):
        is_same = not (output.created or output.entries.get(at))
        cells = [] if is_same else _changed(output, column, library.cells(series))
        columns.append(series if is_same else library.series(cells, series))
    for name, values in output.new_columns.items():
        like = own[output.table.column(output.alike[name])] if name in output.alike else None
        columns.append(library.series(list(plain_values(values)), like))
    return library.joined(columns, output.new_names)


def rows_of(table: Table, given: Any, chosen: Mask) -> Any:
    frame = _as_read(table) if given is None else given
    return frame.filter(chosen) if hasattr(frame, "iter_rows") else frame.iloc[chosen]


class _Pandas:
    def __init__(self, frame: Any) -> None:
        self._pandas, self._frame, self._levels = import_module("pandas"), frame, levels_read(frame)
        labels = [self._pandas.Series(frame.index.get_level_values(level)) for level in self._levels]
        self.columns = [*labels, *(series.reset_index(drop=True) for _, series in frame.items())]

    def cells(self, series: Any) -> list[Any]:
        return list(series.astype(object).where(series.notna(), None))

    def series(self, cells: list[Any], like: Any) -> Any:
        """Keep the type of `like`, or else the kind of it that holds blanks, if the cells fit."""
        if like is not None and _are_alike(cells, self.cells(like.dropna().head(1))):
            dtype = like.dtype
            if isinstance(dtype, self._pandas.CategoricalDtype):
                new = (
                    each for each in dict.fromkeys(cells) if each is not None and each not in dtype.categories
                )
                dtype = like.cat.add_categories(list(new)).dtype
            elif dtype.kind in "iub" and None in cells:
                dtype = like.convert_dtypes().dtype
            with suppress(*_UNFIT):
                return self._pandas.Series(cells, dtype=dtype)
        return self._pandas.Series(cells)

    def joined(self, columns: list[Any], new_names: list[str]) -> Any:
        names, first = self._frame.columns, len(self._levels)
        frame = self._pandas.concat(columns[first:], axis=1, ignore_index=True)
        added = (
            [(name, *[""] * (names.nlevels - 1)) for name in new_names] if names.nlevels > 1 else new_names
        )
        frame.columns = self._pandas.Index([*names, *added]).set_names(names.names)
        frame.index = self._index(dict(zip(self._levels, columns, strict=False)), len(frame))
        frame.attrs = self._frame.attrs
        return frame

    def _index(self, read: dict[int, Any], rows: int) -> Any:
        """A level that only counts the rows goes on counting."""
        index = self._frame.index
        if rows == len(index):
            return index

        def counted_on(labels: Any) -> Any:
            return labels.append(self._pandas.RangeIndex(rows - len(index)) + labels.max() + 1)

        levels = [
            read[at] if at in read else counted_on(index.get_level_values(at)) for at in range(index.nlevels)
        ]
        if len(levels) == 1:
            return self._pandas.Index(levels[0]).rename(index.name)
        return self._pandas.MultiIndex.from_arrays(levels, names=index.names)


class _Polars:
    def __init__(self, frame: Any) -> None:
        self._polars, self.columns = import_module("polars"), frame.get_columns()

    def cells(self, series: Any) -> list[Any]:
        return list(series.to_list())

    def series(self, cells: list[Any], like: Any) -> Any:
        if like is not None and _are_alike(cells, self.cells(like.drop_nulls().head(1))):
            with suppress(*_UNFIT, self._polars.exceptions.PolarsError):
                whole = _whole_as_int(cells) if like.dtype.is_integer() else cells
                if like.dtype != self._polars.Null:
                    return self._polars.Series(whole, dtype=like.dtype)
        is_empty = all(each is None for each in cells)
        return self._polars.Series(cells, dtype=self._polars.String if is_empty else None, strict=False)

    def joined(self, columns: list[Any], new_names: list[str]) -> Any:
        names = [*(series.name for series in self.columns), *new_names]
        return self._polars.DataFrame(dict(zip(names, columns, strict=True)))


def _changed(output: Output, column: Column, cells: list[Any]) -> list[Any]:
    at, grid = output.position_of(column.name), output.origin.source.grid
    changes, created = output.changes.get(column.name, {}), output.created
    keeps_wall_time = created and np.diff(np.unique(created.times)).min(initial=np.inf) > HOUR

    @cache
    def cell(entry: Entry, given: Value) -> object:
        example = None if entry.like is None else cells[entry.like]
        if entry.like is not None and grid.row(output.origin.layout.data_rows[entry.like])[at] == entry.text:
            return example
        if isinstance(example, str) or not entry.text:
            return entry.text or None
        if hasattr(example, "freqstr") and not isinstance(example, datetime):
            return import_module("pandas").Period(entry.text, cells[entry.like or 0].freq)
        value = given if entry.is_marked else value_of(entry.text, column)
        if keeps_wall_time and isinstance(value, float) and isinstance(example, datetime) and example.tzinfo:
            # The text's offset is a guess, and the frame knows its zone.
            offset = datetime.fromtimestamp(value, example.tzinfo).utcoffset() or timedelta()
            value += float(offsets_of([entry.text])[0]) - offset.total_seconds()
        return _like(example, value, column) if isinstance(value, float) else value

    changed = cells + [None] * len(output.created or ())
    for row, entry in output.entries.get(at, {}).items():
        changed[row] = cell(entry, changes.get(row))
    return changed


def _like(example: object, value: float, column: Column) -> object:
    if column.type == "date":
        moment = EPOCH + timedelta(seconds=value)
        if isinstance(example, datetime):
            return moment.replace(tzinfo=UTC).astimezone(example.tzinfo) if example.tzinfo else moment
        return moment.date() if isinstance(example, date) else moment
    if isinstance(example, timedelta):
        return timedelta(seconds=value)
    return Decimal(repr(value)) if isinstance(example, Decimal) else value


def _are_alike(cells: list[Any], examples: list[Any]) -> bool:
    """A cast would turn the number 1 into the text "1.0", or into a nanosecond."""
    kinds = {type(each) for each in cells} - {type(None)}
    numbers = (int, float, np.number)
    return (
        not examples or type(examples[0]) in kinds or (isinstance(examples[0], numbers) and str not in kinds)
    )


def _whole_as_int(cells: list[Any]) -> list[Any]:
    return [int(each) if isinstance(each, float) and each.is_integer() else each for each in cells]


def _as_read(table: Table) -> Any:
    try:
        pandas = import_module("pandas")
    except ImportError:
        raise UnavailableError("A file's table comes back as a pandas frame: pip install pandas") from None
    return pandas.DataFrame(dict(_typed(table, pandas)))


def _in_polars(table: Table) -> Any:
    polars = import_module("polars")
    cells = ((name, each.tolist() if each.dtype == object else each) for name, each in _typed(table, None))
    return polars.DataFrame(dict(cells), nan_to_null=True)


def _typed(table: Table, pandas: Any) -> Iterator[tuple[str, Any]]:
    for column in table.columns:
        values, is_full = column.values, not column.missing.any()
        if column.type == "date":
            yield column.name, (values * 1e6).round().astype("datetime64[us]")
        elif not column.is_coded:
            is_whole = is_full and (values == values.round()).all() and np.abs(values).max() < FIRST_INEXACT
            yield column.name, values.astype(np.int64) if is_whole else values
        elif pandas and set(column.levels) == {"FALSE", "TRUE"}:
            flags = np.array([False, True, None])[column.codes]
            yield column.name, pandas.Series(flags, dtype=bool if is_full else "boolean")
        else:
            yield column.name, np.array([*column.levels, None], object)[column.codes]
