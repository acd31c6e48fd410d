"""Amounts that are signed as credits or debits, as in 463.08 CR. To the digest they are words."""

import re

import numpy as np

from foldwise.table.scan import Scan
from foldwise.table.top_rows import Kind, kind_of

_SIDES = {"cr": "cr", "credit": "cr", "dr": "dr", "db": "dr", "debit": "dr"}
# Also Haben and Soll. Alone, each of these could be a unit.
_INITIALS = {"c": "cr", "h": "cr", "d": "dr", "s": "dr"}
_AFTER = re.compile(
    rf"(?P<amount>.*[^a-z]) ?\(?(?P<side>{'|'.join(_SIDES | _INITIALS)})\.?\)?", re.IGNORECASE
)
_BEFORE = re.compile(r"(?P<side>[cd]r)\.? (?P<amount>.*[.,]\d\d\D{0,4})", re.IGNORECASE)
_CENTS = re.compile(r"[.,]\d\d\b")
_WORDS_JUDGED = 30


def negative_side(scan: Scan) -> str | None:
    """Debits, as a bank statement has them, unless only credits are marked among plain amounts."""
    entries = [entry for entry in map(_entry, scan.words[:_WORDS_JUDGED]) if entry]
    marks = {mark for _, mark in entries}
    are_initials = marks in ({"c", "d"}, {"h", "s"}) and all(_CENTS.search(amount) for amount, _ in entries)
    # Without a credit beside it, dB is a loudness.
    if not (are_initials or (marks and marks <= _SIDES.keys() and marks != {"db"})):
        return None
    has_plain = bool(np.nan_to_num(scan.numbers).any())
    return "cr" if has_plain and {_side(mark) for mark in marks} == {"cr"} else "dr"


def signed(word: str, negative: str) -> str | None:
    if (entry := _entry(word)) is None:
        return None
    amount, mark = entry
    return f"-{amount}" if _side(mark) == negative else amount


def _entry(word: str) -> tuple[str, str] | None:
    match = _AFTER.fullmatch(word) or _BEFORE.fullmatch(word)
    amount = match["amount"].rstrip(" (") if match else ""
    return (amount, match["side"].lower()) if match and kind_of(amount) is Kind.NUMBER else None


def _side(mark: str) -> str:
    return _SIDES.get(mark) or _INITIALS[mark]
