"""Which models an evaluation runs, and how thoroughly."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from numbers import Integral, Real

from foldwise.aliases import Json
from foldwise.errors import InputError
from foldwise.jobs.choices import choices_json, given_choices, option_names
from foldwise.jobs.problem import Problem
from foldwise.learners.intervals import DEFAULT_LEVEL
from foldwise.learners.lineup import BASELINES, IN_TIME, LEARNED, MODELS
from foldwise.learners.tabicl import DEFAULT_MEMBERS
from foldwise.network.backend import Precision
from foldwise.network.config import Kind
from foldwise.network.precision import as_precision
from foldwise.table.options import flag

QUICK_MEMBERS = 2


@dataclass(frozen=True)
class EvaluateOptions:
    """Each has the name of its command-line option."""

    models: tuple[str, ...] = MODELS
    ensemble: int = DEFAULT_MEMBERS
    repeats: int | None = None
    context_rows: int | None = None
    compare_random: bool = False
    context_columns: int | None = None
    blend: tuple[str, ...] = LEARNED
    importance: bool | None = None
    """By default, whenever the blend runs."""
    interval: float | None = None
    quick: bool = False
    precision: Precision = "fp32"

    def __post_init__(self) -> None:
        object.__setattr__(self, "models", as_models(self.models, MODELS, "There is no model"))
        object.__setattr__(self, "blend", as_models(self.blend, LEARNED, "The blend cannot hold"))
        object.__setattr__(self, "interval", None if self.interval is None else as_level(self.interval))
        object.__setattr__(self, "quick", bool(self.quick))
        object.__setattr__(self, "precision", as_precision(self.precision))
        for option in ("ensemble", "repeats", "context_rows", "context_columns"):
            if (value := getattr(self, option)) is not None or option == "ensemble":
                object.__setattr__(self, option, as_count(value, option))

    @classmethod
    def from_json(cls, choices: Json) -> "EvaluateOptions":
        return cls(**given_choices(choices, option_names(cls)))

    @property
    def needs_network(self) -> bool:
        return "tabicl" in self.models or ("blend" in self.models and "tabicl" in self.blend)

    @property
    def measures_importance(self) -> bool:
        return "blend" in self.models if self.importance is None else self.importance

    @property
    def gives_intervals(self) -> bool:
        """They cost TabICL half as much again, so by itself it gives them only when asked."""
        return self.interval is not None or not self.needs_network

    @property
    def level(self) -> float:
        return self.interval or DEFAULT_LEVEL

    @property
    def repeats_run(self) -> int | None:
        return 1 if self.quick else self.repeats

    @property
    def averaged(self) -> int | None:
        """How many of the ensemble a quick run takes, if that is not all."""
        return QUICK_MEMBERS if self.quick and self.needs_network and self.ensemble > QUICK_MEMBERS else None

    def suited_to(self, problem: Problem) -> "EvaluateOptions":
        """All models means those that apply, and a quick run that would leave nothing out is the full one."""
        has_repeats = self.repeats != 1 and (problem.splits.repeats > 1 or self.compare_random)
        if self.quick and not (has_repeats or self.averaged):
            return replace(self, quick=False).suited_to(problem)
        timeless = tuple(name for name in self.models if name not in IN_TIME)
        if problem.times is not None or timeless == self.models:
            return self
        if self.models != MODELS:
            raise InputError(
                f"{' and '.join(IN_TIME)} repeat earlier rows, so they need a time column (--time)."
            )
        return replace(self, models=timeless)

    def to_json(self) -> Json:
        return choices_json(self)


def as_models(given: str | Sequence[str], known: Sequence[str], refusal: str) -> tuple[str, ...]:
    names = given if isinstance(given, Iterable) and not isinstance(given, str) else str(given).split(",")
    models = tuple(dict.fromkeys(str(name).strip().lower() for name in names))
    for name in models or ("",):
        if name not in known:
            raise InputError(f'{refusal} "{name}". Choose among {", ".join(known)}.')
    return models


def as_count(value: object, option: str) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < 1:
        raise InputError(f"{flag(option)} must be a whole number from 1, not {value!r}.")
    return int(value)


def as_level(value: object) -> float:
    """A share, or a percentage."""
    if not isinstance(value, Real) or not 0 < float(value) < 100 or value == 1:
        raise InputError(f"--interval is the share of values to cover, such as 0.8 or 80, not {value!r}.")
    return float(value) / 100 if float(value) > 1 else float(value)


def network_kind(problem: Problem) -> Kind:
    return "regressor" if problem.target.task == "regression" else "classifier"


def baselines_for(problem: Problem) -> list[str]:
    return [name for name in BASELINES if name not in IN_TIME or problem.times is not None]
