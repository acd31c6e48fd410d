"""Something about a table or an evaluation that its owner should know."""

from dataclasses import dataclass

from foldwise.aliases import Json


@dataclass(frozen=True)
class Action:
    """A remedy that one option carries out, which the page offers as a button."""

    label: str
    option: str
    """A field of ReadOptions, of Question or of FillOptions."""
    value: object = None
    """What to set it to, or to add to it if it holds several. None leaves the value to the user."""


@dataclass(frozen=True)
class Finding:
    code: str
    message: str
    column: str | None = None
    remedy: str | None = None
    rows: tuple[int, ...] = ()
    actions: tuple[Action, ...] = ()
    """Not part of a report, whose remedies are in words."""

    def to_json(self) -> Json:
        return {
            "code": self.code,
            "column": self.column,
            "message": self.message,
            "remedy": self.remedy,
            "rows": list(self.rows),
        }
