"""Metrics of one class against the rest, and their micro, macro and weighted averages.

One rule covers classes that have no value, such as the recall of a class with no row in a test fold:
macro and weighted averages leave them out, and say so.
"""

import contextlib
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, cast, get_args

import numpy as np

from foldwise.aliases import Floats, Mask
from foldwise.errors import InputError
from foldwise.metrics.confusion import Counts
from foldwise.metrics.inputs import listed
from foldwise.metrics.report import ClassScores
from foldwise.metrics.scores import Scores, UndefinedError, json_count, json_numbers, ratios
from foldwise.metrics.thresholds import Ranked, Sweep, area_under_roc, average_precision
from foldwise.numerics import mean, total

Average = Literal["micro", "macro", "weighted"]
AVERAGES: tuple[Average, ...] = get_args(Average)


@dataclass(frozen=True, eq=False)
class Rate:
    """A ratio of the four counts."""

    fraction: Callable[[Counts], tuple[Floats, Floats]]
    undefined_when: str


@dataclass(frozen=True, eq=False)
class Area:
    """An area under a curve of thresholds."""

    under: Callable[[Sweep], float]
    undefined_when: str


Measure = Rate | Area


def f_rate(beta: float) -> Rate:
    if not 0.001 <= beta <= 1_000:
        raise InputError(f"`beta` must be from 0.001 to 1,000, not {beta!r}. Above 1 favours recall.")
    square = beta * beta
    return Rate(
        lambda counts: ((1 + square) * counts.tp, (1 + square) * counts.tp + square * counts.fn + counts.fp),
        "the class is neither present nor predicted",
    )


def f_name(beta: float) -> str:
    return f"f{beta:g}".replace(".", "_")


PRECISION = Rate(lambda counts: (counts.tp, counts.predicted), "the class is never predicted")
RECALL = Rate(lambda counts: (counts.tp, counts.support), "the class has no rows")
SPECIFICITY = Rate(lambda counts: (counts.tn, counts.tn + counts.fp), "every row is of the class")
ROC_AUC = Area(area_under_roc, "the class has no rows, or has them all")
PR_AUC = Area(average_precision, "the class has no rows")

SHARES = {"precision": PRECISION, "recall": RECALL, "specificity": SPECIFICITY}
RATES = SHARES | {f_name(beta): f_rate(beta) for beta in (1, 0.5, 2)}
AREAS = {"roc_auc": ROC_AUC, "pr_auc": PR_AUC}


class OneVersusRest(ABC):
    """What exclusive classes and independent labels share: each is a yes-or-no question about a row."""

    def __init__(self, classes: Sequence[str], probabilities: Floats | None, betas: Sequence[float]) -> None:
        self.classes = list(classes)
        self.probabilities = probabilities
        self.positive: int | None = None
        self.measures: dict[str, Measure] = {**RATES, **{f_name(beta): f_rate(beta) for beta in betas}}
        if probabilities is not None:
            self.measures |= AREAS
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
            if measure is ROC_AUC:
                raise UndefinedError("only one class is present")
            raise UndefinedError(
                f"no class can be averaged: for each, {measure.undefined_when} or has no weight"
            )
        return mean(np.where(shares > 0, values, 0.0), shares)

    def sweep(self, position: int | None) -> Sweep:
        """Of one class, or with None of all classes together."""
        if position not in self._sweeps:
            self._sweeps[position] = (
                self.predictions.ranked_together.sweep(np.tile(self.weights, len(self.predictions.classes)))
                if position is None
                else self.predictions.ranked(position).sweep(self.weights)
            )
        return self._sweeps[position]

    def add_average(self, scores: Scores, name: str, measure: Measure, average: Average) -> None:
        scores.add(name, self.averaged, measure, average)
        if average != "micro" and (missing := np.isnan(self.of_classes(measure))).any():
            names = [self.predictions.classes[position] for position in np.flatnonzero(missing)]
            scores.note(name, f"leaves out {listed(names)}: {measure.undefined_when}")

    def add_averages(self, scores: Scores, measures: dict[str, Measure]) -> None:
        for name, measure in measures.items():
            for average in AVERAGES:
                self.add_average(scores, f"{name}_{average}", measure, average)

    def to_json(self) -> dict[str, ClassScores]:
        measures = self.predictions.measures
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
