"""How long the page's engine takes to fill a tenth of churn's rows, on WASM with the compact weights."""

import asyncio
import os
import time
from pathlib import Path

import pandas as pd

from foldwise.desktop.chrome.page import chrome_engine
from foldwise.desktop.files import load_table
from foldwise.desktop.runners import InChrome
from foldwise.desktop.weights.choice import choose_models
from foldwise.table import ReadOptions


def run():
    if "FOLDWISE_TEST_DATA" not in os.environ:
        yield "The first answer", "not measured: FOLDWISE_TEST_DATA is not set", ""
        return
    frame = pd.read_csv(Path(os.environ["FOLDWISE_TEST_DATA"], "tables/churn.csv"))
    frame.loc[::10, "churn"] = None
    news, longest_turn, report = asyncio.run(_fill(load_table(frame)))
    yield "First predictions exported", f"{news[0]:.1f} s", "within about 30 s"
    yield "Their cross-validation done", f"{news[1]:.1f} s", ""
    ran = f"{report['run']['ensemble']} members, {report['run']['context_rows']} rows"
    yield "TabICL's share, after that", f"{news[-1] - news[1]:.1f} s ({ran})", "the budget, 60 s"
    yield "Longest wait for a stop, without TabICL", f"{longest_turn:.2f} s", "at most 1 s"


async def _fill(table):
    async with chrome_engine(choose_models("compact", ["classifier"], print)) as chrome:
        await chrome.read(table, None, ReadOptions())
        started, news, longest_turn = time.perf_counter(), [], 0
        run = await InChrome.start(chrome, "predict", "wasm", question={"target": "churn"}, options={})
        asked = time.perf_counter()
        async for step in run.steps():
            if step.stage != "tabicl":
                longest_turn = max(longest_turn, time.perf_counter() - asked)
            if step.has_news:
                await run.ask("export", format="csv")
                news.append(time.perf_counter() - started)
            asked = time.perf_counter()
        return [*news, time.perf_counter() - started], longest_turn, await run.ask("report")
