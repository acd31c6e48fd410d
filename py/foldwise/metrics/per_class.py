"""Metrics of one class against the rest, and their micro, macro and weighted averages.

One rule covers classes that have no value, such as the recall of a class with no row in a test fold:
macro and weighted averages leave them out, and say so.
"""

import contextlib
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Literal, NamedTuple, cast, get_args

import numpy as np

from foldwise.aliases import Floats, Mask
from foldwise.metrics.confusion import Counts
from foldwise.metrics.inputs import listed, require_beta
from foldwise.metrics.report import ClassScores
from foldwise.metrics.scores import Scores, UndefinedError, json_count, json_numbers, ratios
from foldwise.metrics.thresholds import Ranked, Sweep
from foldwise.numerics import mean, total

Average = Literal["micro", "macro", "weighted"]
AVERAGES: tuple[Average, ...] = get_args(Average)
Which = int | Average
"""The position of one class, or an average over all."""


class Rate(NamedTuple):
    """A ratio of the four counts."""

    fraction: Callable[[Counts], tuple[Floats, Floats]]
    undefined_when: str


class Area(NamedTuple):
    """An area under a curve of thresholds."""

    under: Callable[[Sweep], float]
    undefined_when: str
    no_average_when: str | None = None
    """A plainer reason for an average without any class to count."""


Measure = Rate | Area


class OneVersusRest(ABC):
    """What exclusive classes and independent labels share: each is a yes-or-no question about a row."""

    def __init__(self, classes: Sequence[str], probabilities: Floats | None, betas: Sequence[float]) -> None:
        self.classes = list(classes)
        self.probabilities = probabilities
        self.positive: int | None = None
        self.betas = tuple(betas)
        for beta in self.betas:
            require_beta(beta)
        self._ranked: dict[int, Ranked] = {}

    @abstractmethod
    def members(self, position: int) -> Mask: ...

    @abstractmethod
    def counts(self, weights: Floats) -> Counts: ...

    def column(self, position: int) -> Floats:
        if self.probabilities is None:
            raise UndefinedError("no probabilities were given")
        return self.probabilities[:, position]

    def ranked(self, position: int) -> Ranked:
        if position not in self._ranked:
            self._ranked[position] = Ranked(self.members(position), self.column(position))
        return self._ranked[position]

    @cached_property
    def ranked_together(self) -> Ranked:
        positions = range(len(self.classes))
        members = np.concatenate([self.members(position) for position in positions])
        return Ranked(members, np.concatenate([self.column(position) for position in positions]))


class PerClass:
    """The measures of some predictions under one weighting of their rows."""

    def __init__(self, predictions: OneVersusRest, weights: Floats) -> None:
        self.predictions = predictions
        self.weights = weights
        self.counts = predictions.counts(weights)
        self._values: dict[Measure, Floats] = {}
        self._sweeps: dict[int | None, Sweep] = {}

    def value(self, measure: Measure, which: Which) -> float:
        return self.averaged(measure, which) if isinstance(which, str) else self.of_class(measure, which)

    def of_class(self, measure: Measure, position: int) -> float:
        if isinstance(measure, Area):
            return measure.under(self.sweep(position))
        value = float(self.of_classes(measure)[position])
        if math.isnan(value):
            raise UndefinedError(self._reason(measure, position))
        return value

    def of_classes(self, measure: Measure) -> Floats:
        """A value for each class, and NaN where it has none."""
        if measure not in self._values:
            self._values[measure] = (
                ratios(*measure.fraction(self.counts)) if isinstance(measure, Rate) else self._areas(measure)
            )
        return self._values[measure]

    def averaged(self, measure: Measure, average: Average) -> float:
        if average == "micro":
            return self._micro(measure)
        values = self.of_classes(measure)
        shares = np.where(np.isnan(values), 0.0, self.counts.support if average == "weighted" else 1.0)
        if not shares.any():
            if isinstance(measure, Area) and measure.no_average_when:
                raise UndefinedError(measure.no_average_when)
            raise UndefinedError(
                f"no class can be averaged: for each, {measure.undefined_when} or has no weight"
            )
        return mean(np.where(shares > 0, values, 0.0), shares)

    def sweep(self, position: int | None) -> Sweep:
        """Lower the threshold on one class, or with None on all classes together."""
        if position not in self._sweeps:
            self._sweeps[position] = (
                self.predictions.ranked_together.sweep(np.tile(self.weights, len(self.predictions.classes)))
                if position is None
                else self.predictions.ranked(position).sweep(self.weights)
            )
        return self._sweeps[position]

    def add_average(self, scores: Scores, name: str, measure: Measure, average: Average) -> None:
        scores.add(name, self.averaged, measure, average)
        scores.note(name, None if average == "micro" else self.left_out(measure))

    def left_out(self, measure: Measure) -> str | None:
        """Name the classes that macro and weighted averages leave out."""
        names = [self.predictions.classes[at] for at in np.flatnonzero(np.isnan(self.of_classes(measure)))]
        return f"leaves out {listed(names)}: {measure.undefined_when}" if names else None

    def add_averages(self, scores: Scores, measures: dict[str, Measure]) -> None:
        for name, measure in measures.items():
            for average in AVERAGES:
                self.add_average(scores, f"{name}_{average}", measure, average)

    def table(self, measures: dict[str, Measure]) -> dict[str, ClassScores]:
        counts = {name: getattr(self.counts, name) for name in ("support", "tp", "fp", "fn", "tn")}
        values = {name: json_numbers(self.of_classes(measure)) for name, measure in measures.items()}
        table = {
            label: {
                **{name: json_count(column[position]) for name, column in counts.items()},
                **{name: column[position] for name, column in values.items()},
                "undefined": {
                    name: measure.undefined_when
                    for name, measure in measures.items()
                    if values[name][position] is None
                },
            }
            for position, label in enumerate(self.predictions.classes)
        }
        return cast(dict[str, ClassScores], table)

    def _areas(self, area: Area) -> Floats:
        values = np.full(len(self.predictions.classes), np.nan)
        for position in range(len(values)):
            with contextlib.suppress(UndefinedError):
                values[position] = area.under(self.sweep(position))
        return values

    def _micro(self, measure: Measure) -> float:
        if isinstance(measure, Area):
            return measure.under(self.sweep(None))
        numerator, denominator = map(total, measure.fraction(self.counts))
        if not denominator:
            raise UndefinedError(f"for every class, {measure.undefined_when}")
        return numerator / denominator

    def _reason(self, measure: Measure, position: int) -> str:
        return measure.undefined_when.replace(
            "the class", f"the class {self.predictions.classes[position]!r}"
        )
