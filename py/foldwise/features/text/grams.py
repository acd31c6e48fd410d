"""The n-grams of a column's different texts. They depend on no other row, so all splits share them.

A text is a set of *units*: its words, and its pairs of neighbouring words. A unit is a list of *terms*:
itself and, for a word, its runs of characters. Going through words takes a fifth of the work of listing each
text's runs. A term is known by a hash of its spelling, whose lowest bits say which kind it is.
"""

import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from unicodedata import ucd_3_2_0

import numpy as np

from foldwise.aliases import Ints
from foldwise.features.text.lists import Lists
from foldwise.numerics.hashing import Hashes, stirred
from foldwise.splits.counting import tally
from foldwise.steps import Steps, between
from foldwise.table import Column

LONGEST_TEXT = 2_000
RUN, WORD, PAIR, SHAPE = range(4)
KIND_BITS = np.uint64(3)

_RUN_LENGTHS = (2, 3, 4)
_TEXTS_PER_STEP = 2_000
_MOST_DIGITS = 12
# Ranges, since `\w` follows each host's version of Unicode, and ends a word at a Hindi or Thai vowel.
_IN_WORDS = (
    "0-9A-Za-z\xc0-\xd6\xd8-\xf6\xf8-\u060b\u0620-\u0963\u0966-\u167f\u1681-\u1fff\u2c00-\u2dff\ua000-\ud7ff"
)
_TOKEN = re.compile(f"[{_IN_WORDS}]{{1,40}}|\\S")
_JOINT = "(?<=\\D)['-](?=\\D)|(?<=\\d)[.,:](?=\\d)"
_WHOLE_WORD = re.compile(f"[{_IN_WORDS}]+(?:(?:{_JOINT})[{_IN_WORDS}]+)*|\\S", re.ASCII)
_WORD = re.compile(f"[{_IN_WORDS}\u3041-\u9fff\U0001f000-\U0003ffff]")


@dataclass(frozen=True, eq=False)
class Bags:
    units: Lists
    """Of each text. A blank comes last, where its code of -1 finds it."""
    terms: Lists
    """Of each unit, as positions in `keys`."""
    keys: Hashes


@dataclass(frozen=True, eq=False)
class Grams:
    wording: Bags
    shapes: Bags
    """How its words are written, in capitals or with digits, and how long it is."""
    words: Ints
    """How many each text has."""


def tokens_of(text: str) -> list[str]:
    """Split into words. A mark of punctuation, an emoji and a Chinese character are each one."""
    return _TOKEN.findall(_normalised(text))


def whole_words(text: str) -> list[str]:
    """List its words as a reader knows them, in small letters: "doesn't", "wi-fi" and "3.50" are each one."""
    found = _WHOLE_WORD.findall(_normalised(text).replace("\u2019", "'").lower())
    return list(filter(is_word, found))


def _normalised(text: str) -> str:
    # The one version of Unicode that every Python has.
    return text if text.isascii() else ucd_3_2_0.normalize("NFKC", text)


def is_word(token: str) -> bool:
    return _WORD.match(token) is not None


def grams_of(column: Column) -> Steps[Grams]:
    """Work them out, unless this column or one with the same levels has done so."""
    if column.memo.levels is not column.levels:
        column.memo.grams = yield from _grams([*column.levels, ""])
        column.memo.levels = column.levels
    assert isinstance(column.memo.grams, Grams)
    return column.memo.grams


def _grams(texts: Sequence[str]) -> Steps[Grams]:
    tokens, written = yield from between(0.0, 0.6, tokenised(texts, tokens_of))
    words = [token.casefold() for token in written]
    wording = _wording(tokens, words)
    yield 0.9
    are_words = np.array([is_word(word) for word in words], bool)
    counts = tally(tokens.owners[are_words[tokens.items]], len(texts))
    return Grams(wording, _shapes(tokens, written, texts), counts)


def tokenised(texts: Sequence[str], split: Callable[[str], list[str]]) -> Steps[tuple[Lists, list[str]]]:
    """Give each text's tokens in order, as positions among the different ones."""
    numbers, items, ends = defaultdict[str, int](count().__next__), array("i"), [0]
    for done, text in enumerate(texts):
        items.extend(map(numbers.__getitem__, split(text[:LONGEST_TEXT])))
        ends.append(len(items))
        if done % _TEXTS_PER_STEP == 0:
            yield done / len(texts)
    return Lists(np.diff(ends).astype(np.int64), np.array(items, np.int32)), list(numbers)


