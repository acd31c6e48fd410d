"""Guessing the separator and the quoting: split a sample each way, and keep the most table-like result."""

import re
from collections import Counter
from dataclasses import replace

from foldwise.table.delimited import Dialect, mark_rows
from foldwise.table.grid import CELL_END, ROW_END
from foldwise.table.options import NONE, ReadOptions
from foldwise.table.top_rows import Kind, kind_of

# On a tie the first wins, because ordinary text and numbers are full of commas and hold few tabs.
CANDIDATES = ("\t", ";", "|", ",")
SAMPLE_LINES = 200

_SAMPLE = re.compile(rb"(?:[^\r\n]*+[\r\n]++){0,%d}" % SAMPLE_LINES)
_SIGN_OF_A_BAD_SPLIT = re.compile(r"""[\t;|]|^\s*"|"\s*$|\d,\d|,\S""")
_CELLS_JUDGED = 600


def guess_dialect(text: bytes, separator: str | None, options: ReadOptions) -> Dialect:
    """`text` is the start of the file, and ends in a line break."""
    start = _SAMPLE.match(text)
    sample = start[0] if start else text
    if separator:
        return _with_quoting(sample, separator, options)
    dialects = [_with_quoting(sample, mark, options) for mark in CANDIDATES if mark.encode() in sample]
    scores = {dialect: _score(_split(sample, dialect), dialect.separator) for dialect in dialects}
    if any(scores.values()):
        return max(scores, key=scores.__getitem__)
    spaced = _with_quoting(sample, " ", options)
    return spaced if _is_spaced_numbers(_split(sample, spaced)) else _with_quoting(sample, NONE, options)


def _with_quoting(sample: bytes, separator: str, options: ReadOptions) -> Dialect:
    stop = b"[\r\n%s]" % re.escape(Dialect(separator).separator_byte)

    def cells_in(quote: bytes) -> int:
        return len(
            re.findall(b"%s *%s[^%s\r\n]*%s *(?=%s)" % (stop, quote, quote, quote, stop), b"\n" + sample)
        )

    # A few cells in single quotes are text, such as the titles of songs.
    is_single = cells_in(b"'") > max(cells_in(b'"'), len(sample.splitlines()) / 2)
    dialect = Dialect(separator, options.quote or ("'" if is_single else '"'), options.escape or "double")
    if options.escape is None and b"\\" + dialect.quote.encode() in sample:
        escaping = replace(dialect, escape="backslash")
        return min(dialect, escaping, key=lambda each: _leftovers(sample, each))
    return dialect


def _leftovers(sample: bytes, dialect: Dialect) -> int:
    """How much of the quoting fails to make sense."""
    marked, unclosed = mark_rows(sample, dialect)
    quote = dialect.quote.encode()
    signs = (b"\\" + quote, CELL_END + quote, ROW_END + quote)
    return sum((ROW_END + marked).count(sign) for sign in signs) + bool(unclosed)


def _split(sample: bytes, dialect: Dialect) -> list[list[str]]:
    marked, _ = mark_rows(sample, dialect)
    if not marked:
        marked, _ = mark_rows(sample, replace(dialect, quote=NONE))
    rows = [row for row in marked.split(ROW_END) if row.strip() and not row.startswith(b"# ")]
    return [[cell.decode() for cell in row.split(CELL_END)] for row in rows]


def _score(rows: list[list[str]], separator: str) -> float:
    """From 0, where the separator is only punctuation, to 1 for rows of one width and clean cells."""
    split = [row for row in rows if len(row) > 1]
    if not split or (len(rows[0]) == 1 and _is_one_column(rows, split, separator)):
        return 0
    width, alike = Counter(len(row) for row in split).most_common(1)[0]
    cells = [cell for row in split[-max(2, _CELLS_JUDGED // width) :] for cell in row]
    clean = sum(not _SIGN_OF_A_BAD_SPLIT.search(cell) or kind_of(cell) != Kind.WORD for cell in cells)
    regularity = (alike + len(split)) / (2 * len(rows))
    return regularity * (1 + clean / len(cells)) / 2


def _is_spaced_numbers(rows: list[list[str]]) -> bool:
    """Spaces separate only where the header splits too, and into numbers that make no single value."""
    filled = [[cell for cell in row if cell] for row in rows]
    if len(rows) < 3 or len({len(row) for row in filled}) > 1 or len(filled[0]) < 2:
        return False
    last = filled[-1]
    numbers = sum(kind_of(cell) is Kind.NUMBER for cell in last)
    return numbers >= max(2, len(last) / 2) and kind_of(" ".join(last)) is Kind.WORD


def _is_one_column(rows: list[list[str]], split: list[list[str]], separator: str) -> bool:
    """Whether a first line without the separator is the header of one column, rather than a title."""
    if all(kind_of(separator.join(row)) in (Kind.NUMBER, Kind.DATE) for row in split) and separator == ",":
        return True
    body = rows[rows.index(split[0]) :]
    _, alike = Counter(len(row) for row in split).most_common(1)[0]
    is_prose = separator != "\t" and all(cell.startswith(" ") for row in split for cell in row[1:])
    return alike < 2 or (alike < 0.9 * len(body) if is_prose else len(split) <= 0.5 * len(body))
