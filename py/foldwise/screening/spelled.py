"""Texts that spell out the target, as "Label: spam" does."""

import re
from collections.abc import Iterator

import numpy as np

from foldwise.aliases import Ints
from foldwise.features.text.grams import LONGEST_TEXT, is_word, tokens_of
from foldwise.table import Column

_NUMBER = re.compile(r"[0-9][0-9,]*(?:\.[0-9]+)?")


def mentions(column: Column, target: Column, rows: Ints) -> Iterator[Column]:
    """Yield what the texts of these rows say first of the target, and what last, as columns like it."""
    find = _Classes(target) if target.is_coded else _amounts
    codes, text_of = np.unique(column.codes[rows], return_inverse=True)
    texts = (column.levels[code][:LONGEST_TEXT] if code >= 0 else "" for code in codes.tolist())
    found = [find(text) for text in texts]
    if any(found):
        for end in (0, -1):
            said = np.full(len(column.codes), np.nan)
            said[rows] = np.array([each[end] if each else np.nan for each in found])[text_of]
            if target.is_coded:
                named = np.nan_to_num(said, nan=-1).astype(np.int32)
                yield Column(column.name, "category", codes=named, levels=target.levels)
            else:
                yield Column(column.name, "number", said)


class _Classes:
    """Finds the classes that a text names. "card_lost" is "Card lost", and "not spam" is not "spam"."""

    def __init__(self, target: Column) -> None:
        self._codes = {words: code for code, level in enumerate(target.levels) if (words := _words(level))}
        self._firsts = {words[0] for words in self._codes}
        self._lengths = sorted(set(map(len, self._codes)), reverse=True)

    def __call__(self, text: str) -> list[float]:
        # Most texts name no class, and splitting them takes far longer than seeing that.
        if text.isascii() and not any(map(text.lower().__contains__, self._firsts)):
            return []
        words, found, end = _words(text), list[float](), 0
        for at in (at for at, word in enumerate(words) if word in self._firsts):
            names = (name for length in self._lengths if (name := words[at : at + length]) in self._codes)
            if at >= end and (name := next(names, ())):
                found.append(self._codes[name])
                end = at + len(name)
        return found


def _words(text: str) -> tuple[str, ...]:
    return tuple(filter(is_word, tokens_of(text.casefold())))


def _amounts(text: str) -> list[float]:
    return [float(each[:300].replace(",", "")) for each in _NUMBER.findall(text)]
