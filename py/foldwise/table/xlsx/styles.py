"""A workbook's styles, and further ones made from them. Those that it has are never changed."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

from foldwise.table.xlsx.markup import Element, find, find_all, require, without
from foldwise.table.xlsx.package import Package

MARK_FILL, MARK_INK = "FFFFF2CC", "FF7F4F00"
GENERAL = 0

_TEXT, _FIRST_CUSTOM = 49, 164
_LISTS = {"numFmts": "numFmt", "fonts": "font", "fills": "fill", "cellXfs": "xf"}
_IN_A_FONT = "b i strike condense extend outline shadow u vertAlign sz color name family charset scheme"
_PLAINEST = (
    '<styleSheet xmlns="{}"><fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>'
    '<fills count="2"><fill><patternFill patternType="none"/></fill>'
    '<fill><patternFill patternType="gray125"/></fill></fills><borders count="1"><border/></borders>'
    '<cellStyleXfs count="1"><xf/></cellStyleXfs>'
    '<cellXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/></cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
)


class Styles:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._part = next(iter(package.linked(package.workbook, "styles").values()), None)
        self._xml = package.text(self._part) if self._part else _plainest(package)
        self._root = require(self._xml, "styleSheet")
        self._lists = {name: self._items(name) for name in _LISTS}
        self._added: dict[str, list[Element]] = {name: [] for name in _LISTS}
        self._codes = {int(each.get("numFmtId")): each.get("formatCode") for each in self._lists["numFmts"]}
        self.derived = cache(self._derived)

    def number_format(self, style: int) -> str | int | None:
        """Its code, or the number of a built-in one. None where it says nothing of how numbers look."""
        number = int(self._at("cellXfs", style).get("numFmtId", "0"))
        code = self._codes.get(number, number)
        return None if str(code).lower() in ("general", "@", str(GENERAL), str(_TEXT)) else code

    def shows_when_empty(self, style: int) -> bool:
        return any(self._at("cellXfs", style).get(name, "0") != "0" for name in ("fillId", "borderId"))

    def save(self) -> None:
        if not self._added["cellXfs"]:
            return
        xml = self._xml
        if self._added["numFmts"] and not find(xml, "numFmts"):
            xml = self._root.holding(self._root.new("numFmts"), self._root.content).put_in(xml)
        for name, added in self._added.items():
            if added:
                found, count = require(xml, name), len(self._lists[name]) + len(added)
                xml = found.having(count=count).holding(found.content, *added).put_in(xml)
        if self._part:
            self._package.replace(self._part, xml)
        else:
            self._package.add("styles.xml", "styles", xml)

    def _derived(self, style: int, number_format: str | int | None, *, is_marked: bool = False) -> int:
        """Find or add the style that differs only in these. None keeps its number format."""
        base = changed = self._at("cellXfs", style)
        if number_format not in (None, self.number_format(style), int(base.get("numFmtId", "0"))):
            changed = changed.having(numFmtId=self._format_number(number_format), applyNumberFormat=1)
        if is_marked:
            font = self._marked_font(self._at("fonts", int(base.get("fontId", "0"))))
            pattern = base.new("patternFill", patternType="solid").holding(base.new("fgColor", rgb=MARK_FILL))
            fill = self._add("fills", base.new("fill").holding(pattern))
            changed = changed.having(fontId=self._add("fonts", font), fillId=fill, applyFont=1, applyFill=1)
        return style if changed is base else self._add("cellXfs", changed)

    def _format_number(self, code: str | int | None) -> int:
        if isinstance(code, int):
            return code
        if code not in self._codes.values():
            # Conditional formats number theirs in the same series.
            taken = [*self._codes, *(int(each.get("numFmtId")) for each in find_all(self._xml, "numFmt"))]
            number = max([_FIRST_CUSTOM - 1, *taken]) + 1
            self._codes[number] = str(code)
            self._add("numFmts", self._root.new("numFmt", numFmtId=number, formatCode=code))
        return next(number for number, each in self._codes.items() if each == code)

    def _marked_font(self, font: Element) -> Element:
        """Italics tell a marked cell apart without colour too."""
        own = {name: find(font.content, name) or "" for name in _IN_A_FONT.split()}
        return font.holding(*(own | {"i": font.new("i"), "color": font.new("color", rgb=MARK_INK)}).values())

    def _add(self, name: str, item: Element) -> int:
        known = list(map(str, (*self._lists[name], *self._added[name])))
        if str(item) not in known:
            self._added[name].append(item)
        return [*known, str(item)].index(str(item))

    def _at(self, name: str, index: int) -> Element:
        items = self._lists[name]
        return items[index] if index < len(items) else self._root.new(_LISTS[name])

    def _items(self, name: str) -> list[Element]:
        found = find(self._xml, name)
        # An item may be there twice, as a choice and as its fallback.
        return list(find_all(without(found.content, "Choice"), _LISTS[name])) if found else []


def commonest(styles: Iterable[int]) -> int:
    return next((style for style, _ in Counter(styles).most_common(1)), 0)


def _plainest(package: Package) -> str:
    workbook = require(package.text(package.workbook), "workbook")
    return _PLAINEST.format(workbook.get(f"xmlns:{workbook.prefix[:-1]}".removesuffix(":")))
