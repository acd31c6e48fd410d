"""Compare two runners' observations: what must be identical, and what must agree within a tolerance."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np

from foldwise.jobs.evaluate.scoring import score_split
from foldwise.jobs.parity.fields import (
    DigestCheck,
    MetricValues,
    ModelChecks,
    Observation,
    ObservedSplit,
    RunnerComparison,
    ToleranceCheck,
)
from foldwise.jobs.parity.ties import untie
from foldwise.jobs.problem import Problem
from foldwise.metrics import describe
from foldwise.network.precision import TOLERANCES
from foldwise.splits import Split

FORMAT = 1
TOLERANCE = TOLERANCES["fp32"]
_WITH_NETWORK = ("tabicl", "blend")


def compare(problem: Problem, desktop: Observation, browser: Observation) -> RunnerComparison:
    """`problem` holds the splits that the models ran."""
    target = problem.target
    deviation = float(target.values[target.labelled].std()) if target.task == "regression" else 1.0
    identical = {
        "table": (desktop["table"], browser["table"]),
        "own_splits": (desktop["own_splits"], browser["own_splits"]),
        "given_splits": (desktop["given_splits"], browser["given_splits"]),
        "features": (_digest(desktop["features"]), _digest(browser["features"])),
        "model_inputs": (_digest_of(desktop, "inputs"), _digest_of(browser, "inputs")),
        "metrics_of_same_predictions": (_digest_of(desktop, "metrics"), _digest_of(browser, "rescored")),
    }
    digests: dict[str, DigestCheck] = {
        name: {"desktop": ours, "browser": theirs, "passed": ours == theirs}
        for name, (ours, theirs) in identical.items()
    }
    loosest = max(TOLERANCES[side["run"]["precision"] or "fp32"] for side in (desktop, browser))
    models = {
        name: _compare_model(
            problem,
            splits,
            browser["models"].get(name, []),
            deviation,
            loosest if name in _WITH_NETWORK else TOLERANCE,
            exact=name == "trees",
        )
        for name, splits in desktop["models"].items()
    }
    checks = [check for model in models.values() for check in (model["outputs"], *model["metrics"].values())]
    return {
        "format": FORMAT,
        "passed": all(each["passed"] for each in digests.values()) and all(each["passed"] for each in checks),
        "digests": digests,
        "models": models,
        "runs": {"desktop": desktop["run"], "browser": browser["run"]},
    }


def _compare_model(
    problem: Problem,
    ours: list[ObservedSplit],
    theirs: list[ObservedSplit],
    deviation: float,
    unitless: float,
    *,
    exact: bool,
) -> ModelChecks:
    """`unitless` is the tolerance before units. Trees must be `exact`: one bit could grow another tree."""
    allowed = 0.0 if exact else unitless * deviation
    outputs = [[np.array(split["outputs"], np.float64) for split in side] for side in (ours, theirs)]
    if [each.shape for each in outputs[0]] != [each.shape for each in outputs[1]]:
        return {"outputs": within(None, allowed), "metrics": {}, "tied_rows": []}
    gap = max(float(np.abs(one - other).max()) for one, other in zip(*outputs, strict=True))
    untied = [_untied(problem, unitless, *parts) for parts in zip(problem.splits, ours, theirs, strict=True)]
    units = {"none": 1.0, "percent": 100.0, "target": deviation, "target_squared": deviation * deviation}
    metrics: dict[str, ToleranceCheck] = {}
    for name in ours[0]["metrics"]:
        tolerance, expected = unitless * units[describe(name).unit], [split["metrics"] for split in ours]
        check = within(_largest_gap(name, expected, [split["metrics"] for split in theirs]), tolerance)
        without_ties = within(_largest_gap(name, expected, [values for values, _ in untied]), tolerance)
        explained = not check["passed"] and without_ties["passed"]
        metrics[name] = {**check, "passed": check["passed"] or explained, "explained_by_ties": explained}
    needed_ties = any(check["explained_by_ties"] for check in metrics.values())
    return {
        "outputs": within(gap, allowed),
        "metrics": metrics,
        "tied_rows": sorted({row for _, rows in untied for row in rows}) if needed_ties else [],
        "mean_split_seconds": {
            side: sum(split["seconds"] for split in splits) / len(splits)
            for side, splits in (("desktop", ours), ("browser", theirs))
        },
    }


def _untied(
    problem: Problem, tolerance: float, split: Split, ours: ObservedSplit, theirs: ObservedSplit
) -> tuple[MetricValues, list[int]]:
    """The other runner's metrics had no tie tipped the other way, and the rows where one did."""
    if problem.target.task != "regression":
        outputs = np.array(theirs["outputs"])
        mended, tipped = untie(np.array(ours["outputs"]), outputs, tolerance)
        # Ties excuse only metrics that do follow from that runner's outputs.
        if tipped.any() and score_split(problem, split, outputs).scores.values == theirs["metrics"]:
            return score_split(problem, split, mended).scores.values, split.test[tipped].tolist()
    return theirs["metrics"], []


def _largest_gap(name: str, ours: Sequence[MetricValues], theirs: Sequence[MetricValues]) -> float | None:
    """None where a metric is undefined on one side only."""
    pairs = [(one[name], other.get(name)) for one, other in zip(ours, theirs, strict=True)]
    if any((one is None) != (other is None) for one, other in pairs):
        return None
    return max((float(abs(a - b)) for a, b in pairs if a is not None and b is not None), default=0.0)


def within(difference: float | None, tolerance: float) -> ToleranceCheck:
    passed = difference is not None and difference <= tolerance
    return {"difference": difference, "tolerance": tolerance, "passed": passed}


def _digest_of(observation: Observation, field: Literal["inputs", "metrics", "rescored"]) -> str:
    return _digest(split.get(field) for splits in observation["models"].values() for split in splits)


def _digest(values: Iterable[object]) -> str:
    # JSON writes each float with the digits that identify its bits.
    return hashlib.sha256(json.dumps(list(values)).encode()).hexdigest()
