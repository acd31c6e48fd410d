"""The table's fingerprint. Split files and reports cite it, so version 1 must never change.

It covers what each cell says, not what its column was taken to be: a better guess at a type, or a user's
override, leaves it alone. docs/tables.md defines it byte for byte.
"""

import hashlib
from collections.abc import Iterable

import numpy as np

from foldwise.table.names import fold
from foldwise.table.scan import Scan

VERSION = "t1"
BLANK, NUMBER, DATE, WORD = range(4)
# A copy rather than the reader's own list, which is free to grow.
BLANK_WORDS = frozenset(
    {"", "na", "n/a", "nan", "null", "none", "<na>", "nat", "\\n", "?", "-", "--", "."}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
)


def column_digest(heading: str, scan: Scan) -> bytes:
    is_date = ~np.isnan(scan.dates)
    kinds = np.where(is_date, DATE, NUMBER).astype(np.uint8)
    values = np.where(is_date, np.round(scan.dates * 1000), scan.numbers).astype("<f8")

    # Words are numbered as they first appear, which needs no sorting and no order of characters.
    order = np.argsort(scan.first_rows[scan.word_positions])
    words = scan.folded_words
    numbering = dict.fromkeys(BLANK_WORDS, 0)
    offset = len(numbering) - 1
    ranks = np.array([numbering.setdefault(words[word], len(numbering) - offset) for word in order.tolist()])
    kinds[scan.word_positions[order]] = np.where(ranks == 0, BLANK, WORD)
    values[scan.word_positions[order]] = ranks

    digest = hashlib.sha256((kinds.take(scan.codes)).tobytes())
    digest.update((values + 0.0).take(scan.codes).tobytes())
    digest.update("\n".join([fold(heading), *list(numbering)[len(BLANK_WORDS) :]]).encode())
    return digest.digest()


def table_digest(rows: int, column_digests: Iterable[bytes]) -> str:
    return f"{VERSION}-{hashlib.sha256(rows.to_bytes(8, 'little') + b''.join(column_digests)).hexdigest()}"
