"""The trees against scikit-learn's random forest, and in Chrome, on the public IID tables' first repeat."""

import json
import os
import time
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

import foldwise
from foldwise.desktop.files import load_table
from foldwise.jobs.planning import prepare
from foldwise.jobs.question import Question

METRICS = {"binary": "roc_auc", "multiclass": "log_loss", "regression": "rmse"}
TARGETS = {
    "Error over the forest's": "at most 0.92",
    "Time over the forest's": "at most 3",
    "Time in Chrome over the desktop's": "at most 4",
}


def run():
    if "FOLDWISE_TEST_DATA" not in os.environ:
        yield "The trees", "not measured: FOLDWISE_TEST_DATA is not set", ""
        return
    folder = Path(os.environ["FOLDWISE_TEST_DATA"], "tables")
    reference, ratios = json.loads((folder / "reference.json").read_text()), []
    for entry in json.loads((folder / "index.json").read_text()):
        if entry["name"] not in reference:
            continue
        path, question = folder / entry["file"], {"target": entry["target"], "exclude": entry["exclude"]}
        (error, seconds), (error_in_chrome, seconds_in_chrome) = (
            _trees(path, question, METRICS[entry["task"]], runner) for runner in ("desktop", "wasm")
        )
        assert error == error_in_chrome, f"The hosts disagree on {entry['name']}."
        forest_error, forest_seconds = (
            reference[entry["name"]]["random_forest"],
            _forest_seconds(path, question),
        )
        ratios.append((error / forest_error, seconds / forest_seconds, seconds_in_chrome / seconds))
        yield (
            f"A split of {entry['name']}",
            f"{error / forest_error:.2f} of the forest's error; {seconds:.2f} s; "
            f"forest {forest_seconds:.2f} s; Chrome {seconds_in_chrome:.2f} s",
            "",
        )
    for (what, target), values in zip(TARGETS.items(), zip(*ratios, strict=True), strict=True):
        yield what, f"{geometric_mean(values):.2f} (geometric mean)", target


def _trees(path, question, metric, runner):
    """The error, and the mean seconds of a split."""
    report = foldwise.evaluate(path, **question, models="trees", repeats=1, importance=False, runner=runner)
    trees = report["models"]["trees"]
    score = trees["metrics"][metric]["mean"]
    return 1 - score if metric == "roc_auc" else score, trees["mean_split_seconds"]


def _forest_seconds(path, question):
    """Categories go in as their codes, which is quicker for the forest than one-hot columns."""
    problem = prepare(load_table(path), Question(**question))
    table = np.column_stack(
        [column.codes if column.is_coded else column.values for column in problem.features]
    )
    splits, started = list(problem.splits.first_repeats(1)), time.perf_counter()
    for split in splits:
        forest = (RandomForestClassifier if problem.target.classes else RandomForestRegressor)(random_state=0)
        forest.fit(table[split.train], problem.target.values[split.train]).predict(table[split.test])
    return (time.perf_counter() - started) / len(splits)
