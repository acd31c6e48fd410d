"""Small synthetic tables of every regime and task, and estimators that misbehave."""

import json
import os
import signal
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin

SAVED = Path(__file__).with_name("saved")
ENTRIES = {
    "churn": {"target": "left", "exclude": ["amount", "grade"]},
    "grades": {"target": "grade", "exclude": ["amount", "left"], "group": "shop"},
    "sales": {"target": "amount", "exclude": ["left", "grade"], "time": "day", "folds": 3},
}


def frame(seed=0, rows=90):
    random = np.random.default_rng(seed)
    size, colour = random.normal(size=rows).round(3), random.choice(["red", "green", "blue"], rows)
    amount = (10 + 2 * size + 2 * (colour == "red") + 2 * random.normal(size=rows)).round(3)
    return pd.DataFrame(
        {
            "size": np.where(random.random(rows) < 0.1, np.nan, size),
            "colour": np.where(random.random(rows) < 0.1, None, colour),
            "shop": [f"shop {number}" for number in random.integers(12, size=rows)],
            "day": pd.date_range("2024-01-01", periods=rows),
            "amount": amount,
            "left": np.where(amount > 11, "yes", "no"),
            "grade": pd.qcut(amount, 3, labels=["low", "middle", "high"]),
        }
    )


def write_index(folder, *names, more=()):
    folder.mkdir(exist_ok=True)
    for name in names:
        frame(list(ENTRIES).index(name)).to_csv(folder / f"{name}.csv", index=False)
    entries = [{"name": name, "file": f"{name}.csv", **ENTRIES[name]} for name in names]
    (folder / "index.json").write_text(json.dumps([*entries, *more]))
    return folder / "index.json"


def errors_of(report):
    return {
        (table["name"], result["entrant"]): result["errors"]
        for table in report["tables"]
        for result in table["results"]
    }


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return found


class Mean(RegressorMixin, BaseEstimator):
    def fit(self, features, labels):
        self.mean_ = labels.mean()
        return self

    def predict(self, features):
        return np.full(len(features), self.mean_)


class Unruly(Mean):
    def __init__(self, does):
        self.does = does

    def fit(self, features, labels):
        print("Chatter that must not reach the results")
        if self.does == "raise":
            raise ValueError("no\nconvergence")
        if self.does == "crash" and len(labels) < 50:
            os.kill(os.getpid(), signal.SIGKILL)
        return super().fit(features, labels * (np.nan if self.does == "nan" else 1))


class Gated(Mean):
    """It signs in at a folder with its process, and waits there for a file called open."""

    def __init__(self, gate):
        self.gate = gate

    def fit(self, features, labels):
        Path(self.gate, f"{os.getpid()}.pid").touch()
        wait_for(Path(self.gate, "open").exists)
        return super().fit(features, labels)


def signed_in(gate):
    return [int(path.stem) for path in gate.glob("*.pid")]
