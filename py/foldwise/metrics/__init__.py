"""Evaluation metrics that give the same bits in CPython and Pyodide, and None where there is no answer."""

from foldwise.metrics.classes import ClassPredictions, score_classes
from foldwise.metrics.comparison import compare_models
from foldwise.metrics.evaluation import Design, ScoredSplit, report_model, summarize_splits
from foldwise.metrics.forecast import History
from foldwise.metrics.headline import headline_for_classes, headline_for_numbers
from foldwise.metrics.intervals import corrected_estimate, wilson_interval
from foldwise.metrics.numbers import NumberPredictions, score_numbers
from foldwise.metrics.registry import Metric, all_metrics, describe, registry_json
from foldwise.metrics.resampling import bootstrap
from foldwise.metrics.scores import Scores

__all__ = [
    "ClassPredictions",
    "Design",
    "History",
    "Metric",
    "NumberPredictions",
    "ScoredSplit",
    "Scores",
    "all_metrics",
    "bootstrap",
    "compare_models",
    "corrected_estimate",
    "describe",
    "headline_for_classes",
    "headline_for_numbers",
    "registry_json",
    "report_model",
    "score_classes",
    "score_numbers",
    "summarize_splits",
    "wilson_interval",
]
