"""XML edited as text. A parser would rename prefixes that Excel looks for, and hold a whole sheet at once."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from html import escape, unescape

_ATTRIBUTE = re.compile(r"""([\w:.-]+)\s*=\s*("[^"]*"|'[^']*')""")
_NOT_IN_XML = re.compile(r"[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


class UnusualWorkbookError(Exception):
    """The workbook cannot be changed safely. The message completes "…, because"."""


@dataclass(frozen=True)
class Element:
    tag: str
    """With its prefix."""
    attributes: dict[str, str]
    """Each value as it is written, in its quotes."""
    content: str = ""
    span: tuple[int, int] = (0, 0)
    """Where it was found."""

    @property
    def prefix(self) -> str:
        return self.tag[: self.tag.find(":") + 1]

    def get(self, name: str, default: str = "") -> str:
        return unescape(self.attributes[name][1:-1]) if name in self.attributes else default

    def is_on(self, name: str) -> bool:
        return self.get(name) in ("1", "true")

    def having(self, **values: object) -> "Element":
        """Set these attributes, or remove those that are None."""
        quoted = self.attributes | {name: f'"{_as_ascii(str(value))}"' for name, value in values.items()}
        kept = {name: value for name, value in quoted.items() if values.get(name, value) is not None}
        return replace(self, attributes=kept)

    def holding(self, *content: object) -> "Element":
        return replace(self, content="".join(map(str, content)))

    def new(self, name: str, /, **values: object) -> "Element":
        """Make an element of the same namespace."""
        return Element(self.prefix + name, {}).having(**values)

    def put_in(self, xml: str) -> str:
        """Put it back where it was found."""
        return f"{xml[: self.span[0]]}{self}{xml[self.span[1] :]}"

    def __str__(self) -> str:
        opening = self.tag + "".join(f" {name}={value}" for name, value in self.attributes.items())
        return f"<{opening}>{self.content}</{self.tag}>" if self.content else f"<{opening}/>"


def find_all(xml: str, name: str) -> Iterator[Element]:
    """Find the elements of this name under any prefix. `name` may be a pattern."""
    for found in _pattern(name).finditer(xml):
        yield Element(found[1], attributes_in(found[2]), found[3] or "", found.span())


def find(xml: str, name: str) -> Element | None:
    return next(find_all(xml, name), None)


def require(xml: str, name: str) -> Element:
    if element := find(xml, name):
        return element
    raise UnusualWorkbookError(f'a part of it lacks the usual "{name}"')


def without(xml: str, name: str) -> str:
    return _pattern(name).sub("", xml)


def attributes_in(tag: str) -> dict[str, str]:
    return dict(_ATTRIBUTE.findall(tag))


def office_text(text: str) -> str:
    """Spell the characters that XML lacks as Office does, and protect what only looks like such a one."""
    return _NOT_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def text_content(text: str) -> str:
    return _as_ascii(office_text(text))


def _as_ascii(text: str) -> str:
    """Escape text so that it suits a part in any encoding."""
    return escape(text).encode("ascii", "xmlcharrefreplace").decode()


@cache
def _pattern(name: str) -> re.Pattern[str]:
    attributes = r"""(?:[^>"'/]++|"[^"]*+"|'[^']*+')*+"""
    return re.compile(rf"<((?:[\w.-]+:)?(?:{name}))(?=[\s/>])({attributes})(?:/>|>(.*?)</\1\s*>)", re.DOTALL)
