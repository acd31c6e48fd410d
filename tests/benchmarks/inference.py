"""The desktop runner against tabicl at the official size, on the same splits, members and threads."""

import statistics
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
import torch
from tabicl import TabICLClassifier, TabICLRegressor

from foldwise.desktop.files import load_table
from foldwise.desktop.onnx_backend import available_cores
from foldwise.jobs.question import Question, prepare
from foldwise.learners.learner import Fold
from foldwise.learners.tabicl import DEFAULT_MEMBERS, TabICL
from tests.support.checkpoints import config_of, save_checkpoint
from tests.support.command_line import SAMPLES
from tests.support.networks import load_network, predict

TABLES = [("credit_g.csv", "class", "classifier"), ("concrete.csv", "strength", "regressor")]


def run():
    for file, target, kind in TABLES:
        with tempfile.TemporaryDirectory() as folder, patch.dict("os.environ", FOLDWISE_CACHE=folder):
            checkpoint = save_checkpoint(Path(folder, "seeded.ckpt"), config_of("official", kind))
            ours, theirs, gap = _compare(SAMPLES / file, target, checkpoint)
        yield (
            f"A split of {file}, {DEFAULT_MEMBERS} members, {available_cores()} threads",
            f"{ours:.1f} s; tabicl {theirs:.1f} s; {theirs / ours:.2f} times as fast; "
            f"outputs within {gap:.0e}",
            "at least 1.3 times",
        )


def _compare(path, target, checkpoint):
    """Median seconds over the first repeat. The two take turns, and neither is timed loading weights."""
    problem, frame = prepare(load_table(path), Question(target)), pd.read_csv(path)
    labels, classes = frame.pop(target), len(problem.target.classes)
    learner = TabICL(load_network(checkpoint, available_cores()))
    torch.set_num_threads(available_cores())
    upstream = (TabICLClassifier if classes else TabICLRegressor)(model_path=checkpoint, device="cpu")
    upstream._load_model()
    upstream._load_model = lambda: None

    def with_ours(split):
        fold = Fold(problem.features, split.train, split.test, problem.target.values[split.train], classes)
        return predict(learner, fold).values

    def with_upstream(split):
        upstream.fit(frame.iloc[split.train], labels.iloc[split.train])
        return (upstream.predict_proba if classes else upstream.predict)(frame.iloc[split.test])

    seconds, gaps = {with_ours: [], with_upstream: []}, []
    for split in problem.splits.first_repeats(1):
        outputs = []
        for action, times in seconds.items():
            started = time.perf_counter()
            outputs.append(action(split))
            times.append(time.perf_counter() - started)
        gaps.append(np.abs(np.subtract(*outputs)).max() / (1 if classes else labels.std()))
    return *map(statistics.median, seconds.values()), max(gaps)
