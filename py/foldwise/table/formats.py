"""What kind of file this is, going by its first bytes: its name is often wrong."""

import re
from typing import Literal

from foldwise.errors import InputError
from foldwise.table.limits import require_within_limits

ZIP = b"PK\x03\x04"
SAVE_AS = "Save the table as CSV or xlsx."

_FILES: dict[Literal["workbook", "gzip", "parquet"], bytes] = {
    "workbook": ZIP + rb"|\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    "gzip": rb"\x1f\x8b",
    "parquet": rb"PAR[1E][\x00-\x1f]",
}
_TEXTS: dict[Literal["html", "json"], bytes] = {
    "html": rb"(?i)(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)*+"
    rb"<(?:!doctype html|html|head|body|table|meta|style|div|google-sheets-html-origin)[\s>]",
    "json": rb'(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\[\s*[\[\]]',
}
_OTHER_FILES = (
    (rb"%PDF-", "a PDF document", SAVE_AS),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", "an image", SAVE_AS),
    (
        rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{256}\x00ustar",
        "a compressed archive",
        "Unpack it.",
    ),
    (rb"SQLite format 3", "an SQLite database", SAVE_AS),
    (rb"\{\\rtf", "a rich-text document", SAVE_AS),
)
_OTHER_TEXTS = (
    (rb"<\?xml", "an XML document", "Open it in a spreadsheet and save it as xlsx."),
    (rb"version https://git-lfs", "a Git LFS pointer", "Run git lfs pull to get the file itself."),
)
_CONTROLS = bytes([*range(9), *range(14, 26), *range(28, 32)])
_MOST_CONTROLS = 0.04


class WholeFile:
    """The base of a format of which nothing can be read before the last block has come."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._blocks: list[bytes] = []

    def add(self, block: bytes) -> None:
        self._blocks.append(block)
        require_within_limits(self._name, size=sum(map(len, self._blocks)))

    def whole(self, last_block: bytes) -> bytes:
        self.add(last_block)
        data, self._blocks = b"".join(self._blocks), []
        return data


def kind_of_file(start: bytes, name: str) -> Literal["workbook", "gzip", "parquet", "text"]:
    _refuse(start, name, _OTHER_FILES)
    return next((kind for kind, signature in _FILES.items() if re.match(signature, start)), "text")


def kind_of_text(start: bytes, name: str) -> Literal["html", "json", "delimited"]:
    """`start` has been decoded, and is UTF-8."""
    text = start.lstrip()
    for kind, signature in _TEXTS.items():
        if re.match(signature, text, re.DOTALL):
            return kind
    _refuse(text, name, _OTHER_TEXTS)
    if len(start) - len(start.translate(None, _CONTROLS)) > _MOST_CONTROLS * len(start):
        raise InputError(f"{name} is a binary file, not a table. {SAVE_AS}")
    return "delimited"


def is_panic(error: BaseException) -> bool:
    """A panic in Rust arrives as a class that cannot be imported, and is no Exception."""
    return type(error).__name__ == "PanicException"


def _refuse(start: bytes, name: str, kinds: tuple[tuple[bytes, str, str], ...]) -> None:
    for signature, kind, fix in kinds:
        if re.match(signature, start, re.DOTALL):
            raise InputError(f"{name} is {kind}, not a table. {fix}")
