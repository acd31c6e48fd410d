"""Learning from text with no download: errors on public tables, the page's first answer, and long tables."""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import pandas as pd

import foldwise
from foldwise.desktop.chrome.page import chrome_engine
from foldwise.desktop.files import load_table
from foldwise.desktop.runners import InChrome
from foldwise.desktop.weights.choice import choose_models
from foldwise.table import ReadOptions
from tests.benchmarks.accuracy import METRICS

MODELS = ("linear", "trees", "tabicl", "blend")
CLASSES, WORDS = 12, 50_000


def run():
    yield from errors()
    yield from first_answer()
    yield from scale()


def errors(reference="tfidf_linear", **options):
    if "FOLDWISE_TEST_DATA" not in os.environ:
        yield "The error on text", "not measured: FOLDWISE_TEST_DATA is not set", ""
        return
    folder, ratios = Path(os.environ["FOLDWISE_TEST_DATA"], "text"), []
    references = json.loads((folder / "reference.json").read_text())
    options |= {"regime": "iid", "weights": "compact", "repeats": 1, "importance": False, "resume": False}
    for entry in json.loads((folder / "index.json").read_text()):
        models = foldwise.evaluate(folder / entry["file"], target=entry["target"], **options)["models"]
        metric, theirs = METRICS[entry["task"]], references[entry["name"]][reference]
        means = {name: models[name]["metrics"][metric]["mean"] for name in MODELS}
        over = {name: (1 - mean if metric == "roc_auc" else mean) / theirs for name, mean in means.items()}
        ratios.append(over["blend"])
        measured = "; ".join(f"{name} {ratio:.3f}" for name, ratio in over.items())
        yield f"{entry['name']}, error over {reference}", measured, "blend at most 1.10"
    yield f"blend over {reference} (geometric mean)", f"{geometric_mean(ratios):.3f}", "at most 0.97"


def first_answer():
    frame = messages(2_500)
    frame.loc[::10, "topic"] = None
    seconds = asyncio.run(_until_first_news(load_table(frame)))
    yield (
        f"First predictions in Chrome, 2,500 messages of {CLASSES} classes",
        f"{seconds:.1f} s",
        "at most 10 s",
    )


def scale():
    seconds = []
    with tempfile.TemporaryDirectory() as folder:
        for rows in (10_000, 100_000):
            messages(rows).to_csv(path := Path(folder, f"{rows}.csv"), index=False)
            options = ["--target", "topic", "--weights", "compact", "--holdout", "--context-rows", "1000"]
            command = [sys.executable, "-m", "foldwise", "evaluate", path, *options, "--no-resume"]
            _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
            assert status == 0
            seconds.append(usage.ru_utime + usage.ru_stime)
            measured = f"{seconds[-1]:.0f} s of processor time, {usage.ru_maxrss / 1e3:,.0f} MB"
            yield f"Evaluating {rows:,} messages", measured, "under 1,500 MB"
    yield "Ten times the messages take", f"{seconds[1] / seconds[0]:.1f} times as long", "at most 12"


def messages(rows):
    """Of 5 to 30 words, whose frequencies follow Zipf's law. A fifth of the words depend on the topic."""
    random = np.random.RandomState(0)
    letters = np.array(list("eeeettaaooiinnsshrrdlcumwfgypbvk"))
    words = np.array(["".join(random.choice(letters, random.randint(2, 10))) for _ in range(WORDS)])
    topics, lengths = random.randint(CLASSES, size=rows), random.randint(5, 31, rows)
    ranks = (WORDS ** random.random_sample(lengths.sum())).astype(int)
    ranks += (random.random_sample(len(ranks)) < 0.2) * 97 * (1 + np.repeat(topics, lengths))
    texts = map(" ".join, np.split(words[ranks % WORDS], np.cumsum(lengths)[:-1]))
    return pd.DataFrame({"message": list(texts), "topic": [f"topic {topic}" for topic in topics]})


async def _until_first_news(table):
    async with chrome_engine(choose_models("compact", ["classifier"], print)) as chrome:
        await chrome.read(table, None, ReadOptions())
        started = time.perf_counter()
        job = await InChrome.start(chrome, "predict", "wasm", question={"target": "topic"}, options={})
        async for step in job.steps():
            if step.has_news:
                await job.ask("export", format="csv")
                break
        return time.perf_counter() - started
