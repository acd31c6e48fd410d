"""The zip around a workbook: what it is, how far it inflates, and which part holds each sheet."""

import io
import posixpath
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from functools import cached_property
from typing import Literal

from foldwise.errors import InputError
from foldwise.table.limits import HARMLESS_BYTES, MAX_BYTES, MAX_INFLATION
from foldwise.table.names import quoted
from foldwise.table.surveys import (
    SheetSurvey,
    attributes_in,
    links_of_xlsb,
    survey_ods,
    survey_xlsb,
    survey_xlsx,
)

_PIECE_BYTES = 1 << 22
_USUAL_INDEXES = ("xl/workbook.xml", "xl/workbook.bin")


def damaged(name: str) -> InputError:
    return InputError(f"{name} is cut off or damaged, or is not a workbook. Save or download it again.")


def password_protected(name: str) -> InputError:
    return InputError(f"{name} is protected by a password. Open it, and save a copy without the password.")


class Archive:
    def __init__(self, data: bytes, name: str) -> None:
        self._name = name
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except (zipfile.BadZipFile, ValueError, NotImplementedError):
            raise damaged(name) from None
        parts = self._zip.infolist()
        if any(part.flag_bits & 1 for part in parts):
            raise password_protected(name)
        inflated = sum(part.file_size for part in parts)
        if inflated > min(MAX_BYTES, max(HARMLESS_BYTES, MAX_INFLATION * len(data))):
            raise InputError(
                f"{name} would inflate from {len(data):,} to {inflated:,} bytes, which is too much to open. "
                "Save the sheet that you need as CSV."
            )
        self._parts = {part.filename.replace("\\", "/").lower(): part for part in parts}
        self.index = self._index()
        """The part that lists the sheets."""
        self.format = self._format()
        self._ods_surveys = self._survey_ods() if self.format == "ods" else {}

    def survey(self, sheet: str) -> SheetSurvey:
        if self.format == "ods":
            return self._ods_surveys.get(sheet, SheetSurvey())
        if self.format == "xlsx":
            return survey_xlsx(self._pieces(self.part_of(sheet), b"row>"), self._name)
        try:
            return survey_xlsb(self._whole(self.part_of(sheet)), self._name)
        except (IndexError, struct.error):
            raise damaged(self._name) from None

    def sheet_names(self) -> list[str]:
        return list(self._sheets)

    def part_of(self, sheet: str) -> str:
        return self._sheets.get(sheet, "")

    def size_of(self, sheet: str) -> int:
        """Unpacked, or 0 if the sheet has no part of its own."""
        part = None if self.format == "ods" else self._parts.get(self.part_of(sheet))
        return part.file_size if part else 0

    def repacked(self) -> io.BytesIO:
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as copy:
            for key, part in self._parts.items():
                copy.writestr(part.filename, self._whole(key))
        file.seek(0)
        return file

    def _index(self) -> str:
        named = [part for link, part in self._links("") if link.get("Type", "").endswith("/officeDocument")]
        return next((part for part in (*_USUAL_INDEXES, *named) if part in self._parts), "")

    def _format(self) -> Literal["xlsx", "xlsb", "ods"]:
        if self.index.endswith(".bin"):
            return "xlsb"
        if self.index in _USUAL_INDEXES or any(self._elements(self.index, b"sheet")):
            return "xlsx"
        if "content.xml" in self._parts and b"spreadsheet" in self._whole("mimetype"):
            return "ods"
        for prefix, kind in (
            ("index/", "an Apple Numbers document"),
            ("word/", "a Word document"),
            ("ppt/", "a PowerPoint presentation"),
        ):
            if any(part.startswith(prefix) for part in self._parts):
                raise InputError(f"{self._name} is {kind}. Save the table as xlsx or CSV.")
        contents = quoted(self._zip.namelist()[:3]) or "nothing"
        raise InputError(f"{self._name} is a zip archive of {contents}, not a workbook. Unpack it.")

    @cached_property
    def _sheets(self) -> dict[str, str]:
        """The part of each sheet, by its name."""
        parts = {link.get("Id", ""): part for link, part in self._links(self.index)}
        if self.format != "xlsb":
            sheets = self._elements(self.index, b"sheet")
            return {each.get("name", ""): parts.get(each.get("id", ""), "") for each in sheets}
        try:
            return {name: parts.get(link, "") for name, link in links_of_xlsb(self._whole(self.index))}
        except (IndexError, struct.error):
            raise damaged(self._name) from None

    def _links(self, part: str) -> Iterator[tuple[dict[str, str], str]]:
        """Each link from this part, and the part that it leads to."""
        folder, name = posixpath.split(part)
        for link in self._elements(posixpath.join(folder, "_rels", f"{name}.rels"), b"Relationship"):
            target = link.get("Target", "").replace("\\", "/").lower()
            # Some programs leave the slash off a path that starts at the root.
            within = posixpath.normpath(posixpath.join("/", folder, target)).lstrip("/")
            yield link, within if within in self._parts else target

    def _elements(self, part: str, tag: bytes) -> Iterator[dict[str, str]]:
        """The attributes of each element with this tag."""
        elements = re.findall(rb"""<(?:\w+:)?%s\s((?:[^>"]|"[^"]*")*+)>""" % tag, self._whole(part))
        return map(attributes_in, elements)

    def _survey_ods(self) -> dict[str, SheetSurvey]:
        if b"encryption-data" in self._whole("meta-inf/manifest.xml"):
            raise password_protected(self._name)
        return survey_ods(self._pieces("content.xml", b"</table:table-row>"), self._name)

    def _whole(self, part: str) -> bytes:
        return b"".join(self._pieces(part, b""))

    def _pieces(self, part: str, ending: bytes) -> Iterator[bytes]:
        """A part's contents in pieces that each stop after `ending`. Nothing, if there is no such part."""
        if part not in self._parts:
            return
        rest = b""
        try:
            with self._zip.open(self._parts[part]) as stream:
                while more := stream.read(_PIECE_BYTES):
                    text = rest + more
                    cut = (
                        text.rfind(ending) + len(ending)
                        if ending in text
                        else text.rfind(b">") + 1 or len(text)
                    )
                    piece, rest = text[:cut], text[cut:]
                    yield piece
        except (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError):
            raise damaged(self._name) from None
        yield rest
