"""Tables from paths, standard input and frames, and files that are written whole or not at all."""

import json
import os
import secrets
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, Protocol

import numpy as np

from foldwise.aliases import Json
from foldwise.errors import InputError
from foldwise.findings import Finding
from foldwise.formats import refuse_newer
from foldwise.table import NewColumns, OutputFormat, ReadOptions, Table, TableReader, read_rows, write_table
from foldwise.table.limits import require_within_limits
from foldwise.table.reader import BLOCK_BYTES, ROWS_AT_ONCE

STANDARD_INPUT = "-"
OUTPUT_FORMATS: dict[str, OutputFormat] = {".csv": "csv", ".txt": "csv", ".tsv": "tsv", ".xlsx": "xlsx"}


class Frame(Protocol):
    """A pandas or Polars data frame. Neither library is imported here."""

    @property
    def columns(self) -> Any: ...


TableSource = str | os.PathLike[str] | Frame | Table


def load_table(source: TableSource, options: ReadOptions | None = None) -> Table:
    options = options or ReadOptions()
    if isinstance(source, Table):
        return source
    if not isinstance(source, str | os.PathLike):
        return _read_frame(source, options)
    if source == STANDARD_INPUT:
        return _read_stream(sys.stdin.buffer, "standard input", options)
    path = Path(source).expanduser()
    try:
        with path.open("rb") as stream:
            require_within_limits(path.name, size=path.stat().st_size)
            return _read_stream(stream, path.name, options)
    except FileNotFoundError:
        raise InputError(f"There is no file {path}. Check its name and folder.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Give the path of a table file.") from None


def path_of(source: TableSource) -> Path | None:
    """None for standard input and for tables that are already in memory."""
    if isinstance(source, str | os.PathLike) and source != STANDARD_INPUT:
        return Path(source).expanduser()
    return None


def require_other_file(path: str | os.PathLike[str], *inputs: TableSource | None) -> None:
    """Refuse an output path that is one of the inputs, under any name. Call it before the work starts."""
    output = Path(path).expanduser()
    for source in inputs:
        original = None if source is None else path_of(source)
        if original and original.exists() and output.exists() and output.samefile(original):
            raise InputError(f"{output} is the input, which is never overwritten. Choose another name.")


def stored_json(path: Path, known: int) -> object:
    """What an earlier run left at `path`, or None if that is no JSON. A format above `known` is refused."""
    try:
        content = json.loads(path.read_bytes()) if path.is_file() else None
    except (OSError, ValueError):
        return None
    refuse_newer(content, known, str(path))
    return content


def refuse_newer_file(path: str | os.PathLike[str], known: int) -> None:
    """Call it before the work whose report will replace `path`."""
    stored_json(Path(path).expanduser(), known)


def output_format(path: str | os.PathLike[str]) -> OutputFormat:
    suffix = Path(path).suffix.lower()
    if suffix not in OUTPUT_FORMATS:
        raise InputError(f"Cannot write a table as {Path(path).name}. End the name in .csv, .tsv or .xlsx.")
    return OUTPUT_FORMATS[suffix]


def save_table(
    table: Table,
    new_columns: NewColumns,
    path: str | os.PathLike[str],
    *,
    inputs: Sequence[TableSource | None],
) -> tuple[Finding, ...]:
    """Write the table with columns appended, in the format that `path` names, and never over `inputs`."""
    require_other_file(path, *inputs)
    written = write_table(table, new_columns, output_format(path))
    write_atomically(path, written.data)
    return written.findings


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    with writing_atomically(path) as stream:
        stream.write(data)


def write_json(path: str | os.PathLike[str], report: Json) -> None:
    write_atomically(path, f"{json.dumps(report, indent=2, allow_nan=False)}\n".encode())


@contextmanager
def writing_atomically(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Readers of `path` see its old contents or all of the new, even if the process dies midway."""
    target = Path(path).expanduser().resolve()
    draft = target.parent / f".foldwise-{secrets.token_hex(6)}.tmp"
    if target.exists() and not target.is_file():
        raise InputError(f"Cannot write {path}: it is a folder or a device. Give the name of a file.")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as stream:
                if target.exists():
                    draft.chmod(target.stat().st_mode)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror}. Close the file if it is open, or choose another place."
        ) from None


def _read_stream(stream: BinaryIO, name: str, options: ReadOptions) -> Table:
    reader = TableReader(name, options)
    while chunk := stream.read(BLOCK_BYTES):
        reader.feed(chunk)
    return reader.finish()


def _read_frame(frame: Any, options: ReadOptions) -> Table:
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
    """With one row of names, and its index as columns, unless that has no name and only counts the rows."""
    frame = frame.copy(deep=False)
    frame.columns = [" ".join(map(str, name)) if isinstance(name, tuple) else name for name in frame.columns]
    for level in reversed(range(frame.index.nlevels)):
        labels = frame.index.get_level_values(level)
        if labels.name is not None or labels.dtype.kind not in "iu":
            frame.insert(0, "" if labels.name is None else labels.name, labels, allow_duplicates=True)
    return frame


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
