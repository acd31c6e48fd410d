"""Who takes part."""

from collections.abc import Iterable, Sequence
from typing import Literal, TypedDict

from foldwise.errors import InputError
from foldwise.learners.lineup import IN_TIME, LEARNED, MODELS
from foldwise.options import require_among
from foldwise.wording import mention

DEFAULT_MODELS = tuple(name for name in MODELS if name not in IN_TIME)


class Entrant(TypedDict):
    name: str
    kind: Literal["model", "blend", "estimator", "predictions"]
    parts: list[str]
    """Of a blend."""
    about: str | None
    """What an estimator is, or which file the predictions are from."""


def own_entrants(models: str | Sequence[str] | None) -> list[Entrant]:
    """Foldwise's models by name. Names joined by "+" are a blend of those."""
    given = DEFAULT_MODELS if models is None else models
    names = given if isinstance(given, Iterable) and not isinstance(given, str) else str(given).split(",")
    entrants = (_own_entrant(str(name)) for name in names if str(name).strip())
    return list({each["name"]: each for each in entrants}.values())


def check_names(own: Sequence[Entrant], others: Sequence[object]) -> None:
    """`others` are the names given to estimators and to predictions."""
    taken = {*MODELS, *(entrant["name"] for entrant in own)}
    for name in others:
        if not isinstance(name, str) or not name.strip():
            raise InputError(f"An entrant's name must be text, not {name!r}.")
        if name in taken:
            raise InputError(f'The name "{name}" is taken by a model or another entrant. Choose another.')
        taken.add(name)
    if not own and not others:
        raise InputError(f"There is no entrant. Choose {mention('models')} among {', '.join(MODELS)}.")


def _own_entrant(name: str) -> Entrant:
    parts = tuple(dict.fromkeys(part.strip().lower() for part in name.split("+")))
    require_among(LEARNED if "+" in name else MODELS, parts, "models")
    if "+" in name:
        return Entrant(name="+".join(parts), kind="blend", parts=list(parts), about=None)
    (name,) = parts
    if name == "blend":
        return Entrant(name=name, kind="blend", parts=list(LEARNED), about=None)
    return Entrant(name=name, kind="model", parts=[], about=None)
