"""Text in any encoding, turned into UTF-8 a block at a time."""

import codecs
import re
from collections.abc import Iterator

from foldwise.findings import Action, Finding
from foldwise.table.code_pages import CODE_PAGES, guess_code_page
from foldwise.table.formats import refuse_binary
from foldwise.table.options import AmbiguousError
from foldwise.wording import mention

ENCODINGS = ("utf-8", "utf-16", *CODE_PAGES)

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_REPLACEMENT = "\ufffd"
_FOREIGN_CELL = re.compile(r'[^\n\r,;\t|"]{0,20}[^\0-\x7f][^\n\r,;\t|"]{0,20}')


class Decoder:
    """The encoding is settled by the first block that is not plain ASCII."""

    def __init__(self, name: str, given: str | None) -> None:
        self.encoding = given or "utf-8"
        self._name = name
        self._is_given = given is not None
        self._decoder: codecs.IncrementalDecoder | None = None
        self._is_first = True
        self._guessed_from: str | None = None
        self._replaced = 0

    def decode(self, block: bytes, rows_before: int, *, final: bool) -> bytes:
        is_first, self._is_first = self._is_first, False
        if self._decoder is None:
            wide_or_marked = _unicode_encoding(block) if is_first else None
            if block.isascii() and not (self._is_given or wide_or_marked):
                return block
            if not self._is_given:
                self.encoding = wide_or_marked or self._guess(block, final)
            # Whoever names an encoding has a way past a few damaged bytes.
            self._decoder = codecs.getincrementaldecoder(self.encoding)(
                "replace" if self._is_given else "strict"
            )
        try:
            text = self._decoder.decode(block, final)
        except UnicodeError as error:
            sound = block[: getattr(error, "start", 0)]
            raise self._undecodable(rows_before + sound.count(b"\n") + 1) from None
        if self.encoding == "utf-8" and not self._is_given:
            return block
        self._replaced += text.count(_REPLACEMENT) if self._is_given else 0
        return (text.removeprefix("\ufeff") if is_first else text).encode(errors="replace")

    def findings(self) -> Iterator[Finding]:
        remedy = f"If the text looks wrong, name the encoding with {mention('encoding')}."
        actions = (Action("Choose the encoding", "encoding"),)
        if self._guessed_from:
            said = f"The file is not UTF-8. It was read as {self.encoding}"
            quoting = f'{said}, giving "{self._guessed_from}".'
            yield Finding("encoding", f"{said}.", remedy=remedy, actions=actions, quoting=quoting)
        if self._replaced:
            message = (
                f"{self._replaced:,} characters are not {self.encoding}, and were read as {_REPLACEMENT}."
            )
            yield Finding("encoding", message, remedy=remedy, actions=actions)

    def _guess(self, block: bytes, final: bool) -> str:
        text = codecs.getincrementaldecoder("utf-8")("replace").decode(block, final)
        damaged = text.count(_REPLACEMENT) - block.count(_REPLACEMENT.encode())
        sound = len(text) - len(text.encode("ascii", "ignore")) - damaged
        # Other encodings seldom form UTF-8 by chance, so this is UTF-8 even if a few bytes are damaged.
        if sound >= 2 * damaged:
            return "utf-8"
        refuse_binary(block, self._name)
        code_page = guess_code_page(block, final)
        if code_page is None:
            raise AmbiguousError(
                f"{self._name} is not UTF-8, and its encoding could not be told. "
                f"Save it as CSV UTF-8, or name its encoding with {mention('encoding')}.",
                "encoding",
                ENCODINGS,
            )
        example = _FOREIGN_CELL.search(block.decode(code_page, "ignore"))
        self._guessed_from = example[0].strip() if example else None
        return code_page

    def _undecodable(self, row: int) -> AmbiguousError:
        if self._is_given:
            message = (
                f"{self._name} cannot be read as {self.encoding}. Name another {mention('encoding')}, "
                "or none."
            )
            return AmbiguousError(message, "encoding", ENCODINGS)
        return AmbiguousError(
            f"{self._name} starts as {self.encoding}, but not near row {row:,}: the file is cut off there, "
            f"or mixes encodings. Name one with {mention('encoding')}; "
            f"{self.encoding} reads past the damage.",
            "encoding",
            ENCODINGS,
        )


def _unicode_encoding(start: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if start.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows in the zero that goes with each digit and separator.
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) / 8 and min(even, odd) < max(even, odd) / 10:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None
