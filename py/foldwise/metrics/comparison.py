"""Whether one model really beats another on the same splits."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from foldwise.errors import InputError
from foldwise.metrics.evaluation import IntervalDesign, ScoredSplit, SplitResamples, corrected_settings
from foldwise.metrics.intervals import Estimate, corrected_estimate
from foldwise.metrics.registry import describe
from foldwise.metrics.report import MetricDifference, ModelComparison
from foldwise.metrics.resampling import Values, defined_replicates, percentile_intervals
from foldwise.numerics import mean


def compare_models(
    first: Sequence[ScoredSplit],
    second: Sequence[ScoredSplit],
    design: IntervalDesign,
    resamples: Sequence[SplitResamples] = (),
) -> ModelComparison:
    """Take `second` from `first` for each metric, paired split by split, with an interval and a p-value.

    `better` is "first" or "second" only where the interval excludes 0. The p-values are each metric's own,
    with no allowance for looking at many. `resamples` reuses the two models' own, if they are drawn already.
    """
    pairs = list(zip(first, second, strict=False))
    same_rows = all(np.array_equal(one.rows, other.rows) for one, other in pairs)
    if not pairs or len(first) != len(second) or not same_rows:
        raise InputError("Two models can be compared only on the same splits, in the same order.")
    per_split = [_differences(one.scores.values, other.scores.values) for one, other in pairs]
    differences = {
        name: [value for split in per_split if (value := split.get(name)) is not None]
        for name in per_split[0]
    }
    if design.overlaps(first):
        settings = corrected_settings(first, design)
        estimates = {
            name: corrected_estimate(values, settings["test_to_train"], level=design.level)
            for name, values in differences.items()
        }
    else:
        resamples = resamples or [SplitResamples(splits, design) for splits in (first, second)]
        (ones, settings), (others, _) = (each.finish() for each in resamples)
        replicates = list(map(_differences, ones, others))
        estimates = {
            name: _from_replicates(name, values, replicates, design.level)
            for name, values in differences.items()
        }
    return {
        "metrics": {name: _verdict(name, values, estimates[name]) for name, values in differences.items()},
        "uncertainty": settings,
    }


def _differences(first: Values, second: Values) -> Values:
    return {
        name: None if value is None or (other := second[name]) is None else value - other
        for name, value in first.items()
        if name in second
    }


def _from_replicates(
    name: str, differences: Sequence[float], replicates: Sequence[Values], level: float
) -> Estimate | None:
    values = defined_replicates(name, replicates)
    if not (differences and values):
        return None
    centre = mean(differences)
    beyond_zero = min(sum(value <= 0 for value in values), sum(value >= 0 for value in values))
    p_value = min(1.0, 2 * (beyond_zero + 1) / (len(values) + 1))
    return Estimate(centre, percentile_intervals({name: centre}, replicates, level)[name], p_value)


def _verdict(name: str, differences: Sequence[float], estimate: Estimate | None) -> MetricDifference:
    better: Literal["first", "second"] | None = None
    direction = describe(name).direction
    if estimate and direction != "target" and not estimate.interval[0] <= 0 <= estimate.interval[1]:
        better = "first" if (estimate.interval[0] > 0) == (direction == "higher") else "second"
    return {
        "difference": mean(differences) if differences else None,
        "interval": list(estimate.interval) if estimate else None,
        "p_value": estimate.p_value if estimate else None,
        "better": better,
        "splits": len(differences),
    }
