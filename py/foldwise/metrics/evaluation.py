"""One model's scores over all the splits of an evaluation, with the interval that the protocol calls for."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from foldwise.aliases import Floats, Ints
from foldwise.errors import InputError
from foldwise.metrics.class_panel import ClassPredictions
from foldwise.metrics.inputs import Positions
from foldwise.metrics.intervals import LEVEL, corrected_estimate
from foldwise.metrics.number_panel import NumberPredictions
from foldwise.metrics.registry import describe
from foldwise.metrics.report import IntervalSettings, MetricSummary, ModelScores
from foldwise.metrics.resampling import (
    SEED,
    Uncertainty,
    Units,
    Values,
    percentile_intervals,
    resample_count,
    wilson_intervals,
)
from foldwise.metrics.scores import Scores
from foldwise.numerics import mean, sample_variance
from foldwise.steps import Steps, finished

# Scoring a split of any size takes about as long as passing over this many more rows.
_COST_OF_A_SPLIT = 8_000
_FEW_UNITS = 12

Replicates = tuple[list[Values], IntervalSettings]
"""And how they were drawn."""


@dataclass(frozen=True, eq=False)
class ScoredSplit:
    """A model's predictions for one split. `rows` are the tested rows' positions in the table.

    Give every split the same positive class: left to the default, it could differ between them.
    """

    rows: Ints
    predictions: ClassPredictions | NumberPredictions
    training_size: int
    repeat: int = 0

    def __post_init__(self) -> None:
        if len(self.rows) != self.predictions.rows:
            raise InputError(
                f"The split tests {len(self.rows)} rows but has {self.predictions.rows} predictions."
            )

    @cached_property
    def scores(self) -> Scores:
        return self.predictions.scores(np.ones(len(self.rows)))


@dataclass(frozen=True, eq=False)
class IntervalDesign:
    """How the splits were made. `groups` and `time` have a value for every row of the table."""

    kind: Literal["folds", "holdout", "windows"]
    groups: NDArray[Any] | None = None
    time: NDArray[Any] | None = None
    level: float = LEVEL
    resamples: int | None = None
    seed: int = SEED

    def overlaps(self, splits: Sequence[ScoredSplit]) -> bool:
        """Whether intervals come from the spread over splits. A single split has none."""
        return self.kind == "folds" and len(splits) > 1

    def units_of(self, rows: Ints) -> Units:
        """What a bootstrap draws of these table rows."""
        if self.kind == "windows":
            return Units.choose(len(rows), time=rows if self.time is None else self.time[rows])
        return Units.choose(len(rows), groups=None if self.groups is None else self.groups[rows])


class SplitResamples:
    """A model's mean over splits in each bootstrap resample. All models get the same draws.

    Table rows are drawn, not predictions, so a row that several splits test still counts as one row.
    Drawing can take seconds, so a caller may make a chore of `draw`, and put its result in `drawn`.
    """

    def __init__(self, splits: Sequence[ScoredSplit], design: IntervalDesign) -> None:
        self._splits, self._design = splits, design
        self.drawn: Replicates | None = None

    def finish(self) -> Replicates:
        self.drawn = self.drawn or finished(self.draw())
        return self.drawn

    def draw(self) -> Steps[Replicates]:
        splits, design = self._splits, self._design
        tested = np.unique(np.concatenate([split.rows for split in splits]))
        units, replicates = design.units_of(tested), list[Values]()
        places = [np.searchsorted(tested, split.rows) for split in splits]
        scorers = [_scorer(split, units.of_row[place]) for split, place in zip(splits, places, strict=True)]
        cost = sum(split.predictions.cost + _COST_OF_A_SPLIT for split in splits)
        count = resample_count(cost, design.resamples)
        for times in units.resamples(count, design.seed):
            drawn = {at: weights for at, place in enumerate(places) if (weights := times[place]).any()}
            values = [scorers[at](weights) for at, weights in drawn.items()]
            # A split counts by how much of it was drawn, so differences between windows widen the interval.
            replicates.append(_weighted_means(values, [mean(weights) for weights in drawn.values()]))
            yield len(replicates) / count
        return replicates, units.settings(len(replicates), design.level, design.seed)


def _scorer(split: ScoredSplit, units: Positions) -> Callable[[Floats], Values]:
    """A window of a few periods is often drawn in the same way again, and is then not scored again."""
    firsts = np.unique(units, return_index=True)[1]
    if len(firsts) > _FEW_UNITS:
        return lambda weights: split.predictions.scores(weights).values
    known: dict[bytes, Values] = {}

    def score(weights: Floats) -> Values:
        if (draw := weights[firsts].tobytes()) not in known:
            known[draw] = split.predictions.scores(weights).values
        return known[draw]

    return score


def summarize_splits(splits: Sequence[ScoredSplit]) -> dict[str, MetricSummary]:
    """Give each metric's mean, standard deviation and value per split, cheaply enough for every split.

    A split where a metric is undefined is left out of its mean, and counted.
    """
    names = dict.fromkeys(name for split in splits for name in split.scores.values)
    return {name: _summarize(name, [split.scores for split in splits]) for name in names}


def report_model(
    splits: Sequence[ScoredSplit], design: IntervalDesign, resamples: SplitResamples | None = None
) -> ModelScores:
    """Summarise with intervals, and add the confusion matrix, classes and curves, counting each row once."""
    if not splits:
        raise InputError("There is no finished split to report on.")
    metrics = summarize_splits(splits)
    if design.overlaps(splits):
        uncertainty = _across_folds(splits, metrics, design)
    else:
        uncertainty = _by_bootstrap(splits, metrics, design, resamples or SplitResamples(splits, design))
    for name, summary in metrics.items():
        interval = uncertainty.intervals.get(name)
        summary["interval"] = list(interval) if interval else None
        summary["interval_method"] = uncertainty.methods.get(name)
    once = _each_row_once(splits)
    return {
        "metrics": metrics,
        "uncertainty": uncertainty.settings,
        "tested_rows": once.rows,
        **once.details(np.ones(once.rows)),
    }


def size_ratio(splits: Sequence[ScoredSplit]) -> float:
    """Test rows for each training row."""
    return sum(len(split.rows) for split in splits) / sum(split.training_size for split in splits)


def corrected_settings(splits: Sequence[ScoredSplit], design: IntervalDesign) -> IntervalSettings:
    ratio = size_ratio(splits)
    return {
        "level": design.level,
        "method": "corrected_resampled_t",
        "splits": len(splits),
        "test_to_train": ratio,
    }


def _weighted_means(values: Sequence[Values], shares: Sequence[float]) -> Values:
    means: dict[str, float | None] = {}
    for name in values[0]:
        parts = [
            (v, share) for of, share in zip(values, shares, strict=True) if (v := of.get(name)) is not None
        ]
        weight = math.fsum(share for _, share in parts)
        means[name] = math.fsum(value * share for value, share in parts) / weight if parts else None
    return means


def _summarize(name: str, scores: Sequence[Scores]) -> MetricSummary:
    per_split = [each.values.get(name) for each in scores]
    values = [value for value in per_split if value is not None]
    with np.errstate(over="ignore"):
        spread = math.sqrt(sample_variance(values)) if len(values) > 1 else math.nan
    return {
        "mean": mean(values) if values else None,
        "std": spread if math.isfinite(spread) else None,
        "splits": per_split,
        "undefined": len(per_split) - len(values),
        "reason": _commonest([each.undefined[name] for each in scores if name in each.undefined]),
        "note": _commonest([each.notes[name] for each in scores if name in each.notes]),
        "noted": sum(name in each.notes for each in scores),
    }


def _commonest(texts: Sequence[str]) -> str | None:
    return Counter(texts).most_common(1)[0][0] if texts else None


def _across_folds(
    splits: Sequence[ScoredSplit], metrics: dict[str, MetricSummary], design: IntervalDesign
) -> Uncertainty:
    settings = corrected_settings(splits, design)
    intervals = {}
    for name, summary in metrics.items():
        values = [value for value in summary["splits"] if value is not None]
        if summary["std"] is not None and (
            estimate := corrected_estimate(values, settings["test_to_train"], level=design.level)
        ):
            intervals[name] = describe(name).clip(estimate.interval)
    return Uncertainty(intervals, dict.fromkeys(intervals, str(settings["method"])), settings)


def _by_bootstrap(
    splits: Sequence[ScoredSplit],
    metrics: dict[str, MetricSummary],
    design: IntervalDesign,
    resamples: SplitResamples,
) -> Uncertainty:
    replicates, settings = resamples.finish()
    means = {name: summary["mean"] for name, summary in metrics.items()}
    found = percentile_intervals(means, replicates, design.level)
    independent = len(splits) == 1 and settings["unit"] == "rows"
    exact = wilson_intervals(splits[0].scores, design.level) if independent else {}
    methods = dict.fromkeys(found, str(settings["method"])) | dict.fromkeys(exact, "wilson")
    return Uncertainty(found | exact, methods, settings)


def _each_row_once(splits: Sequence[ScoredSplit]) -> ClassPredictions | NumberPredictions:
    """Take each row's prediction from the earliest repeat that tests it.

    Averaging a row's repeats would score an ensemble that no user gets, and flatter the model.
    """
    ordered = sorted(splits, key=lambda split: split.repeat)
    first_seen = np.unique(np.concatenate([split.rows for split in ordered]), return_index=True)[1]

    def joined(name: str) -> NDArray[Any]:
        return np.concatenate([getattr(split.predictions, name) for split in ordered])[first_seen]

    like = ordered[0].predictions
    if isinstance(like, NumberPredictions):
        return NumberPredictions(joined("actual"), joined("predicted"))
    probabilities = None if like.probabilities is None else joined("probabilities")
    return ClassPredictions(
        joined("actual"), probabilities, like.classes, like.positive, predicted=joined("predicted")
    )
