"""What the user asks to have scored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral, Real

from foldwise.aliases import Json
from foldwise.errors import InputError
from foldwise.jobs.choices import choices_json, given_choices, option_names
from foldwise.metrics.intervals import LEVEL, require_level
from foldwise.metrics.resampling import SEED
from foldwise.table.names import quoted
from foldwise.table.options import flag

TASKS = ("binary", "multiclass", "multilabel", "regression", "forecast", "ranking", "clustering")

_CLASSES, _NUMBERS = ("binary", "multiclass"), ("regression", "forecast")
ONLY_FOR = {
    "probability": (*_CLASSES, "multilabel"),
    "positive": _CLASSES,
    "beta": (*_CLASSES, "multilabel"),
    "label_separator": ("multilabel",),
    "low": _NUMBERS,
    "high": _NUMBERS,
    "feature_count": _NUMBERS,
    "season": ("forecast",),
    "series": ("forecast",),
    "query": ("ranking",),
    "k": ("ranking",),
    "ranks": ("ranking",),
    "feature": ("clustering",),
    "group": (*_CLASSES, *_NUMBERS, "multilabel", "ranking"),
    "time": (*_CLASSES, *_NUMBERS, "multilabel"),
}
_LEAST = {"feature_count": 0, "season": 1, "k": 1, "resamples": 0, "seed": 0}
_SEEDS = 1 << 32


@dataclass(frozen=True)
class ScoreOptions:
    """Each choice has the name of its command-line option. Text names a column, except where noted."""

    actual: str | None = None
    predicted: str | None = None
    task: str | None = None
    probability: Mapping[str, str] | Sequence[str] = ()
    """Columns by class, or a list of "CLASS=COLUMN"."""
    positive: str | None = None
    """A class."""
    beta: Sequence[float] = ()
    label_separator: str | None = None
    """The text between the labels in a cell."""
    low: str | None = None
    high: str | None = None
    feature_count: int | None = None
    season: int | None = None
    k: int | None = None
    ranks: bool = False
    """Whether `predicted` holds ranks, where 1 comes first, rather than scores."""
    feature: Sequence[str] = ()
    id: Sequence[str] = ()
    group: Sequence[str] = ()
    series: Sequence[str] = ()
    """As `group`, and it makes the task a forecast."""
    query: Sequence[str] = ()
    """As `group`, and it makes the task a ranking."""
    time: str | None = None
    sample_weight: str | None = None
    skip_blank: bool = False
    level: float = LEVEL
    resamples: int | None = None
    seed: int = SEED

    def __post_init__(self) -> None:
        for name in ("beta", "feature", "id", "group", "series", "query"):
            kind = Real if name == "beta" else str
            object.__setattr__(self, name, several(name, getattr(self, name), kind))
        if not isinstance(self.probability, Mapping):
            object.__setattr__(self, "probability", several("probability", self.probability, str))
        if self.positive is not None:
            object.__setattr__(self, "positive", str(self.positive))
        for name in ("actual", "predicted", "label_separator", "low", "high", "time", "sample_weight"):
            if not isinstance(value := getattr(self, name), str | None) or value == "":
                raise InputError(f"{flag(name)} takes some text, not {value!r}.")
        self._check_numbers()
        if self.task is not None and self.task not in TASKS:
            raise InputError(f'There is no task "{self.task}". Choose one of {quoted(TASKS)}.')
        if (self.low is None) != (self.high is None):
            raise InputError("An interval needs both ends. Give --low and --high.")

    @property
    def keys(self) -> tuple[str, ...]:
        """The columns that keep rows together, under whichever name they were given."""
        return (*self.group, *self.series, *self.query)

    @property
    def lists_labels(self) -> bool:
        """Whether label columns must be read as text: "1,2" could be taken for a decimal number."""
        return self.task == "multilabel" or bool(self.label_separator)

    @classmethod
    def from_json(cls, choices: Json) -> "ScoreOptions":
        return cls(**given_choices(choices, option_names(cls)))

    def to_json(self) -> Json:
        return choices_json(self)

    def require_columns(self) -> None:
        if self.predicted is None and not self.probability:
            raise InputError(
                "Name the column of predictions with --predicted, or give --probability CLASS=COL."
            )
        if self.actual is None and not self.feature:
            raise InputError(
                "Name the column of true values with --actual. For clusters without any, name the columns "
                "that were clustered with --feature."
            )

    def require_suited_to(self, task: str) -> None:
        """An option that the task would ignore is a misunderstanding, and its result would mislead."""
        for name, tasks in ONLY_FOR.items():
            value = getattr(self, name)
            if task not in tasks and value is not None and value is not False and value not in ((), {}):
                raise InputError(
                    f"{flag(name)} does not apply to the task {task}. "
                    f"Leave it out, or choose --task {' or '.join(tasks)}."
                )

    def _check_numbers(self) -> None:
        for name, least in _LEAST.items():
            value = getattr(self, name)
            if value is not None and not (isinstance(value, Integral) and least <= int(value) < _SEEDS):
                raise InputError(
                    f"{flag(name)} takes a whole number from {least} to {_SEEDS - 1}, not {value!r}."
                )
        if not isinstance(self.level, int | float):
            raise InputError(f"--level takes a number, such as 0.95, not {self.level!r}.")
        require_level(self.level)


def several(name: str, given: object, kind: type) -> tuple[object, ...]:
    """Scripts and pages pass lists and lone values alike."""
    values = tuple(given) if isinstance(given, list | tuple) else () if given is None else (given,)
    if not all(isinstance(value, kind) for value in values):
        raise InputError(f"{flag(name)} takes {'text' if kind is str else 'numbers'}, not {given!r}.")
    return values
