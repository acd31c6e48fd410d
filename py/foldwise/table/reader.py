"""The ways in: bytes all at once, bytes in chunks, or columns that are already in memory."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import islice

import numpy as np

from foldwise.errors import InputError
from foldwise.table.assembly import Assembly
from foldwise.table.formats import is_workbook, refuse_other_files
from foldwise.table.grid import GridBuilder, spell
from foldwise.table.layout import find_layout
from foldwise.table.model import Table, TableOrigin
from foldwise.table.names import tidy
from foldwise.table.options import NO_OPTIONS, ReadOptions
from foldwise.table.source import GridLayout, Role, Source
from foldwise.table.text_file import TextFile
from foldwise.table.workbook import WorkbookFile

BLOCK_BYTES = 1 << 20
"""Chunks are cut again into blocks of this size, so the result cannot depend on where they end."""
ROWS_AT_ONCE = 4096


class TableReader:
    """Call `feed` with each chunk of a file, then `finish`.

    `feed` decodes text and splits it into cells. Types depend on whole columns, so they wait for the end;
    a caller that shows progress or may cancel can run through `finishing` before it calls `finish`.
    """

    def __init__(self, name: str, options: ReadOptions = NO_OPTIONS) -> None:
        self._name = name
        self._options = options
        self._waiting = bytearray()
        self._file: TextFile | WorkbookFile | None = None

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

    def _open(self, first_block: bytes) -> TextFile | WorkbookFile:
        if self._file is None:
            refuse_other_files(first_block, self._name)
            self._file = (WorkbookFile if is_workbook(first_block) else TextFile)(self._name, self._options)
        return self._file

    @cached_property
    def _assembly(self) -> Assembly:
        last_block = bytes(self._waiting)
        source = self._open(last_block).finish(last_block)
        return Assembly(
            self._name, TableOrigin(source, find_layout(source, self._name, self._options), self._options)
        )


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
