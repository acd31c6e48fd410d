"""What the charts need beyond the scores. It is binned, so its size does not grow with the table."""

import math
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

import numpy as np

from foldwise.aliases import Floats, Ints, Mask
from foldwise.jobs.evaluate.evaluation import Evaluation
from foldwise.jobs.evaluate.fields import (
    Charts,
    ErrorBands,
    ErrorChart,
    ModelCharts,
    OverTime,
    PicturedSplit,
    Scatter,
    SplitsChart,
)
from foldwise.jobs.problem import Problem
from foldwise.metrics.curves import threshold_points
from foldwise.metrics.report import ThresholdCurve
from foldwise.metrics.scores import json_columns, json_numbers
from foldwise.metrics.thresholds import Ranked
from foldwise.numerics import mean
from foldwise.splits import Split
from foldwise.splits.model import PartName

FORMAT = 1
MOST_BINS = 40
ERROR_BANDS = 12
TIME_POINTS = 80
# No point of a line stands for fewer rows, so that none gives a row's value away.
FEWEST_ROWS_IN_POINT = 5
PICTURED_SPLITS = 12
PICTURED_ROWS = 72
# A class this rare has most of its probabilities below 0.01, and needs finer thresholds there.
RARE = 0.05
_TAIL = 0.005


def chart_data(evaluation: Evaluation) -> Charts | None:
    """None before the first split has finished."""
    trial = evaluation.trials[0]
    if not trial.finished:
        return None
    splits = [outcome.split for outcome in next(iter(trial.outcomes.values()))]
    firsts = _first_tests(splits, trial.problem.table.rows)
    rows = np.concatenate([splits[at].test[new] for at, new in firsts.items()])
    models = {}
    for name, outcomes in trial.outcomes.items():
        predicted = np.concatenate([outcomes[at].prediction.values[new] for at, new in firsts.items()])
        models[name] = _model_charts(trial.problem, rows, predicted)
    return {"format": FORMAT, "splits": _split_picture(trial.problem, splits), "models": models}


def _first_tests(splits: Sequence[Split], table_rows: int) -> dict[int, Mask]:
    """Which test rows of each split no earlier one tested. The confusion matrix counts the same ones."""
    seen, firsts = np.zeros(table_rows, dtype=bool), {}
    for at, split in enumerate(splits):
        if (new := ~seen[split.test]).any():
            firsts[at], seen[split.test] = new, True
    return firsts


def _model_charts(problem: Problem, rows: Ints, predicted: Floats) -> ModelCharts:
    target = problem.target
    actual = target.values[rows]
    if target.positive is not None:
        return {"thresholds": _thresholds(actual == target.positive, predicted[:, target.positive])}
    if target.classes:
        return {}
    actual = actual.astype(np.float64)
    errors = predicted - actual
    charts: ModelCharts = {
        "scatter": _scatter(actual, predicted),
        "errors": _histogram(errors),
        "error_bands": _error_bands(predicted, errors),
    }
    if problem.times is not None:
        charts["over_time"] = _over_time(problem.times[rows], actual, predicted)
    return charts


def _thresholds(members: Mask, probabilities: Floats) -> ThresholdCurve:
    share = np.count_nonzero(members) / len(members)
    thousandths = [
        *(range(1, 10) if share < RARE else ()),
        *range(10, 1000, 10),
        *(range(991, 1000) if share > 1 - RARE else ()),
    ]
    sweep = Ranked(members, probabilities).sweep(np.ones(len(members)))
    return json_columns(ThresholdCurve, threshold_points(sweep, np.array(thousandths) / 1000))


