"""Delimited text, from the bytes of a file to its grid."""

import re

from foldwise.errors import InputError
from foldwise.table.decoding import Decoder
from foldwise.table.delimited import Dialect, mark_rows
from foldwise.table.dialects import guess_dialect
from foldwise.table.formats import refuse_other_texts
from foldwise.table.grid import GridBuilder
from foldwise.table.limits import MAX_ROW_BYTES
from foldwise.table.options import NONE, QUOTES, AmbiguousError, ReadOptions
from foldwise.table.source import Source, TextFormat
from foldwise.wording import mention

_SEPARATOR_LINE = re.compile(rb"""("?)sep=([^\w"'\r\n\x80-\xff])\1[,;\t]*(?:\r\n|\r|\n)""", re.IGNORECASE)
_LINE_ENDING = re.compile(rb"\r\n|\r|\n")
_DOS_END_OF_FILE = b"\x1a"


class TextFile:
    def __init__(self, name: str, options: ReadOptions) -> None:
        self._name = name
        self._options = options
        self._decoder = Decoder(name, options.encoding)
        self._grid = GridBuilder(name)
        self._dialect: Dialect | None = None
        self._names_separator = False
        self._line_ending = "\n"
        self._unfinished_row = b""

    def add(self, block: bytes) -> None:
        text = self._unfinished_row + self._decoder.decode(block, self._grid.rows, final=False)
        # A carriage return at the very end may be half of a line break.
        whole = max(text.rfind(b"\n"), text.rfind(b"\r", 0, -1)) + 1
        open_row = self._add_lines(text[:whole]) if whole else b""
        self._unfinished_row = open_row + text[whole:]
        if len(self._unfinished_row) > MAX_ROW_BYTES:
            if open_row:
                raise self._unclosed_quote()
            raise InputError(
                f"Row {self._grid.rows + 1:,} of {self._name} is longer than {MAX_ROW_BYTES:,} bytes, "
                "so this is not a table. Save it as CSV, with a line for each row."
            )

    def finish(self, block: bytes) -> Source:
        text = self._unfinished_row + self._decoder.decode(block, self._grid.rows, final=True)
        text = text.removesuffix(_DOS_END_OF_FILE)
        if text and self._add_lines(text if text.endswith((b"\r", b"\n")) else text + self._ending_in(text)):
            raise self._unclosed_quote()
        dialect = self._dialect or Dialect(NONE)
        text_format = TextFormat(self._decoder.encoding, dialect, self._line_ending, self._names_separator)
        return Source("text", self._grid.finish(), text_format, findings=tuple(self._decoder.findings()))

    def _add_lines(self, lines: bytes) -> bytes:
        """Returns the start of a row whose last quote is still open, if there is one."""
        if self._dialect is None:
            refuse_other_texts(lines, self._name)
            self._line_ending = self._ending_in(lines).decode()
            separator = self._options.separator
            if named := _SEPARATOR_LINE.match(lines):
                self._names_separator = True
                separator, lines = separator or named[2].decode(), lines[named.end() :]
            self._dialect = guess_dialect(lines, separator, self._options)
        marked, open_row = mark_rows(lines, self._dialect)
        self._grid.add_marked(marked)
        return open_row

    @staticmethod
    def _ending_in(text: bytes) -> bytes:
        ending = _LINE_ENDING.search(text)
        return ending[0] if ending else b"\n"

    def _unclosed_quote(self) -> AmbiguousError:
        return AmbiguousError(
            f"A quote opens in row {self._grid.rows + 1:,} of {self._name} and never closes. If the file was "
            "cut off, save or download it again. If its quotes are plain text, "
            f"use {mention('quote', 'none')}.",
            "quote",
            QUOTES,
        )
