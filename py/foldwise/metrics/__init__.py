"""Evaluation metrics that give the same bits in CPython and Pyodide, and None where there is no answer.

- One metric: `f1(actual, predicted)` and its kin, named as in the reports. `why_undefined` explains a None.
- All that apply, from one sort and one count: `score_classes`, `score_numbers` and so on.
- Intervals: `bootstrap` of prepared predictions such as `ClassPredictions`, and `wilson_interval`.
- Over the splits of an evaluation: `summarize_splits`, `report_model` and `compare_models`.
- What a metric means: `describe`.
"""

from foldwise.metrics.class_panel import ClassPredictions, LabelPredictions, score_classes, score_labels
from foldwise.metrics.classification import (
    accuracy,
    balanced_accuracy,
    brier,
    f0_5,
    f1,
    f2,
    f_beta,
    hamming_loss,
    kappa,
    log_loss,
    mcc,
    pr_auc,
    precision,
    recall,
    roc_auc,
    specificity,
)
from foldwise.metrics.clustering import (
    ami,
    ari,
    calinski_harabasz,
    davies_bouldin,
    inertia,
    mi,
    nmi,
    score_clusters,
    silhouette,
)
from foldwise.metrics.comparison import compare_models
from foldwise.metrics.confusion import ConfusionMatrix, confusion_matrix
from foldwise.metrics.curves import (
    calibration_curve,
    precision_recall_curve,
    roc_curve,
    threshold_curve,
)
from foldwise.metrics.definition import Metric, why_undefined
from foldwise.metrics.evaluation import (
    IntervalDesign,
    ScoredSplit,
    SplitResamples,
    report_model,
    summarize_splits,
)
from foldwise.metrics.forecast import History
from foldwise.metrics.headline import headline_for_classes, headline_for_numbers
from foldwise.metrics.intervals import Estimate, corrected_estimate, wilson_interval
from foldwise.metrics.labels import encode_classes
from foldwise.metrics.number_panel import NumberPredictions, score_numbers
from foldwise.metrics.ranking import (
    RankingPredictions,
    map_at_k,
    mean_average_precision,
    mrr,
    ndcg,
    ndcg_at_k,
    precision_at_k,
    recall_at_k,
    score_rankings,
)
from foldwise.metrics.registry import all_metrics, describe, registry_json
from foldwise.metrics.regression import (
    adjusted_r2,
    interval_coverage,
    interval_width,
    mae,
    mape,
    mase,
    mse,
    r2,
    rmse,
    rmsle,
)
from foldwise.metrics.resampling import Uncertainty, bootstrap
from foldwise.metrics.scores import Scores

# Not in `__all__`, where a star import would let it replace the built-in.
map = mean_average_precision

__all__ = [
    "ClassPredictions",
    "ConfusionMatrix",
    "Estimate",
    "History",
    "IntervalDesign",
    "LabelPredictions",
    "Metric",
    "NumberPredictions",
    "RankingPredictions",
    "ScoredSplit",
    "Scores",
    "SplitResamples",
    "Uncertainty",
    "accuracy",
    "adjusted_r2",
    "all_metrics",
    "ami",
    "ari",
    "balanced_accuracy",
    "bootstrap",
    "brier",
    "calibration_curve",
    "calinski_harabasz",
    "compare_models",
    "confusion_matrix",
    "corrected_estimate",
    "davies_bouldin",
    "describe",
    "encode_classes",
    "f0_5",
    "f1",
    "f2",
    "f_beta",
    "hamming_loss",
    "headline_for_classes",
    "headline_for_numbers",
    "inertia",
    "interval_coverage",
    "interval_width",
    "kappa",
    "log_loss",
    "mae",
    "map_at_k",
    "mape",
    "mase",
    "mcc",
    "mean_average_precision",
    "mi",
    "mrr",
    "mse",
    "ndcg",
    "ndcg_at_k",
    "nmi",
    "pr_auc",
    "precision",
    "precision_at_k",
    "precision_recall_curve",
    "r2",
    "recall",
    "recall_at_k",
    "registry_json",
    "report_model",
    "rmse",
    "rmsle",
    "roc_auc",
    "roc_curve",
    "score_classes",
    "score_clusters",
    "score_labels",
    "score_numbers",
    "score_rankings",
    "silhouette",
    "specificity",
    "summarize_splits",
    "threshold_curve",
    "why_undefined",
    "wilson_interval",
]
