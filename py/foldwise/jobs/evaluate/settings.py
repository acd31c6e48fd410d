"""Which models an evaluation runs, and how thoroughly."""

from dataclasses import asdict, dataclass
from numbers import Integral

from foldwise.aliases import Json
from foldwise.errors import InputError
from foldwise.jobs.question import Problem
from foldwise.learners.tabicl import DEFAULT_MEMBERS
from foldwise.network.config import Kind

MODELS = ("tabicl", "constant")


@dataclass(frozen=True)
class Settings:
    """Each has the name of its command-line option."""

    models: tuple[str, ...] = MODELS
    ensemble: int = DEFAULT_MEMBERS
    repeats: int | None = None
    context_rows: int | None = None
    compare_random: bool = False

    def __post_init__(self) -> None:
        names = self.models.split(",") if isinstance(self.models, str) else self.models
        models = tuple(dict.fromkeys(name.strip().lower() for name in names))
        object.__setattr__(self, "models", models)
        for name in models or ("",):
            if name not in MODELS:
                raise InputError(f'There is no model "{name}". Choose among {", ".join(MODELS)}.')
        for option in ("ensemble", "repeats", "context_rows"):
            if (value := getattr(self, option)) is not None or option == "ensemble":
                object.__setattr__(self, option, as_count(value, option))

    @classmethod
    def from_json(cls, choices: Json) -> "Settings":
        """None stands for the default."""
        return cls(**{name: value for name, value in choices.items() if value is not None})

    @property
    def needs_network(self) -> bool:
        return "tabicl" in self.models

    def to_json(self) -> Json:
        return {**asdict(self), "models": list(self.models)}


def as_count(value: object, option: str) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < 1:
        raise InputError(f"--{option.replace('_', '-')} must be a whole number from 1, not {value!r}.")
    return int(value)


def network_kind(problem: Problem) -> Kind:
    return "regressor" if problem.target.task == "regression" else "classifier"
