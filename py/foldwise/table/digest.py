"""The table's fingerprint. Split files and reports cite it, so version 1 must never change.

It covers what each cell says, not what its column was taken to be: a better guess at a type, or a user's
override, leaves it alone. docs/tables.md defines it byte for byte.
"""

import hashlib
import re
from collections.abc import Iterable
from itertools import count, repeat

import numpy as np

from foldwise.aliases import Ints
from foldwise.formats import NewerFormatError
from foldwise.table.names import fold
from foldwise.table.scan import Scan

VERSION = "t1"
BLANK, NUMBER, DATE, WORD = range(4)
# A copy rather than the reader's own list, which is free to grow.
BLANK_WORDS = frozenset(
    {"", "na", "n/a", "nan", "null", "none", "<na>", "nat", "\\n", "?", "-", "--", "."}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!", "#error!"}
    | {"#nv", "#wert!", "#bezug!", "#zahl!", "#n/d", "#valeur!", "#¡valor!", "#¡div/0!"}
)
# A spreadsheet writes its booleans and errors to CSV in the language of its menus.
IN_ENGLISH = {
    **dict.fromkeys(("wahr", "vrai", "verdadero", "vero", "verdadeiro", "waar"), "true"),
    **dict.fromkeys(("falsch", "faux", "falso", "onwaar"), "false"),
}


def column_digest(heading: str, scan: Scan) -> bytes:
    is_date = ~np.isnan(scan.dates)
    kinds = np.where(is_date, DATE, NUMBER).astype(np.uint8)
    values = np.where(is_date, np.round(scan.dates * 1000), scan.numbers).astype("<f8")

    words, numbers = _number_words(scan.folded_words)
    kinds[scan.word_positions] = np.where(numbers == 0, BLANK, WORD)
    values[scan.word_positions] = numbers

    digest = hashlib.sha256(kinds.take(scan.codes).data)
    digest.update((values + 0.0).take(scan.codes).data)
    digest.update("\n".join([fold(heading), *words]).encode())
    return digest.digest()


def _number_words(words: list[str]) -> tuple[list[str], Ints]:
    """The different words as they first appear, and each word's place among them from 1, or 0 for a blank."""
    different = dict.fromkeys(words, 0)
    if any(word in different for word in IN_ENGLISH):
        return _number_words([IN_ENGLISH.get(word, word) for word in words])
    for blank in BLANK_WORDS:
        different.pop(blank, None)
    if len(different) == len(words):
        return words, np.arange(1, len(words) + 1, dtype=np.int64)
    places = dict(zip(different, count(1)))
    return list(different), np.fromiter(map(places.get, words, repeat(0)), np.int64, len(words))


def table_digest(rows: int, column_digests: Iterable[bytes]) -> str:
    return f"{VERSION}-{hashlib.sha256(rows.to_bytes(8, 'little') + b''.join(column_digests)).hexdigest()}"


def refuse_newer_digest(digest: str, source: str) -> None:
    """A later version would differ from ours for the same table, and so would pass for another table's."""
    if (version := re.match(r"t([0-9]{1,9})-", digest)) and int(version[1]) > int(VERSION[1:]):
        raise NewerFormatError(
            f"{source} cites its table by a digest of version t{version[1]}, from a newer Foldwise; this one "
            f"reads up to {VERSION}. It is left as it is. Update Foldwise to use it, or choose another file."
        )
