"""The manual's pages, as blocks, links and headings."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Block:
    """A fenced block. The fence "sh needs=gpu" has the language `sh` and the marks {"needs": "gpu"}."""

    place: str
    language: str
    marks: dict[str, str]
    text: str


class Page:
    def __init__(self, path):
        self.path, self.text = path, path.read_text(encoding="utf-8")
        self._tokens = MarkdownIt("commonmark").enable("table").parse(self.text)
        self._inline = [child for token in self._tokens for child in token.children or ()]

    @property
    def blocks(self):
        return [self._block(token) for token in self._tokens if token.type in ("fence", "code_block")]

    @property
    def links(self):
        return [each.attrs[key] for each in self._inline for key in ("href", "src") if key in each.attrs]

    @property
    def code_spans(self):
        return [each.content for each in self._inline if each.type == "code_inline"]

    @property
    def anchors(self):
        """As GitHub makes them from the headings."""
        titles = [
            "".join(child.content for child in self._tokens[position + 1].children)
            for position, token in enumerate(self._tokens)
            if token.type == "heading_open"
        ]
        counts = Counter(re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles)
        return {f"{name}-{each}" if each else name for name, count in counts.items() for each in range(count)}

    def _block(self, token):
        language, *marks = token.info.split() or [""]
        place = f"{self.path.name}:{token.map[0] + 1}"
        return Block(place, language, dict(mark.partition("=")[::2] for mark in marks), token.content)


PAGES = {
    path.relative_to(ROOT).as_posix(): Page(path)
    for path in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))
}
