"""A sheet's XML as a stream of rows, whose cells are looked at only where that is needed."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from html import escape
from itertools import chain

from foldwise.table.names import column_letters
from foldwise.table.xlsx.areas import position_of
from foldwise.table.xlsx.markup import Element, UnusualWorkbookError, attributes_in
from foldwise.table.xlsx.package import PIECE

_SHEET_DATA = re.compile(r"<([\w.-]+:|)sheetData(?:\s[^>]*?)?(/?)>")
_ASIDE = re.compile(r"<!\[CDATA\[(.*?)]]>|<!--.*?-->", re.DOTALL)
_NUMBER = re.compile(r"""\sr\s*=\s*["'](\d+)""")
_SPANS = re.compile(r"""\sspans\s*=\s*["'][^"']*["']""")
_STYLE = re.compile(r"""[^>]*?\ss\s*=\s*["'](\d+)""")
_FORMULA = re.compile(r"<(?:[\w.-]+:)?f[\s/>]")
_VALUE = re.compile(r"<(?:[\w.-]+:)?[vt](?:\s[^>]*)?(?<!/)>[^<]")
_DIGITS = "0123456789"


@dataclass(slots=True)
class Row:
    number: int
    """From 0."""
    prefix: str
    attributes: str
    cells: str = ""

    @classmethod
    def empty(cls, number: int, prefix: str) -> "Row":
        return cls(number, prefix, f' r="{number + 1}"')

    def cells_from(self, column: int) -> dict[int, str]:
        """Find the XML of each cell from this column on, going back from the row's end."""
        opening = f'<{self.prefix}c r="'
        if "r=" not in self.cells and self.cells.count(opening[:-4]) <= column:
            return {}
        self.name_cells()
        cells, end = {}, len(self.cells)
        while (start := self.cells.rfind(opening, 0, end)) >= 0:
            name = start + len(opening)
            at = position_of(self.cells[name : self.cells.index('"', name)].rstrip(_DIGITS))
            if at < column:
                break
            cells[at], end = self.cells[start:end], start
        return cells

    def put(self, cells: Mapping[int, str]) -> None:
        """Put the XML of cells in their columns, in place of any that are there."""
        if cells:
            later = self.cells_from(min(cells))
            kept = self.cells[: len(self.cells) - sum(map(len, later.values()))]
            self.cells = kept + "".join([cell for _, cell in sorted({**later, **cells}.items())])
            self.attributes = _SPANS.sub("", self.attributes)

    def __str__(self) -> str:
        opening = f"<{self.prefix}row{self.attributes}"
        return f"{opening}>{self.cells}</{self.prefix}row>" if self.cells else f"{opening}/>"

    def name_cells(self) -> None:
        """Make each cell open with its name. One that has none is next after the last."""
        if self.cells.count(f"<{self.prefix}c") == self.cells.count(f'<{self.prefix}c r="'):
            return
        at = -1

        def named(found: re.Match[str]) -> str:
            nonlocal at
            attributes = attributes_in(found[1])
            name = attributes.pop("r", "")[1:-1]
            at = position_of(name.rstrip(_DIGITS)) if name else at + 1
            first = {"r": f'"{column_letters(at)}{self.number + 1}"'}
            return str(Element(f"{self.prefix}c", first | attributes))[:-2] + f"{found[2]}>"

        self.cells = re.sub(rf"<{re.escape(self.prefix)}c(?=[\s/>])([^>]*?)(/?)>", named, self.cells)


class SheetXml:
    """`head` is all before the rows, and `tail` all after them, once `rows` has run out."""

    def __init__(self, pieces: Iterable[str]) -> None:
        self._pieces = _without_asides(pieces)
        text = ""
        while not (found := _SHEET_DATA.search(text)):
            if (piece := next(self._pieces, None)) is None:
                raise UnusualWorkbookError("its sheet is not stored in the usual way")
            text += piece
        self.head, self.prefix, self.tail = text[: found.start()], found[1], ""
        self._closing = f"</{self.prefix}sheetData"
        self._start = f"{self._closing}>" * len(found[2]) + text[found.end() :]

    def rows(self) -> Iterator[Row]:
        number, prefix = -1, self.prefix
        opening = re.compile(rf"<{re.escape(prefix)}row(?=[\s/>])([^>]*)>")
        for text in self._whole_rows():
            parts = opening.split(text)
            for attributes, rest in zip(parts[1::2], parts[2::2], strict=True):
                if found := _NUMBER.search(attributes):
                    number, before = int(found[1]) - 1, number
                    if number <= before:
                        raise UnusualWorkbookError("its rows are stored out of order")
                else:
                    number += 1
                    attributes = f' r="{number + 1}"{attributes}'
                if attributes.endswith("/"):
                    yield Row(number, prefix, attributes[:-1])
                else:
                    yield Row(number, prefix, attributes, rest[: rest.rfind("</")])

    def holding(self, rows: Iterable[Row], edit_tail: Callable[[str], str] = str) -> Iterator[str]:
        """Yield the sheet in pieces, with other rows in place of its own."""
        batch, size = [f"{self.head}<{self.prefix}sheetData>"], 0
        for text in map(str, rows):
            batch.append(text)
            if (size := size + len(text)) > PIECE:
                yield "".join(batch)
                batch, size = [], 0
        yield "".join([*batch, f"{self._closing}>", edit_tail(self.tail)])

    def _whole_rows(self) -> Iterator[str]:
        text = ""
        for piece in chain([self._start], self._pieces):
            text += piece
            if (end := text.find(self._closing)) >= 0:
                self.tail = "".join([text[end:], *self._pieces]).partition(">")[2]
                yield text[:end]
                return
            cut = max(0, text.rfind(f"<{self.prefix}row"))
            whole, text = text[:cut], text[cut:]
            yield whole
        raise UnusualWorkbookError("its sheet is cut off")


def style_of(cell: str) -> int:
    found = _STYLE.match(cell)
    return int(found[1]) if found else 0


def has_formula(cells: str) -> bool:
    return _FORMULA.search(cells) is not None


def is_used(cells: str) -> bool:
    """Whether there is more than a style."""
    return _VALUE.search(cells) is not None or has_formula(cells)


def _without_asides(pieces: Iterable[str]) -> Iterator[str]:
    """Drop comments and escape CDATA, since either may hold what looks like a tag."""
    rest = ""
    for piece in pieces:
        text = rest + piece
        if "<!" in text:
            text = _ASIDE.sub(lambda found: escape(found[1] or "", quote=False), text)
        cut = text.find("<!") if "<!" in text else len(text) - text.endswith("<")
        text, rest = text[:cut], text[cut:]
        yield text
    yield rest
