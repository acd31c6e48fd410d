"""What the user asks to have audited."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from foldwise.aliases import Json
from foldwise.errors import InputError
from foldwise.jobs.audit.cases import TRIAL_RULES
from foldwise.jobs.audit.corrections import RelabelSource
from foldwise.jobs.audit.rubric import Rubric, as_rate
from foldwise.jobs.audit.workload import WorkloadSource
from foldwise.jobs.choices import given_choices, option_names
from foldwise.jobs.score import ScoreOptions
from foldwise.jobs.score.cells import as_number
from foldwise.jobs.score.options import several
from foldwise.metrics.intervals import LEVEL
from foldwise.table import Table
from foldwise.table.names import quoted
from foldwise.table.options import flag

QUEUE_SIZE = 100


@dataclass(frozen=True)
class AuditInputs:
    """The tables and side files, already read."""

    table: Table
    predictions: Table | None = None
    history: Table | None = None
    source: Table | None = None
    """The table that Foldwise's own predictions were made for."""
    workload: WorkloadSource | None = None
    rubric: Rubric | None = None
    relabel: Sequence[RelabelSource] = ()
    expected: Table | Sequence[str] | None = None
    evaluation: Json | None = None
    """The report that goes with Foldwise's own predictions, which knows their groups and features."""


@dataclass(frozen=True)
class AuditOptions:
    """Each choice has the name of its command-line option."""

    score: ScoreOptions = field(default_factory=ScoreOptions)
    threshold: float | None = None
    kind: str | None = None
    case: str | None = None
    passed: str | None = None
    trials: str | None = None
    model: str | None = None
    input: Sequence[str] = ()
    tolerance: str | None = None
    """An amount, or a percentage of the true value."""
    min_cases: int | None = None
    queue_size: int = QUEUE_SIZE

    def __post_init__(self) -> None:
        object.__setattr__(self, "input", several("input", self.input, str))
        if self.threshold is not None:
            object.__setattr__(self, "threshold", as_rate(self.threshold, "--threshold"))
        if self.tolerance is not None:
            object.__setattr__(self, "tolerance", str(self.tolerance).strip())
            self.allowance()
        for name in ("kind", "case", "passed", "model"):
            if not isinstance(value := getattr(self, name), str | None) or value == "":
                raise InputError(f"{flag(name)} takes some text, not {value!r}.")
        for name in ("min_cases", "queue_size"):
            if (value := getattr(self, name)) is not None and not (type(value) is int and value >= 0):
                raise InputError(f"{flag(name)} takes a whole number, 0 or more, not {value!r}.")
        if self.trials not in (None, *TRIAL_RULES, "none"):
            raise InputError(f'--trials takes one of {quoted([*TRIAL_RULES, "none"])}, not "{self.trials}".')

    @classmethod
    def from_json(cls, choices: Json) -> "AuditOptions":
        """The options of the audit and of `score`, side by side."""
        own, shared = option_names(cls)[1:], option_names(ScoreOptions)
        given = given_choices(choices, [*own, *shared])
        score = ScoreOptions(**{name: value for name, value in given.items() if name in shared})
        return cls(score, **{name: value for name, value in given.items() if name in own})

    def to_json(self) -> Json:
        own = {name: getattr(self, name) for name in option_names(self)[1:]}
        return {**self.score.to_json(), **own, "input": list(self.input)}

    @property
    def level(self) -> float:
        """A lower level would narrow the interval, and let a weaker result through the gate."""
        return max(self.score.level, LEVEL)

    def under(self, rubric: Rubric | None) -> "AuditOptions":
        """With the rubric's settings where no option overrules them."""
        if rubric is None:
            return self
        shared = ("threshold", "kind", "case", "passed", "trials", "min_cases")
        return replace(
            self, **{name: getattr(rubric, name) for name in shared if getattr(self, name) is None}
        )

    def allowance(self) -> tuple[float, bool]:
        """The tolerance, and whether it is a share of the true value."""
        text = self.tolerance or ""
        if (amount := as_number(text.removesuffix("%"))) is None or amount < 0:
            raise InputError(
                f'--tolerance takes an amount or a percentage, such as 2.5 or 10%, not "{text}".'
            )
        return (amount / 100, True) if text.endswith("%") else (amount, False)
