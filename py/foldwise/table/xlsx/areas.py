"""Rectangles of cells, such as B2:D9."""

import re
from functools import cache
from typing import NamedTuple

from foldwise.table.names import column_letters
from foldwise.table.surveys import column_number
from foldwise.table.write_xlsx import MOST_COLUMNS, MOST_ROWS

CORNER = re.compile(r"(\$?)([A-Z]*)(\$?)(\d*)")


class Area(NamedTuple):
    """Rows and columns count from 0, and both ends are included."""

    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def of(cls, reference: str) -> "Area":
        """Parse a cell, a range, or whole rows or columns."""
        corners = reference.upper().replace("$", "").split(":")
        (left, top), (right, bottom) = (CORNER.findall(corners[at])[0][1::2] for at in (0, -1))
        rows = sorted((int(top or 1) - 1, int(bottom or MOST_ROWS) - 1))
        columns = sorted((position_of(left or "A"), position_of(right) if right else MOST_COLUMNS - 1))
        return cls(rows[0], columns[0], rows[1], columns[1])

    def overlaps(self, other: "Area") -> bool:
        return (
            self.top <= other.bottom
            and other.top <= self.bottom
            and self.left <= other.right
            and other.left <= self.right
        )

    def reaching(self, *, bottom: int = 0, right: int = 0) -> "Area":
        return self._replace(bottom=max(self.bottom, bottom), right=max(self.right, right))

    def spelled(self, lock: str = "") -> str:
        corners = ((self.left, self.top), (self.right, self.bottom))
        return ":".join(f"{lock}{column_letters(column)}{lock}{row + 1}" for column, row in corners)


@cache
def position_of(letters: str) -> int:
    return column_number(letters.upper().encode()) - 1
