"""What kind of file this is, going by its first bytes: its name is often wrong."""

import re

from foldwise.errors import InputError

ZIP = b"PK\x03\x04"
OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"

_SAVE_AS = "Save the table as CSV or xlsx."
_OTHER_FILES = (
    (rb"%PDF-", "a PDF document", _SAVE_AS),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", "an image", _SAVE_AS),
    (
        rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd",
        "a compressed archive",
        "Unpack it.",
    ),
    (rb"PAR1[\x00-\x1f]", "a Parquet file", "Save it as CSV, or pass it to the Python API as a frame."),
    (rb"SQLite format 3", "an SQLite database", _SAVE_AS),
    (rb"\{\\rtf", "a rich-text document", _SAVE_AS),
)
_OTHER_TEXTS = (
    (
        rb"(?i)(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)*+"
        rb"<(?:!doctype html|html|head|body|table|meta|style|div)[\s>]",
        "a web page (HTML)",
        "If it is a sign-in page, sign in and download the file again. "
        "If it shows the table, open it in a spreadsheet and save it as xlsx.",
    ),
    (rb"<\?xml", "an XML document", "Open it in a spreadsheet and save it as xlsx."),
    (rb'(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\[\s*\[', "JSON", _SAVE_AS),
    (rb"version https://git-lfs", "a Git LFS pointer", "Run git lfs pull to get the file itself."),
)
_CONTROLS = bytes([*range(9), *range(14, 26), *range(28, 32)])
_MOST_CONTROLS = 0.04


def is_workbook(start: bytes) -> bool:
    return start.startswith((ZIP, OLE))


def refuse_other_files(start: bytes, name: str) -> None:
    _refuse(start, name, _OTHER_FILES)


def refuse_other_texts(start: bytes, name: str) -> None:
    """`start` has been decoded, and is UTF-8."""
    _refuse(start.lstrip(), name, _OTHER_TEXTS)
    refuse_binary(start, name)


def refuse_binary(start: bytes, name: str) -> None:
    if len(start) - len(start.translate(None, _CONTROLS)) > _MOST_CONTROLS * len(start):
        raise InputError(f"{name} is a binary file, not a table. {_SAVE_AS}")


def _refuse(start: bytes, name: str, kinds: tuple[tuple[bytes, str, str], ...]) -> None:
    for signature, kind, fix in kinds:
        if re.match(signature, start, re.DOTALL):
            raise InputError(f"{name} is {kind}, not a table. {fix}")
