"""Metric values, and the honest answer where there is none."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

import numpy as np

from foldwise.aliases import Floats
from foldwise.metrics.report import Details, Series

Columns = TypeVar("Columns")

# The fixed work of scoring, however few the rows, as the number of rows that would take as long.
CALL_COST = 5_000


class UndefinedError(ArithmeticError):
    """Raised by a formula, with the reason as its message. Callers see None and that reason instead."""


@dataclass(frozen=True)
class Scores:
    """Every metric that applies to one set of predictions."""

    values: dict[str, float | None] = field(default_factory=dict)
    undefined: dict[str, str] = field(default_factory=dict)
    """Why each value that is None has no answer."""
    notes: dict[str, str] = field(default_factory=dict)
    """What a value leaves out or alters, where it does."""
    trials: dict[str, float] = field(default_factory=dict)
    """For each value that is a plain share of rows, the number of rows that it is a share of."""

    def add(self, name: str, formula: Callable[..., float], *arguments: Any) -> None:
        try:
            self.values[name] = evaluate(formula, *arguments)
        except UndefinedError as reason:
            self.add_undefined(name, str(reason))

    def add_undefined(self, name: str, reason: str) -> None:
        self.values[name] = None
        self.undefined[name] = reason

    def note(self, name: str, note: str | None) -> None:
        if note and self.values[name] is not None:
            self.notes[name] = note


class Predictions(Protocol):
    """Checked predictions, which sort and count once and can then be scored under any weights."""

    @property
    def rows(self) -> int: ...

    @property
    def cost(self) -> int:
        """Roughly how many numbers one call of `scores` passes over."""

    def scores(self, weights: Floats) -> Scores: ...

    def details(self, weights: Floats) -> Details:
        """What a report shows beside the scores, such as the confusion matrix and the curves."""


def ratios(numerators: Floats, denominators: Floats) -> Floats:
    """Divide, with NaN standing for undefined until `json_numbers` or an average deals with it."""
    quotients = np.full(denominators.shape, np.nan)
    np.divide(numerators, denominators, out=quotients, where=denominators > 0)
    return quotients


def json_numbers(values: Floats) -> Series:
    return [value if math.isfinite(value) else None for value in values.tolist()]


def json_count(count: float) -> float:
    """Turn a sum of weights into an integer if it is whole."""
    return int(count) if float(count).is_integer() else float(count)


def json_columns(kind: type[Columns], columns: dict[str, Floats]) -> Columns:
    """Turn the columns into lists. `kind` is the type that names them."""
    return kind(**{name: json_numbers(values) for name, values in columns.items()})


def evaluate(formula: Callable[..., float], *arguments: Any, **options: Any) -> float:
    """Run a formula. An overflow makes it undefined."""
    with np.errstate(all="ignore"):
        value = float(formula(*arguments, **options))
    if not math.isfinite(value):
        raise UndefinedError("the values are too large or too small for 64-bit arithmetic")
    return value + 0.0  # Turns −0 into 0.
