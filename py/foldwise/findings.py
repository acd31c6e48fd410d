"""Something about a table or an evaluation that its owner should know."""

from dataclasses import dataclass
from typing import TypedDict


class FindingJson(TypedDict):
    code: str
    column: str | None
    message: str
    remedy: str | None
    rows: list[int]


@dataclass(frozen=True)
class Action:
    """A remedy that one option carries out, which the page offers as a button."""

    label: str
    option: str
    """A field of ReadOptions, of Question or of PredictOptions."""
    value: object = None
    """What to set it to, or to add to it if it holds several. None leaves the value to the user."""


@dataclass(frozen=True)
class Finding:
    code: str
    message: str
    """For a report that is passed on: it may name columns, classes, cases and rows, and no other cell."""
    column: str | None = None
    remedy: str | None = None
    rows: tuple[int, ...] = ()
    actions: tuple[Action, ...] = ()
    """Not part of a report, whose remedies are in words."""
    quoting: str | None = None
    """The message with the cells that it is about, for whoever has the table open."""

    def to_json(self) -> FindingJson:
        return {
            "code": self.code,
            "column": self.column,
            "message": self.message,
            "remedy": self.remedy,
            "rows": list(self.rows),
        }

    def to_json_with_cells(self) -> FindingJson:
        return self.to_json() | {"message": self.quoting or self.message}
