"""Names of columns and sheets: making them unique, and finding the one that a user typed."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import get_close_matches

from foldwise.errors import InputError
from foldwise.table.guard import unguarded

NAMES_SHOWN = 12

_INVISIBLE = re.compile("[\0\u200b\ufeff]")


def tidy(text: str) -> str:
    """Text without the differences that nobody sees: outer, repeated and odd spaces, and accent forms."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def fold(text: str) -> str:
    """Tidy text without case, and with one form for each character: full-width Ａ is a."""
    return tidy(unicodedata.normalize("NFKC", text).casefold())


def tidy_all(texts: list[str]) -> list[str]:
    joined = f"|{'|'.join(texts)}|"
    is_tidy = (
        joined.isascii() and joined.isprintable() and not any(gap in joined for gap in ("  ", " |", "| "))
    )
    return texts if is_tidy else [tidy(text) for text in texts]


def fold_all(tidy_texts: list[str]) -> list[str]:
    joined = "\n".join(tidy_texts)
    if joined.isascii() and tidy_texts:
        lowered = joined.lower()
        return tidy_texts if lowered == joined else lowered.split("\n")
    return [text.lower() if text.isascii() else fold(text) for text in tidy_texts]


def column_letters(position: int) -> str:
    """A spreadsheet's name for the column at this position: A, B, ..., AA."""
    higher, last = divmod(position, 26)
    return (column_letters(higher - 1) if higher else "") + chr(ord("A") + last)


def unique_names(names: Sequence[str]) -> list[str]:
    """The names, with repeats numbered: Total, Total (2)."""
    taken = set(names)
    last_number: dict[str, int] = {}
    unique = []
    for name in names:
        candidate = name
        while name in last_number and candidate in taken:
            last_number[name] += 1
            candidate = f"{name} ({last_number[name]})"
        last_number.setdefault(name, 1)
        taken.add(candidate)
        unique.append(candidate)
    return unique


def find_name(wanted: str, names: Sequence[str], kind: str, owner: str) -> int:
    """The position of `wanted` in `names`. An exact match wins over one that differs in case."""
    if names.count(wanted) == 1:
        return names.index(wanted)
    wanted = unguarded(wanted)
    for normalise in (tidy, fold):
        matches = [position for position, name in enumerate(names) if normalise(name) == normalise(wanted)]
        if len(matches) == 1:
            return matches[0]
    if matches:
        raise InputError(
            f'"{wanted}" could be the {kind} {quoted([names[match] for match in matches], " or ")} '
            f"of {owner}. Spell it exactly."
        )
    by_folded_name = {fold(name): name for name in names}
    near = get_close_matches(fold(wanted), by_folded_name, n=1)
    hint = f'Did you mean "{by_folded_name[near[0]]}"?' if near else f"It has {quoted(names)}."
    raise InputError(f'{owner} has no {kind} "{wanted}". {hint}')


def quoted(names: Sequence[str], joint: str = ", ") -> str:
    shown = joint.join(f'"{name}"' for name in names[:NAMES_SHOWN])
    return shown if len(names) <= NAMES_SHOWN else f"{shown} and {len(names) - NAMES_SHOWN:,} more"
