"""The fields of a runner's observation, and of the report that compares two."""

from typing import NotRequired, TypedDict

from foldwise.jobs.evaluate.fields import EvaluationRun

MetricValues = dict[str, float | None]


class ObservedSplit(TypedDict):
    inputs: str | None
    outputs: list[float] | list[list[float]]
    metrics: MetricValues
    seconds: float
    rescored: NotRequired[MetricValues]
    """The other runner's outputs, scored here."""


class Observation(TypedDict):
    table: str
    given_splits: str
    own_splits: str
    features: list[str]
    run: EvaluationRun
    models: dict[str, list[ObservedSplit]]
    vectors: str | None
    """The sentence encoder's, if it ran."""


class DigestCheck(TypedDict):
    desktop: str
    browser: str
    passed: bool


class ToleranceCheck(TypedDict):
    difference: float | None
    tolerance: float
    passed: bool
    explained_by_ties: NotRequired[bool]


class ModelChecks(TypedDict):
    outputs: ToleranceCheck
    metrics: dict[str, ToleranceCheck]
    tied_rows: list[int]
    mean_split_seconds: NotRequired[dict[str, float]]


class TextModelChecks(TypedDict):
    texts: int
    vectors: ToleranceCheck
    errors: dict[str, ToleranceCheck]
    """By model, with each runner's own vectors."""


class RunnerComparison(TypedDict):
    format: int
    passed: bool
    digests: dict[str, DigestCheck]
    models: dict[str, ModelChecks]
    runs: dict[str, EvaluationRun]
    text_model: NotRequired[TextModelChecks]


class ParityScope(TypedDict):
    full: bool
    splits: int
    training_rows: int
    test_rows: int
    columns: int
    members: int


class ParityReport(RunnerComparison):
    runner: str
    scope: ParityScope
