"""The whole binary panel against the same scikit-learn calls, in CPU time."""

import statistics
import time

import numpy as np
from sklearn import metrics as peer

from foldwise import metrics

ROWS = 1_000_000
RUNS = 3


def ours(actual, probabilities):
    return metrics.score_classes(actual, probabilities, ["no", "yes"], 1).values


def theirs(actual, probabilities):
    """Only the plain names: ours also works out the micro, macro and weighted averages."""
    chances, predicted = probabilities[:, 1], probabilities.argmax(axis=1)
    precision, recall, f1, _ = peer.precision_recall_fscore_support(actual, predicted)
    return {
        "accuracy": peer.accuracy_score(actual, predicted),
        "balanced_accuracy": peer.balanced_accuracy_score(actual, predicted),
        "precision": precision[1],
        "recall": recall[1],
        "specificity": recall[0],
        "f1": f1[1],
        "f0_5": peer.fbeta_score(actual, predicted, beta=0.5),
        "f2": peer.fbeta_score(actual, predicted, beta=2),
        "mcc": peer.matthews_corrcoef(actual, predicted),
        "kappa": peer.cohen_kappa_score(actual, predicted),
        "hamming_loss": peer.hamming_loss(actual, predicted),
        "roc_auc": peer.roc_auc_score(actual, chances),
        "pr_auc": peer.average_precision_score(actual, chances),
        "log_loss": peer.log_loss(actual, chances),
        "brier": peer.brier_score_loss(actual, chances),
    }


def run() -> list[tuple[str, str, str]]:
    random = np.random.RandomState(0)
    chances = random.beta(1, 3, ROWS)
    actual = (random.random_sample(ROWS) < chances).astype(np.int64)
    probabilities = np.column_stack([1 - chances, chances])

    seconds, values = {ours: [], theirs: []}, {}
    for panel in [ours, theirs] * RUNS:
        start = time.process_time()
        values[panel] = panel(actual, probabilities)
        seconds[panel].append(time.process_time() - start)
    our_time, their_time = (statistics.median(times) for times in seconds.values())
    gap = max(abs(values[ours][name] - value) for name, value in values[theirs].items())
    speed = f"{our_time:.2f} s against {their_time:.2f} s: {their_time / our_time:.1f} times as fast"
    return [
        (f"Binary panel on {ROWS:,} rows, against scikit-learn", speed, "at least 3 times"),
        ("Largest difference between those two panels", f"{gap:.1e}", "at most 1e-9"),
    ]
