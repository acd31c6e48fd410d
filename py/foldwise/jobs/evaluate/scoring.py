"""How a problem's splits and predictions are handed to the metrics."""

from typing import Literal

import numpy as np

from foldwise.aliases import Floats
from foldwise.jobs.problem import Problem
from foldwise.metrics import (
    ClassPredictions,
    History,
    IntervalDesign,
    NumberPredictions,
    ScoredSplit,
    headline_for_classes,
    headline_for_numbers,
)
from foldwise.metrics.report import HeadlineMetric
from foldwise.splits import Split

RANKED_BY = {"binary": "roc_auc", "multiclass": "log_loss", "regression": "rmse"}


def score_split(problem: Problem, split: Split, predicted: Floats) -> ScoredSplit:
    target = problem.target
    actual = target.values[split.test]
    predictions: ClassPredictions | NumberPredictions
    if target.task != "regression":
        predictions = ClassPredictions(actual, predicted, target.classes, target.positive)
    elif problem.times is None:
        predictions = NumberPredictions(actual, predicted, features=len(problem.features))
    else:
        past = split.train[np.argsort(problem.times[split.train], kind="stable")]
        groups = problem.groups
        predictions = NumberPredictions(
            actual,
            predicted,
            features=len(problem.features),
            history=History(target.values[past], None if groups is None else groups[past]),
            series=None if groups is None else groups[split.test],
        )
    return ScoredSplit(split.test, predictions, len(split.train), split.repeat)


def interval_design(problem: Problem) -> IntervalDesign:
    kind: Literal["folds", "holdout", "windows"] = "folds" if len(problem.splits) > 1 else "holdout"
    units = problem.layout.copies if problem.groups is None else problem.groups
    return IntervalDesign("windows" if problem.times is not None else kind, units, problem.times)


def headline(problem: Problem) -> list[HeadlineMetric]:
    actual = problem.target.values[problem.layout.rows]
    if problem.target.task == "regression":
        return headline_for_numbers(actual, forecast=problem.times is not None)
    return headline_for_classes(actual)
