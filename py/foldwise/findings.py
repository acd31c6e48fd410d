"""Something about a table or an evaluation that its owner should know."""

from dataclasses import dataclass

from foldwise.aliases import Json


@dataclass(frozen=True)
class Finding:
    code: str
    message: str
    column: str | None = None
    remedy: str | None = None
    rows: tuple[int, ...] = ()

    def to_json(self) -> Json:
        return {
            "code": self.code,
            "column": self.column,
            "message": self.message,
            "remedy": self.remedy,
            "rows": list(self.rows),
        }
