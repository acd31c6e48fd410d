"""An audit's request, with all that it left open settled."""

from dataclasses import dataclass, field

from foldwise.aliases import Floats, Ints, Mask
from foldwise.findings import Finding
from foldwise.jobs.audit.options import AuditInputs, AuditOptions
from foldwise.jobs.score import ScoreOptions
from foldwise.table import Column, Table


@dataclass(eq=False)
class Plan:
    inputs: AuditInputs
    request: AuditOptions
    table: Table
    within: Mask | None = None
    """The lines of the chosen model."""
    models: list[str] = field(default_factory=list)
    source_rows: Ints | None = None
    """For Foldwise's own predictions, the row that each line is about."""
    repeats: Floats | None = None
    target: Column | None = None
    """The source's column of true values."""
    repeating: str | None = None
    """A column that no option names, whose repeats may be trials."""
    findings: list[Finding] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    """Reasons for which no verdict can be "ready"."""

    @property
    def form(self) -> str:
        if self.source_rows is not None:
            return "predictions"
        return "labels" if names_labels(self.request.score) else "grades"

    @property
    def rule(self) -> str:
        """Foldwise's repeats are not tries at a case: its reports count each row's first."""
        if self.request.trials in (None, "none"):
            return "first" if self.form == "predictions" else "all"
        return str(self.request.trials)

    def row_number(self, row: int) -> int:
        """Without its source, a predictions.csv is taken to be about a table with one line of names."""
        if self.source_rows is None:
            return self.table.row_number(row)
        return self.inputs.source.row_number(row) if self.inputs.source else row + 2


def names_labels(score: ScoreOptions) -> bool:
    return bool(score.actual or score.predicted or score.probability or score.feature)
