"""What the metrics put into reports. None marks a value that is undefined."""

from typing import Literal, NotRequired, TypedDict

Family = Literal["classes", "numbers", "clusters", "rankings"]
Direction = Literal["higher", "lower", "target"]
MetricUnit = Literal["none", "percent", "target", "target_squared"]
Series = list[float | None]


class MetricMeaning(TypedDict):
    """A `Metric`, with its range in words."""

    name: str
    title: str
    family: Family
    formula: str
    direction: Direction
    use: str
    pitfall: str
    low: float | None
    high: float | None
    unit: MetricUnit
    averaged: bool
    range: str


class HeadlineMetric(TypedDict):
    metric: str
    reason: str


class MetricSummary(TypedDict):
    """One metric over the splits. `undefined` and `noted` count splits, and the texts are their commonest."""

    mean: float | None
    std: float | None
    splits: Series
    undefined: int
    reason: str | None
    note: str | None
    noted: int
    interval: NotRequired[list[float] | None]
    interval_method: NotRequired[str | None]


class IntervalSettings(TypedDict):
    """How intervals were found. A bootstrap gives `unit` to `reason`, and overlapping folds the last two."""

    level: float
    method: str | None
    unit: NotRequired[str]
    units: NotRequired[int]
    block: NotRequired[int]
    resamples: NotRequired[int]
    seed: NotRequired[int]
    reason: NotRequired[str | None]
    """Why there are no intervals."""
    splits: NotRequired[int]
    test_to_train: NotRequired[float]


class MetricDifference(TypedDict):
    difference: float | None
    interval: list[float] | None
    p_value: float | None
    better: Literal["first", "second"] | None
    splits: int


class ModelComparison(TypedDict):
    metrics: dict[str, MetricDifference]
    uncertainty: IntervalSettings


class Confusion(TypedDict):
    """The confusion matrix, with the four counts of the positive class if there is one."""

    rows: Literal["actual"]
    columns: Literal["predicted"]
    labels: list[str]
    matrix: list[list[float]]
    tp: NotRequired[float]
    fp: NotRequired[float]
    fn: NotRequired[float]
    tn: NotRequired[float]


class ClassScores(TypedDict):
    """One class against the rest. Each further beta that was asked for adds a key, such as `f1_5`."""

    support: float
    tp: float
    fp: float
    fn: float
    tn: float
    precision: float | None
    recall: float | None
    specificity: float | None
    f1: float | None
    f0_5: float | None
    f2: float | None
    roc_auc: NotRequired[float | None]
    pr_auc: NotRequired[float | None]
    undefined: dict[str, str]


class RocCurve(TypedDict):
    threshold: Series
    false_positive_rate: Series
    true_positive_rate: Series


class PrecisionRecallCurve(TypedDict):
    threshold: Series
    recall: Series
    precision: Series


class CalibrationCurve(TypedDict):
    """Observed against predicted, in bins. Those of numbers hold equal shares of rows, and list no edges."""

    low: NotRequired[Series]
    high: NotRequired[Series]
    rows: Series
    predicted: Series
    observed: Series


class ThresholdCurve(TypedDict):
    threshold: Series
    tp: Series
    fp: Series
    fn: Series
    tn: Series
    precision: Series
    recall: Series
    specificity: Series
    f1: Series
    f0_5: Series
    f2: Series
    accuracy: Series
    mcc: Series


class ErrorHistogram(TypedDict):
    low: Series
    high: Series
    rows: Series


class ClassCurves(TypedDict):
    roc: RocCurve
    precision_recall: PrecisionRecallCurve
    calibration: CalibrationCurve
    thresholds: ThresholdCurve


class NumberCurves(TypedDict):
    calibration: CalibrationCurve
    errors: ErrorHistogram


class Details(TypedDict, total=False):
    """What stands beside the scores. Numbers have only `curves`, and rankings only the last three."""

    classes: list[str]
    positive: str | None
    average: Literal["macro"] | None
    confusion: Confusion | None
    per_class: dict[str, ClassScores]
    curves: dict[str, ClassCurves] | NumberCurves
    k: int
    queries: int
    queries_without_relevant: int


class ModelScores(Details):
    metrics: dict[str, MetricSummary]
    uncertainty: IntervalSettings
    tested_rows: int