def _wording(tokens: Lists, words: Sequence[str]) -> Bags:
    """Units and terms are in the order of their hashes, so a text's sums do not depend on other texts."""
    word_keys, run_keys, word_of_run = _hashed(words)
    keys, owners = word_keys[tokens.items], tokens.owners
    # The first and the last word are also paired with the text's edge.
    is_first = np.diff(owners, prepend=-1) > 0
    is_last = np.roll(is_first, -1)
    firsts = np.concatenate([np.where(is_first, np.uint64(0), np.roll(keys, 1)), keys[is_last]])
    seconds = np.concatenate([keys, np.zeros_like(keys[is_last])])
    pairs = _of_kind(stirred(stirred(firsts) + seconds), PAIR)
    unit_keys, units = np.unique(np.concatenate([word_keys, pairs]), return_inverse=True)
    of_word, of_pair = np.split(units.astype(np.int64), [len(words)])
    held = np.concatenate([owners, owners, owners[is_last]]), np.concatenate([of_word[tokens.items], of_pair])
    term_keys, terms = np.unique(np.concatenate([unit_keys, run_keys]), return_inverse=True)
    holders = np.concatenate([np.arange(len(unit_keys), dtype=np.int64), of_word[word_of_run]])
    of_unit = Lists.of_pairs(holders, terms.astype(np.int64), len(unit_keys))
    return Bags(Lists.of_pairs(*held, len(tokens)), of_unit, term_keys)


def _hashed(words: Sequence[str]) -> tuple[Hashes, Hashes, Ints]:
    """Hash each word, and each run of its characters with a space at either end, whose word comes third."""
    spaced = [f" {word} " for word in words]
    points = np.frombuffer("".join(spaced).encode("utf-32-le", "surrogatepass"), "<i4")
    letters = Lists(np.array([len(word) for word in spaced], np.int64), points)
    owners, codes = letters.owners, points.astype(np.uint64)
    places = (np.arange(len(codes)) - letters.starts[owners]).astype(np.uint64)
    whole = np.add.reduceat(stirred(stirred(codes << np.uint64(8) | places)), letters.starts.astype(np.intp))
    runs, keys, holders = stirred(codes.copy()), [], []
    for length in _RUN_LENGTHS:
        runs = stirred(runs[:-1] + codes[length - 1 :])
        is_within = owners[: len(runs)] == owners[length - 1 :]
        keys.append(runs[is_within])
        holders.append(owners[: len(runs)][is_within])
    return _of_kind(whole, WORD), _of_kind(np.concatenate(keys), RUN), np.concatenate(holders)


def _shapes(tokens: Lists, written: Sequence[str], texts: Sequence[str]) -> Bags:
    of_token = np.array([_shape(token) for token in written], np.int64)[tokens.items]
    # Two steps to each doubling. A text has its own step and the next, so that near lengths share one.
    steps = np.array([(min(len(text), LONGEST_TEXT) ** 2).bit_length() for text in texts], np.int64)
    first_step, each = 8 * (_MOST_DIGITS + 1), np.arange(len(texts), dtype=np.int64)
    owners = np.concatenate([tokens.owners[of_token > 0], each, each])
    shapes = np.concatenate([of_token[of_token > 0], first_step + steps, first_step + steps + 1])
    every = np.arange(shapes.max() + 1, dtype=np.int32)
    terms = Lists(np.ones(len(every), np.int64), every)
    return Bags(
        Lists.of_pairs(owners, shapes, len(texts)),
        terms,
        _of_kind(every.astype(np.uint64) << np.uint64(2), SHAPE),
    )


def _shape(token: str) -> int:
    digits = sum(map(token.count, "0123456789")) if not token.isalpha() else 0
    has_capital, has_small = token != token.lower(), token != token.upper()
    return 8 * min(digits, _MOST_DIGITS) + 4 * has_capital + 2 * has_small + (len(token) - digits > 1)


def _of_kind(hashes: Hashes, kind: int) -> Hashes:
    return hashes & ~KIND_BITS | np.uint64(kind)
