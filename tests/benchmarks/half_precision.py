"""How far fp16 strays from fp32, when every result and every partial sum of a product is rounded."""

import asyncio
import tempfile
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np

from foldwise.desktop.files import load_table
from foldwise.desktop.weights.choice import compact_checkpoint
from foldwise.jobs.parity import Subset
from foldwise.jobs.planning import prepare
from foldwise.jobs.question import Question
from foldwise.learners.tabicl import TabICL
from foldwise.network.known_answer import seeded_outputs
from foldwise.network.precision import TOLERANCES
from tests.support.checkpoints import config_of, save_checkpoint
from tests.support.command_line import SAMPLES
from tests.support.half import rounding
from tests.support.networks import load_network, predict

TABLES = [
    ("credit_g.csv", "class", "classifier"),
    ("penguins.csv", "Species", "classifier"),
    ("concrete.csv", "strength", "regressor"),
]
SIZES = {
    "compact": Subset(splits=1, training_rows=700, test_rows=350, columns=20, members=1),
    "official": Subset(splits=1, training_rows=200, test_rows=100, columns=8, members=1),
}
LONG_CONTEXTS = {"compact": [2_500, 20_000], "official": [2_500]}


def run():
    with tempfile.TemporaryDirectory() as folder, patch.dict("os.environ", FOLDWISE_CACHE=folder):
        for size, subset in SIZES.items():
            for file, target, kind in TABLES:
                checkpoint = compact_checkpoint(kind) if size == "compact" else Path(folder, f"{kind}.ckpt")
                if not checkpoint.exists():
                    save_checkpoint(checkpoint, config_of(size, kind))
                problem = subset.of(prepare(load_table(SAMPLES / file), Question(target)))
                yield _compare(checkpoint, problem, f"{size.title()} size, {file}")
                # The two tables of classes have the same weights.
                for rows in LONG_CONTEXTS[size] if file != "penguins.csv" else []:
                    yield _compare_long(checkpoint, rows, f"{size.title()} size, the {kind}")


def _compare_long(checkpoint, rows, title):
    exact, rounded = load_network(checkpoint), rounding(checkpoint)
    networks = exact, replace(exact, backend=rounded)
    gaps = np.abs(np.subtract(*(asyncio.run(seeded_outputs(each, rows, 200)) for each in networks)))
    return _row(f"{title}, {rows:,} + 200 seeded rows", gaps, rounded)


def _compare(checkpoint, problem, title):
    split = problem.splits.items[0]
    fold, exact, rounded = (
        problem.fold(split.train, split.test),
        load_network(checkpoint),
        rounding(checkpoint),
    )
    outputs = [
        predict(TabICL(network, 1), fold).values for network in (exact, replace(exact, backend=rounded))
    ]
    gaps = np.abs(np.subtract(*outputs)) / (1 if fold.classes else fold.labels.std())
    size = f"{len(split.train)} + {len(split.test)} rows × {len(fold.features)}"
    return _row(f"{title}, {size}, one member", gaps, rounded)


def _row(title, gaps, rounded):
    return (
        title,
        f"at most {gaps.max():.1e}, on average {gaps.mean():.1e}; values up to {rounded.largest:.0f}",
        f"within {TOLERANCES['fp16']:.0e}, and below 65,504",
    )
