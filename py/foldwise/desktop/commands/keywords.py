"""The keywords that the functions of the Python API pass on, as editors and type checkers see them."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import TypedDict, get_args

from foldwise.errors import InputError

Columns = str | Sequence[str]


class QuestionChoices(TypedDict, total=False):
    """What to predict and how to split. `foldwise evaluate --help` explains each."""

    task: str | None
    positive: str | float | None
    group: Columns | None
    time: str | None
    exclude: Columns | None
    keep: Columns | None
    auto_exclude: bool
    folds: int | None
    stratify: bool
    holdout: bool
    shares: str | None
    horizon: str | float | None
    gap: str | float | None
    calendar: bool
    forecast: bool
    limit_wild: bool
    regime: str | None


class ScoreChoices(TypedDict, total=False):
    """`foldwise score --help` explains each."""

    beta: float | Sequence[float] | None
    label_separator: str | None
    low: str | None
    high: str | None
    feature_count: int | None
    series: Columns | None
    season: int | None
    query: Columns | None
    k: int | None
    ranks: bool
    feature: Columns | None
    id: Columns | None
    group: Columns | None
    time: str | None
    sample_weight: str | None
    skip_blank: bool
    level: float | None
    resamples: int | None
    seed: int | None


class AuditChoices(ScoreChoices, total=False):
    """`foldwise audit --help` explains each."""

    actual: str | None
    predicted: str | None
    probability: Mapping[str, str] | Sequence[str] | None
    positive: str | float | None
    task: str | None
    kind: str | None
    case: str | None
    passed: str | None
    trials: str | None
    model: str | None
    input: Columns | None
    tolerance: str | float | None
    min_cases: int | None
    queue_size: int | None


def keywords_of(function: Callable[..., object]) -> list[str]:
    """Its own, and those of its `**choices: Unpack[...]`."""
    *own, more = inspect.signature(function).parameters.values()
    (choices,) = get_args(more.annotation)
    return [*(each.name for each in own if each.kind is each.KEYWORD_ONLY), *choices.__annotations__]


def require_known(given: Iterable[str], function: Callable[..., object]) -> None:
    """The core would refuse them too, but it knows only the keywords that are passed on to it."""
    known = keywords_of(function)
    for name in given:
        if name not in known:
            near = get_close_matches(name, known, n=1)
            hint = f'Did you mean "{near[0]}"?' if near else f"The options are {', '.join(known)}."
            raise InputError(f'There is no option "{name}". {hint}')
