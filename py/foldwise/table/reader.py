"""The ways in: bytes all at once, bytes in chunks, or columns that are already in memory."""

import io
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from typing import Protocol

import numpy as np

from foldwise.errors import InputError
from foldwise.table.assembly import Assembly
from foldwise.table.formats import WholeFile, kind_of_file
from foldwise.table.grid import GridBuilder, spell
from foldwise.table.layout import find_layout
from foldwise.table.limits import require_within_limits
from foldwise.table.merged import with_merges_filled
from foldwise.table.model import Table, TableOrigin
from foldwise.table.names import tidy
from foldwise.table.options import NO_OPTIONS, ReadOptions
from foldwise.table.sheet_choice import ANY_TABLE, Sought
from foldwise.table.source import GridLayout, Role, Source
from foldwise.table.text_file import TextFile
from foldwise.table.workbook import WorkbookFile

BLOCK_BYTES = 1 << 20
"""Chunks are cut again into blocks of this size, so the result cannot depend on where they end."""
ROWS_AT_ONCE = 4096


class _File(Protocol):
    def add(self, block: bytes) -> None: ...
    def finish(self, block: bytes) -> Source: ...


class TableReader:
    """Call `feed` with each chunk of a file, then `finish`.

    `feed` decodes text and splits it into cells. Types depend on whole columns, so they wait for the end;
    a caller that shows progress or may cancel can run through `finishing` before it calls `finish`.
    """

    def __init__(self, name: str, options: ReadOptions = NO_OPTIONS, sought: Sought = ANY_TABLE) -> None:
        self._name = name
        self._options = options
        self._sought = sought
        self._waiting = bytearray()
        self._file: _File | None = None

    def feed(self, chunk: bytes) -> None:
        rest = memoryview(chunk)
        while len(self._waiting) + len(rest) >= BLOCK_BYTES:
            needed = BLOCK_BYTES - len(self._waiting)
            block, rest = b"".join([self._waiting, rest[:needed]]), rest[needed:]
            self._waiting.clear()
            with _within_memory(self._name):
                self._open(block).add(block)
        self._waiting += rest

    def finishing(self) -> Iterator[float]:
        """The work that is left after the last chunk, yielding the share of it that is done."""
        with _within_memory(self._name):
            yield from self._assembly.steps()

    def finish(self) -> Table:
        with _within_memory(self._name):
            return self._assembly.table()

    def _open(self, first_block: bytes) -> _File:
        if self._file is None:
            is_packed = kind_of_file(first_block, self._name) == "gzip"
            self._file = _Gzip(self._name, self._unpacked) if is_packed else self._unpacked(first_block)
        return self._file

    def _unpacked(self, first_block: bytes) -> _File:
        match kind_of_file(first_block, self._name):
            case "workbook":
                return WorkbookFile(self._name, self._options, self._sought)
            case "parquet":
                from foldwise.table.parquet import ParquetFile

                return ParquetFile(self._name)
            case "gzip":
                raise InputError(f"{self._name} is compressed twice over. Unpack it.")
        return TextFile(self._name, self._options)

    @cached_property
    def _assembly(self) -> Assembly:
        last_block = bytes(self._waiting)
        source = self._open(last_block).finish(last_block)
        layout = find_layout(source, self._name, self._options)
        if source.merges and self._options.fill_merged:
            source, layout = with_merges_filled(source, layout)
        return Assembly(self._name, TableOrigin(source, layout, self._options))


class _Gzip(WholeFile):
    """Unpacks a block at a time, so that a limit stops it long before memory runs out."""

    def __init__(self, name: str, open_file: Callable[[bytes], _File]) -> None:
        super().__init__(name)
        self._open_file = open_file

    def finish(self, block: bytes) -> Source:
        import gzip

        try:
            with gzip.open(io.BytesIO(self.whole(block))) as stream:
                file = self._open_file(block := stream.read(BLOCK_BYTES))
                while len(block) == BLOCK_BYTES:
                    require_within_limits(self._name, size=stream.tell())
                    file.add(block)
                    block = stream.read(BLOCK_BYTES)
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise InputError(f"{self._name} is cut off or damaged. Download or compress it again.") from None
        return file.finish(block)


@contextmanager
def _within_memory(name: str) -> Iterator[None]:
    """A page has 4 GB at most, and may run out before any stated limit is reached."""
    try:
        yield
    except MemoryError:
        raise InputError(
            f"{name} does not fit in the memory that is available here. "
            "Save a sample of its rows, or only the columns that you need."
        ) from None


def read_table(data: bytes, name: str, options: ReadOptions = NO_OPTIONS) -> Table:
    reader = TableReader(name, options)
    reader.feed(data)
    return reader.finish()


def read_rows(
    headings: Sequence[object], rows: Iterable[Sequence[object]], name: str, options: ReadOptions = NO_OPTIONS
) -> Table:
    """A table from Python values, such as those of a frame. Every row is data, and None is missing."""
    builder = GridBuilder(name)
    builder.add_values([headings])
    remaining = iter(rows)
    while batch := list(islice(remaining, ROWS_AT_ONCE)):
        builder.add_values(batch)
    if not headings or builder.rows == 1:
        raise InputError(f"{name} is empty: it has no {'rows' if headings else 'columns'}.")
    roles = np.full(builder.rows, Role.DATA, np.uint8)
    roles[0] = Role.HEADER
    layout = GridLayout(roles, {at: tidy(spell(heading)) for at, heading in enumerate(headings)})
    return Assembly(name, TableOrigin(Source("frame", builder.finish()), layout, options)).table()
