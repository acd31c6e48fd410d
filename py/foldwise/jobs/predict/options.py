"""How blanks are filled: by which model, in how long, and where a yes begins."""

import math
from dataclasses import asdict, dataclass
from numbers import Real

from foldwise.aliases import Json
from foldwise.errors import InputError
from foldwise.jobs.choices import choices_json, given_choices, option_names
from foldwise.jobs.evaluate.options import as_count, as_level, as_models
from foldwise.jobs.predict.threshold import Rule
from foldwise.jobs.saved import SavedSettings
from foldwise.learners.intervals import DEFAULT_LEVEL
from foldwise.learners.lineup import LEARNED, MODELS
from foldwise.network.backend import Precision
from foldwise.network.precision import as_precision
from foldwise.table import Table

DEFAULT_BUDGET = 60.0
_COUNTS = ("ensemble", "context_rows", "context_columns", "repeats")


@dataclass(frozen=True)
class PredictOptions:
    """Each but `winner` has the name of its command-line option."""

    model: str | None = None
    winner: str | None = None
    """The model that a saved report shows to be clearly best."""
    blend: tuple[str, ...] = LEARNED
    budget: float = DEFAULT_BUDGET
    ensemble: int | None = None
    context_rows: int | None = None
    context_columns: int | None = None
    repeats: int | None = None
    interval: float = DEFAULT_LEVEL
    threshold: float | str | None = None
    costs: tuple[float, float] | None = None
    top: int | None = None
    precision: Precision = "fp32"

    def __post_init__(self) -> None:
        checked: Json = {
            name: as_count(value, name) for name in _COUNTS if (value := getattr(self, name)) is not None
        }
        checked |= {
            "interval": as_level(self.interval),
            "precision": as_precision(self.precision),
            "blend": as_models(self.blend, LEARNED, "The blend cannot hold"),
        }
        for name in ("model", "winner"):
            if (given := getattr(self, name)) is not None:
                checked |= _one_model(name, as_models(given, MODELS, "There is no model"))
        checked |= asdict(self.rule)
        for name, value in checked.items():
            object.__setattr__(self, name, value)
        if not isinstance(self.budget, Real) or not 0 <= self.budget < math.inf:
            raise InputError(f"--budget is a number of seconds from 0, not {self.budget!r}.")
        if self.budget == 0 and not self.quick_models:
            raise InputError(
                "A budget of 0 leaves out TabICL, the only model asked for. Raise it, or choose another."
            )

    @classmethod
    def from_json(cls, choices: Json) -> "PredictOptions":
        return cls(**given_choices(choices, option_names(cls)))

    @property
    def chosen(self) -> str:
        return self.model or self.winner or "blend"

    @property
    def quick_models(self) -> tuple[str, ...]:
        return tuple(name for name in self._running if name != "tabicl")

    @property
    def needs_network(self) -> bool:
        return "tabicl" in self._running and self.budget > 0

    @property
    def rule(self) -> Rule:
        return Rule.of(self.threshold, self.costs, self.top)

    def to_json(self) -> Json:
        return choices_json(self)

    @property
    def _running(self) -> tuple[str, ...]:
        return self.blend if self.chosen == "blend" else (self.chosen,)


def saved_options(saved: SavedSettings, table: Table | None) -> Json:
    """On the table that it was made from, a report of predictions is repeated as it ran, on any device."""
    if not saved.is_prediction:
        shared = ("blend", "context_rows", "context_columns", "interval", "precision")
        ran = set(saved.options.get("models") or ())
        # To have beaten a few of the models is no reason to pass over the blend.
        is_open_contest = "blend" in ran or ran >= set(LEARNED)
        winner = (saved.report.get("verdict") or {}).get("clear_winner") if is_open_contest else None
        return {**{name: saved.options.get(name) for name in shared}, "winner": winner}
    return saved.options | (saved.report.get("repeat") or {} if saved.is_of(table) else {})


def _one_model(option: str, names: tuple[str, ...]) -> Json:
    """Several models give one answer as a blend."""
    if len(names) == 1:
        return {option: names[0]}
    if "blend" in names:
        return {option: "blend"}
    if others := [name for name in names if name not in LEARNED]:
        raise InputError(
            f"Several models make a blend, which only {', '.join(LEARNED)} can join, not {others[0]}."
        )
    return {option: "blend", "blend": names}
