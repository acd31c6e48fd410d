"""Text in any encoding, turned into UTF-8 a block at a time."""

import codecs
import re
from collections.abc import Iterator

from foldwise.findings import Action, Finding
from foldwise.table.options import AmbiguousError
from foldwise.wording import mention

CODE_PAGES = (
    *("cp1252", "mac_roman", "cp1250", "cp1254", "cp1257", "cp1251", "gbk"),
    *("cp932", "cp949", "cp950", "cp1253", "cp1255", "cp1256", "cp874"),
)
ENCODINGS = ("utf-8", "utf-16", *CODE_PAGES)

_DETECTED = (*ENCODINGS, "utf-8-sig", "utf-16-le", "utf-16-be", "utf-32")
_REPLACEMENT = "\ufffd"
_SAMPLE_BYTES = 100_000
_CELL_EDGE = r'[^\n\r,;\t|"]{0,20}'
_FOREIGN_CELL = re.compile(rf"{_CELL_EDGE}[^\0-\x7f]{_CELL_EDGE}")


class Decoder:
    """The encoding is settled by the first block that is not plain ASCII."""

    def __init__(self, name: str, given: str | None) -> None:
        self.encoding = given or "utf-8"
        self._name = name
        self._is_given = given is not None
        # Whoever names an encoding has a way past a few damaged bytes.
        self._decoder = codecs.getincrementaldecoder(given)("replace") if given else None
        self._is_first = True
        self._example: str | None = None
        self._replaced = 0

    def decode(self, block: bytes, rows_before: int, *, final: bool) -> bytes:
        is_first, self._is_first = self._is_first, False
        if self._decoder is None:
            # UTF-16 may be all ASCII too, but has a zero in every character.
            if block.isascii() and not (is_first and 0 in block[:2]):
                return block
            self.encoding = self._detected(block)
            self._decoder = codecs.getincrementaldecoder(self.encoding)()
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
        if self._example and not self.encoding.startswith("utf"):
            said = f"The file is not UTF-8. It was read as {self.encoding}"
            quoting = f'{said}, giving "{self._example}".'
            yield Finding("encoding", f"{said}.", remedy=remedy, actions=actions, quoting=quoting)
        if self._replaced:
            message = (
                f"{self._replaced:,} characters are not {self.encoding}, and were read as {_REPLACEMENT}."
            )
            yield Finding("encoding", message, remedy=remedy, actions=actions)

    def _detected(self, block: bytes) -> str:
        # Imported here, since the page fetches it only for a file that needs it.
        import chardet

        sample = _sample_of(block)
        encoding = chardet.detect(
            sample,
            include_encodings=_DETECTED,
            prefer_superset=True,
            compat_names=False,
            no_match_encoding=None,
        )["encoding"]
        if encoding is None:
            raise AmbiguousError(
                f"{self._name} is a binary file, or text whose encoding could not be told. "
                f"Save it as CSV UTF-8, or name its encoding with {mention('encoding')}.",
                "encoding",
                ENCODINGS,
            )
        example = _FOREIGN_CELL.search(sample.decode(encoding, "ignore"))
        self._example = example[0].strip() if example else None
        return {codecs.lookup(page).name: page for page in CODE_PAGES}.get(encoding, encoding)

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


def _sample_of(block: bytes) -> bytes:
    """The rows with accents, which would be lost among the others. Text with zeros cannot be cut up."""
    rows = [block] if 0 in block else [row for row in block.splitlines() if not row.isascii()]
    return b"\n".join(rows)[:_SAMPLE_BYTES]
