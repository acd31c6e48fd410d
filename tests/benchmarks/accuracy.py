"""The compact models' error on the public IID tables in FOLDWISE_TEST_DATA, over the first repeat."""

import json
import os
import statistics
from pathlib import Path

import foldwise

METRICS = {"binary": "roc_auc", "multiclass": "log_loss", "regression": "rmse"}


def run():
    if "FOLDWISE_TEST_DATA" not in os.environ:
        yield "The compact models' error", "not measured: FOLDWISE_TEST_DATA is not set", ""
        return
    folder = Path(os.environ["FOLDWISE_TEST_DATA"], "tables")
    reference, ratios = json.loads((folder / "reference.json").read_text()), {}
    for entry in json.loads((folder / "index.json").read_text()):
        if entry["name"] not in reference:
            continue
        options = {"target": entry["target"], "exclude": entry["exclude"], "weights": "compact", "repeats": 1}
        models, metric = (
            foldwise.evaluate(folder / entry["file"], **options)["models"],
            METRICS[entry["task"]],
        )
        means = (models[name]["metrics"][metric]["mean"] for name in ("tabicl", "constant"))
        ours, constant = (1 - mean if metric == "roc_auc" else mean for mean in means)
        forest = reference[entry["name"]]["random_forest"]
        ratios.setdefault("regression" if metric == "rmse" else "classification", []).append(ours / forest)
        yield (
            f"{entry['name']}, {'1 − roc_auc' if metric == 'roc_auc' else metric}",
            f"{ours:.4g}; constant {constant:.4g}; random forest {forest:.4g}",
            "below the constant",
        )
    for task, values in ratios.items():
        yield (
            f"Error over the forest's, {task}",
            f"{statistics.geometric_mean(values):.2f} (geometric mean)",
            "",
        )
