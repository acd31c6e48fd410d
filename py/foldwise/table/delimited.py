"""Splitting delimited UTF-8 text into cells, a block at a time and without a Python loop over cells."""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np

from foldwise.table.cells import Bytes, Positions
from foldwise.table.grid import CELL_END, ROW_END
from foldwise.table.options import NONE

DROPPED = b"\xfd"
CR, LF = b"\r\n"


@dataclass(frozen=True)
class Dialect:
    separator: str = ","
    quote: str = '"'
    escape: str = "double"

    @property
    def separator_byte(self) -> bytes:
        return b"" if self.separator == NONE else self.separator.encode()


@dataclass(frozen=True)
class _Quoting:
    edges: Positions
    """Where quoted text starts and stops, in turn. Their number is odd if the last quote is still open."""
    syntax: Positions
    """Quotes, escapes and padding, which belong to no cell."""


def mark_rows(block: bytes, dialect: Dialect) -> tuple[bytes, bytes]:
    """The whole rows in `block`, which ends in a line break, as marked text; and what is left over."""
    separator = dialect.separator_byte
    marks = bytes.maketrans(b"\r\n" + separator, ROW_END * 2 + CELL_END * len(separator))
    marked = bytearray(block.translate(marks))
    source, target = np.frombuffer(block, np.uint8), np.frombuffer(marked, np.uint8)
    if dialect.quote != NONE and dialect.quote.encode() in block:
        quoting = _regular_quoting(source, dialect) or _irregular_quoting(block, dialect)
        ends = np.flatnonzero(target >= ord(ROW_END))
        runs = np.diff(np.searchsorted(ends, quoting.edges), prepend=0, append=len(ends))
        quoted_ends = ends[np.repeat(np.arange(len(runs)) % 2 == 1, runs)]
        target[quoted_ends] = source[quoted_ends]
        target[quoting.syntax] = ord(DROPPED)
    if separator == b" ":
        # Spaces also line columns up, so a run of them separates only once.
        target[(target == ord(CELL_END)) & (np.roll(target, 1) >= ord(ROW_END))] = ord(DROPPED)
    if CR in block:
        returns = np.flatnonzero(source[:-1] == CR)
        paired = returns[(source[returns + 1] == LF) & (target[returns] == ord(ROW_END))]
        target[paired] = ord(DROPPED)
    whole = marked.rfind(ROW_END) + 1
    return bytes(marked[:whole]).replace(DROPPED, b""), block[whole:]


def _regular_quoting(source: Bytes, dialect: Dialect) -> _Quoting | None:
    """Quoting as RFC 4180 has it, where quotes simply alternate. None if any quote breaks that rule."""
    if dialect.escape != "double":
        return None
    quote = ord(dialect.quote)
    may_adjoin = np.zeros(256, np.bool_)
    may_adjoin[[quote, CR, LF, *dialect.separator_byte]] = True
    quotes = np.flatnonzero(source == quote)
    opening, closing = quotes[::2], quotes[1::2]
    # Before a quote at position 0 this finds the block's last byte, which is a line break too.
    before, after = source[opening - 1], source[closing + 1]
    if not (may_adjoin[before].all() and may_adjoin[after].all()):
        return None
    return _Quoting(quotes, np.concatenate([opening[before != quote], closing]))


def _irregular_quoting(block: bytes, dialect: Dialect) -> _Quoting:
    """Quoting with padding, backslashes, or quotes that are plain text, such as the inches in 5'11"."""
    quoted_cell, escape = _patterns(dialect)
    edges: list[int] = []
    syntax: list[int] = []
    for cell in quoted_cell.finditer(block):
        start, end = cell.span(cell.lastgroup or 0)
        edges += (start, end) if cell.lastgroup != "open" else (start,)
        syntax += range(cell.start(), start)
        syntax += [found.start() for found in escape.finditer(block, start, end)]
        syntax += range(end, cell.end())
    return _Quoting(np.array(edges, np.intp), np.array(syntax, np.intp))


@cache
def _patterns(dialect: Dialect) -> tuple[re.Pattern[bytes], re.Pattern[bytes]]:
    quote = dialect.quote
    stops = re.escape(dialect.separator_byte.decode()) + r"\r\n"
    padding = "" if dialect.separator == " " else " *+"
    backslash = dialect.escape == "backslash"
    content = rf"(?:[^{quote}\\]++|\\.|{quote * 2})*+" if backslash else rf"(?:[^{quote}]++|{quote * 2})*+"
    closing = rf"{quote}{padding}(?=[{stops}])"
    # Some programs quote a cell without escaping the quotes in it. That cell is taken to end on its own line.
    unescaped = rf"(?:(?![{stops}]{padding}{quote})[^\r\n])*?"
    cell = (
        rf"(?<![^{stops}]){padding}{quote}"
        rf"(?:(?P<closed>{content}){closing}|(?P<open>{content})\Z|(?P<unescaped>{unescaped}){closing})"
    )
    escape = rf"""\\["'\\]|{quote * 2}""" if backslash else quote * 2
    return re.compile(cell.encode(), re.DOTALL), re.compile(escape.encode())
