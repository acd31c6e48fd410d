"""BERT's lower-cased WordPiece tokenizer, with the same tokens on every Python.

Each Python knows another version of Unicode, but all of them also carry 3.2, so characters are classed by
that. Of the marks and punctuation added since, those of everyday writing are listed here. The rest count as
letters, in scripts that the English vocabulary cannot spell anyway.
"""

import re
from functools import lru_cache
from string import punctuation
from unicodedata import ucd_3_2_0 as unicode

MOST_TOKENS = 128
"""With the two that open and close a text. The model was trained on no more, and the rest is cut."""

_LONGEST_WORD = 100
_BYTES_A_TOKEN = 3.8
_REMEMBERED_WORDS = 2**16
_SPACE = re.compile("[\t\n\r \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]")
_IDEOGRAPH = re.compile(
    "[\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff"
    "\U00020000-\U0002a6df\U0002a700-\U0002b81f\U0002b920-\U0002ceaf\U0002f800-\U0002fa1f]"
)
_MORE_MARKS = re.compile(
    "[\xad\u0350-\u035f\u0600-\u0605\u0610-\u061a\u061c\u0656-\u065f\u1ab0-\u1abd\u1dc0-\u1df5\u1dfc-\u1dff"
    "\u200b\u2064\u2066-\u2069\u20eb-\u20f0\ufe24-\ufe2f\ufffd\U000e0100-\U000e01ef]"
)
_MORE_PUNCTUATION = re.compile(
    f"[{re.escape(punctuation)}§¶\u2053-\u205e\u2308-\u230b\u27ec-\u27ef\u2e00-\u2e2e\u2e30-\u2e42\ufe10-\ufe19]"
)


def rough_tokens(text: str) -> float:
    """Guess how many tokens a text has, without the vocabulary."""
    return min(2 + len(text.encode(errors="ignore")) / _BYTES_A_TOKEN, MOST_TOKENS)


class Tokenizer:
    def __init__(self, vocabulary: bytes) -> None:
        """`vocabulary` is the model's vocab.txt, with a token on each line."""
        self._ids = {token: line for line, token in enumerate(vocabulary.decode().split("\n")) if token}
        self._longest = max(map(len, self._ids))
        self._pieces = lru_cache(_REMEMBERED_WORDS)(self._split)
        self._folding = _Folding()

    def tokens(self, text: str) -> tuple[int, ...]:
        """The ids of a text's tokens. A "[SEP]" that someone typed is text like any other."""
        ids = [self._ids["[CLS]"]]
        for word in text.translate(self._folding).split(maxsplit=MOST_TOKENS)[:MOST_TOKENS]:
            ids += self._pieces(word) if len(word) <= _LONGEST_WORD else [self._ids["[UNK]"]]
        return (*ids[: MOST_TOKENS - 1], self._ids["[SEP]"])

    def _split(self, word: str) -> list[int]:
        """Take the longest piece that fits, again and again. If none does, the whole word is unknown."""
        pieces, start = [], 0
        while start < len(word):
            prefix = "##" if start else ""
            for stop in range(min(len(word), start + self._longest), start, -1):
                if (piece := self._ids.get(prefix + word[start:stop])) is not None:
                    break
            else:
                return [self._ids["[UNK]"]]
            pieces.append(piece)
            start = stop
        return pieces


class _Folding(dict[int, str]):
    """A table for `str.translate`, filled as characters are met. Afterwards, spaces part the words."""

    def __missing__(self, code: int) -> str:
        self[code] = "".join(map(_folded, unicode.normalize("NFD", chr(code))))
        return self[code]


def _folded(character: str) -> str:
    category = unicode.category(character)
    if _SPACE.match(character):
        return " "
    if category in ("Mn", "Cc", "Cf", "Co", "Cs") or _MORE_MARKS.match(character):
        return ""
    if category.startswith("P") or _MORE_PUNCTUATION.match(character) or _IDEOGRAPH.match(character):
        return f" {character} "
    return character.lower()
