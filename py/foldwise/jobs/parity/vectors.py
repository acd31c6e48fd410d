"""Parity with the sentence encoder, whose vectors differ between runners in their last bits.

The vectors must agree within the network's tolerance, and so must each model's error within 1%. All else is
compared on a run in which the browser is handed the desktop's vectors.
"""

import base64

import numpy as np

from foldwise.aliases import Floats32
from foldwise.jobs.parity.comparison import within
from foldwise.jobs.parity.fields import Observation, TextModelChecks
from foldwise.jobs.text_model import Encoded, TextModel
from foldwise.network.precision import TOLERANCES
from foldwise.network.sentences.checkpoint import WIDTH
from foldwise.numerics import mean

_SHARE_OF_THE_ERROR = 0.01


def vectors_of(text_model: TextModel) -> str | None:
    """As base64, in the order of their texts."""
    if not text_model.is_ready:
        return None
    vectors = [text_model.encoded.vectors[text] for text in sorted(text_model.texts)]
    return base64.b64encode(np.array(vectors, "<f4").tobytes()).decode()


def hand_vectors(text_model: TextModel, vectors: str) -> None:
    """Give it another runner's `vectors_of`, in place of any of its own."""
    text_model.encoded = Encoded(dict(zip(sorted(text_model.texts), _decoded(vectors), strict=False)))


def compare_encoders(desktop: Observation, browser: Observation) -> TextModelChecks:
    """Each observation is of a run with that runner's own vectors."""
    ours, theirs = (_decoded(side["vectors"] or "") for side in (desktop, browser))
    gap = float(np.abs(ours - theirs).max()) if ours.shape == theirs.shape else None
    errors = {}
    for model in desktop["models"]:
        expected, found = _error(desktop, model), _error(browser, model)
        errors[model] = within(abs(found - expected), _SHARE_OF_THE_ERROR * expected)
    return {"texts": len(ours), "vectors": within(gap, TOLERANCES["fp32"]), "errors": errors}


def _error(observation: Observation, model: str) -> float:
    """The log loss or the RMSE, over the splits."""
    splits = [split["metrics"] for split in observation["models"][model]]
    return mean([metrics.get("log_loss") or metrics.get("rmse") or 0.0 for metrics in splits])


def _decoded(vectors: str) -> Floats32:
    return np.frombuffer(base64.b64decode(vectors), "<f4").reshape(-1, WIDTH)