def _scatter(actual: Floats, predicted: Floats) -> Scatter:
    edges = _round_edges(np.concatenate([actual, predicted]))
    bins = len(edges) - 1
    inside = (np.minimum(actual, predicted) >= edges[0]) & (np.maximum(actual, predicted) <= edges[-1])
    counts = np.bincount(_bin_of(actual[inside], edges) * bins + _bin_of(predicted[inside], edges))
    cells = np.flatnonzero(counts)
    return {
        "edges": edges.tolist(),
        "actual": (cells // bins).tolist(),
        "predicted": (cells % bins).tolist(),
        "rows": counts[cells].tolist(),
        "outside": int(np.count_nonzero(~inside)),
    }


def _histogram(errors: Floats) -> ErrorChart:
    edges = _round_edges(errors)
    inside = errors[(errors >= edges[0]) & (errors <= edges[-1])]
    half, most = np.quantile(np.abs(errors), [0.5, 0.9], method="inverted_cdf").tolist()
    return {
        "low": edges[:-1].tolist(),
        "high": edges[1:].tolist(),
        "rows": np.bincount(_bin_of(inside, edges), minlength=len(edges) - 1).tolist(),
        "outside": len(errors) - len(inside),
        "half_within": half,
        "nine_tenths_within": most,
    }


def _error_bands(predicted: Floats, errors: Floats) -> ErrorBands:
    runs = _runs(predicted, ERROR_BANDS)
    low, median, high = np.reshape([np.quantile(errors[run], [0.1, 0.5, 0.9]) for run in runs], (-1, 3)).T
    return {
        "rows": [len(run) for run in runs],
        "predicted": _means(runs, predicted),
        "low": json_numbers(low),
        "median": json_numbers(median),
        "high": json_numbers(high),
    }


def _over_time(times: Floats, actual: Floats, predicted: Floats) -> OverTime:
    runs = _runs(times, TIME_POINTS)
    return {
        "rows": [len(run) for run in runs],
        "time": _means(runs, times),
        "actual": _means(runs, actual),
        "predicted": _means(runs, predicted),
    }


def _means(runs: Sequence[Ints], values: Floats) -> list[float]:
    return [mean(values[run]) for run in runs]


def _runs(values: Floats, most: int) -> list[Ints]:
    """Positions in order of value, cut into runs of about one size that keep equal values together."""
    size = max(FEWEST_ROWS_IN_POINT, math.ceil(len(values) / most))
    order = np.argsort(values, kind="stable").astype(np.int64)
    ordered, cuts = values[order], [0]
    while len(values) - cuts[-1] >= FEWEST_ROWS_IN_POINT:
        last = ordered[min(cuts[-1] + size, len(values)) - 1]
        cuts.append(int(np.searchsorted(ordered, last, side="right")))
    cuts[-1] = len(values)
    return [order[start:end] for start, end in pairwise(cuts)]


def _round_edges(values: Floats) -> Floats:
    """Bins of one round width. Tails that would squeeze the rest into a corner are left outside."""
    least, low, high, most = np.quantile(values, [0, _TAIL, 1 - _TAIL, 1], method="inverted_cdf").tolist()
    if low == high or most - least <= 2 * (high - low):
        low, high = least, most
    first, last = Decimal(repr(low)), Decimal(repr(high))
    narrowest = (last - first or abs(first) or Decimal(1)) / (MOST_BINS - 1)
    widths = (Decimal(digits).scaleb(narrowest.adjusted()) for digits in ("1", "2", "2.5", "5", "10"))
    width = next(each for each in widths if each >= narrowest)
    start = math.floor(first / width)
    end = max(math.ceil(last / width), start + 1)
    return np.array([float(step * width) for step in range(start, end + 1)])


def _bin_of(values: Floats, edges: Floats) -> Ints:
    """A bin includes its lower edge, and the last its upper edge too."""
    return np.searchsorted(edges[1:-1], values, side="right").astype(np.intp)


def _split_picture(problem: Problem, splits: Sequence[Split]) -> SplitsChart:
    layout, times = problem.layout, problem.times
    if times is not None:
        items = [_sizes(split) | {"spans": _spans(split, times)} for split in splits]
        return {"order": "time", "dated": layout.dated, "items": items}
    rows = layout.rows
    if layout.groups is not None:
        rows = rows[np.argsort(layout.groups[rows], kind="stable")]
    shown = min(PICTURED_ROWS, len(rows))
    sample = rows[(2 * np.arange(shown, dtype=np.int64) + 1) * len(rows) // (2 * shown)]
    items = [
        _sizes(split) | {"roles": _roles(split, sample, problem.table.rows)}
        for split in splits[:PICTURED_SPLITS]
    ]
    return {"order": "row" if layout.groups is None else "group", "dated": False, "items": items}


def _sizes(split: Split) -> PicturedSplit:
    sizes = {part: len(rows) for part, rows in split.parts.items()}
    return {"repeat": split.repeat, "fold": split.fold, "rows": sizes}


def _spans(split: Split, times: Floats) -> dict[PartName, list[float]]:
    return {
        part: [float(times[rows].min()), float(times[rows].max())]
        for part, rows in split.parts.items()
        if len(rows)
    }


def _roles(split: Split, sample: Ints, table_rows: int) -> str:
    """A letter for each sampled row: learned from, validation, tested, or a dash for unused."""
    roles = np.full(table_rows, b"-")
    for part, rows in split.parts.items():
        roles[rows] = {"training": b"L", "validation": b"V", "test": b"T"}[part]
    return roles[sample].tobytes().decode()
