"""Text, from the bytes of a file to its grid."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from foldwise.errors import InputError
from foldwise.table.decoding import Decoder
from foldwise.table.delimited import Dialect, mark_rows
from foldwise.table.dialects import guess_dialect
from foldwise.table.formats import kind_of_text
from foldwise.table.grid import GridBuilder
from foldwise.table.limits import MAX_ROW_BYTES
from foldwise.table.options import NONE, QUOTES, AmbiguousError, ReadOptions
from foldwise.table.source import Source, TextFormat
from foldwise.wording import mention

if TYPE_CHECKING:
    from foldwise.table.records import JsonText
    from foldwise.table.web_page import WebPage

_SEPARATOR_LINE = re.compile(rb"""("?)sep=([^\w"'\r\n\x80-\xff])\1[,;\t]*(?:\r\n|\r|\n)""", re.IGNORECASE)
_LINE_ENDING = re.compile(rb"\r\n|\r|\n")
_DOS_END_OF_FILE = b"\x1a"


class TextFile:
    """Decodes each block, and hands it to the reader of the kind of text that the first one shows."""

    def __init__(self, name: str, options: ReadOptions) -> None:
        self._name = name
        self._options = options
        self._decoder = Decoder(name, options.encoding)
        self._text: DelimitedText | JsonText | WebPage | None = None

    def add(self, block: bytes) -> None:
        text = self._decoder.decode(block, self._rows, final=False)
        self._reader_of(text).add(text)

    def finish(self, block: bytes) -> Source:
        text = self._decoder.decode(block, self._rows, final=True)
        source = self._reader_of(text).finish(text)
        text_format = source.text and replace(source.text, encoding=self._decoder.encoding)
        return replace(source, text=text_format, findings=(*self._decoder.findings(), *source.findings))

    @property
    def _rows(self) -> int:
        return self._text.rows if isinstance(self._text, DelimitedText) else 0

    def _reader_of(self, start: bytes) -> "DelimitedText | JsonText | WebPage":
        if self._text is None:
            # The engine starts without the readers that few files need.
            match kind_of_text(start, self._name):
                case "json":
                    from foldwise.table.records import JsonText

                    self._text = JsonText(self._name)
                case "html":
                    from foldwise.table.web_page import WebPage

                    self._text = WebPage(self._name, self._options)
                case _:
                    self._text = DelimitedText(self._name, self._options)
        return self._text


class DelimitedText:
    """Splits UTF-8 into cells as it arrives."""

    def __init__(self, name: str, options: ReadOptions) -> None:
        self._name = name
        self._options = options
        self._grid = GridBuilder(name)
        self._dialect: Dialect | None = None
        self._names_separator = False
        self._line_ending = "\n"
        self._unfinished_row = b""

    @property
    def rows(self) -> int:
        return self._grid.rows

    def add(self, block: bytes) -> None:
        text = self._unfinished_row + block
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
        text = (self._unfinished_row + block).removesuffix(_DOS_END_OF_FILE)
        if text and self._add_lines(text if text.endswith((b"\r", b"\n")) else text + self._ending_in(text)):
            raise self._unclosed_quote()
        dialect = self._dialect or Dialect(NONE)
        text_format = TextFormat("utf-8", dialect, self._line_ending, self._names_separator)
        return Source("text", self._grid.finish(), text_format)

    def _add_lines(self, lines: bytes) -> bytes:
        """Returns the start of a row whose last quote is still open, if there is one."""
        if self._dialect is None:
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
