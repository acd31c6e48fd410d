"""A finding of the screen, and whether it is grounds for leaving its column out."""

from dataclasses import dataclass

from foldwise.findings import Action, Finding


@dataclass(frozen=True)
class Flag:
    finding: Finding
    reason: str | None = None
    """Why the column should be left out, if it should."""
    restates: bool = False
    """Whether the column is the target again, which no row to predict can make an honest input."""

    @classmethod
    def excluding(cls, code: str, name: str, fault: str, *, restates: bool = False) -> "Flag":
        """`fault` completes a sentence whose subject is the column."""
        actions = (Action("Use it all the same", "keep", name), Action("Leave it out", "exclude", name))
        return cls(Finding(code, f'"{name}" {fault}.', name, actions=actions), f"It {fault}.", restates)
