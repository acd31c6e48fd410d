"""Names of columns and sheets: making them unique, and finding the one that a user typed."""

import unicodedata
from collections.abc import Sequence
from difflib import get_close_matches

from foldwise.errors import InputError

NAMES_SHOWN = 12


def tidy(text: str) -> str:
    """Text without the differences that nobody sees: outer, repeated and odd spaces, and accent forms."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def fold(text: str) -> str:
    return tidy(text).casefold()


def find_name(wanted: str, names: Sequence[str], kind: str, owner: str) -> int:
    """The position of `wanted` in `names`. An exact match wins over one that differs in case."""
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
