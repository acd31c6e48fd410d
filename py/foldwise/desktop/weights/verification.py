"""Run a checkpoint on the tables for which answers of the official weights have been published."""

import json
from pathlib import Path

import numpy as np

from foldwise.aliases import Json
from foldwise.desktop.files import load_table
from foldwise.desktop.onnx_backend import OnnxBackend
from foldwise.desktop.weights.store import StoredModel
from foldwise.learners.learner import Fold
from foldwise.learners.tabicl import TabICL
from foldwise.metrics import describe, score_classes, score_numbers
from foldwise.network.inference import Network
from foldwise.steps import outcome
from foldwise.table.target import read_target

KNOWN_ANSWERS = Path(__file__).with_name("known_answers")
# That of the whole estimator against upstream's; in regression, times the target's standard deviation.
TOLERANCE = 1e-3


def published_answers() -> Json:
    answers: Json = json.loads((KNOWN_ANSWERS / "answers.json").read_bytes())
    return answers


async def verify(model: StoredModel) -> list[Json]:
    """One check for each published metric, and for each of the first test rows' outputs."""
    kind = model.weights.config.kind
    known, table = published_answers()[kind], load_table(KNOWN_ANSWERS / f"{kind}.csv")
    target = read_target(table, "target")
    train, test = np.split(np.arange(table.rows, dtype=np.int64), [known["training_rows"]])
    fold = Fold(table.columns[:-1], train, test, target.values[train], len(target.classes))
    learner = TabICL(Network(model.weights, OnnxBackend(model.folder)))
    outputs = (await outcome(learner.fit(fold))).prediction.values

    if kind == "classifier":
        malignant, scale = target.classes.index("malignant"), 1.0
        scores, outputs = (
            score_classes(target.values[test], outputs, target.classes, malignant),
            outputs[:, malignant],
        )
    else:
        scores, scale = score_numbers(target.values[test], outputs), float(target.values[train].std())
    return [
        *(
            _check(name, expected, scores.values[name], scale if describe(name).unit == "target" else 1.0)
            for name, expected in known["metrics"].items()
        ),
        *(
            _check(f"test row {row}", expected, float(outputs[row]), scale)
            for row, expected in enumerate(known["first_outputs"])
        ),
    ]


def _check(name: str, expected: float, measured: float | None, scale: float) -> Json:
    tolerance = TOLERANCE * scale
    passed = measured is not None and abs(measured - expected) <= tolerance
    return {
        "name": name,
        "expected": expected,
        "measured": measured,
        "tolerance": tolerance,
        "passed": passed,
    }
