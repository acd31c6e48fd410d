"""The sentence encoder on the desktop against real Chrome."""

import base64

import numpy as np
import pandas as pd

import foldwise
from foldwise.jobs.parity.vectors import compare_encoders
from tests.support.command_line import SAMPLES


def test_vectors_agree_and_the_same_vectors_give_the_same_bits(encoder_folder):
    """On WASM. A software adapter needs minutes for as many texts."""
    frame = pd.read_csv(SAMPLES / "tenant_messages.csv")
    frame = frame[frame["topic"].isin(["rent", "keys"])]
    report = foldwise.parity(frame, target="topic", models="trees,linear", repeats=1)
    assert report["passed"], report
    assert report["runs"]["browser"]["text_model"]["backend"] == "wasm"
    assert 0 < report["text_model"]["vectors"]["difference"] <= 1e-4
    assert [model["outputs"]["difference"] for model in report["models"].values()] == [0, 0]
    assert list(report["text_model"]["errors"]) == ["trees", "linear"]


def test_vectors_or_errors_that_are_too_far_apart_fail():
    def observation(value, loss):
        vectors = base64.b64encode(np.full(384, value, "<f4").tobytes()).decode()
        return {"vectors": vectors, "models": {"linear": [{"metrics": {"log_loss": loss}}]}}

    def verdicts(value, loss):
        checks = compare_encoders(observation(0.05, 0.5), observation(value, loss))
        return checks["vectors"]["passed"], checks["errors"]["linear"]["passed"]

    assert verdicts(0.05009, 0.504) == (True, True)
    assert verdicts(0.05011, 0.494) == (False, False)
