"""Fill blanks here on onnxruntime, or in headless Chrome."""

import base64
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from foldwise.desktop.chrome.page import chrome_engine
from foldwise.desktop.devices import open_network
from foldwise.desktop.place import Place
from foldwise.desktop.runners import Here, InChrome, Runner, Watcher
from foldwise.desktop.weights.store import StoredModel
from foldwise.findings import FindingJson
from foldwise.jobs.predict import Filling, PredictOptions
from foldwise.jobs.predict.fields import PredictReport
from foldwise.jobs.predict.run import PredictJob
from foldwise.jobs.problem import Problem
from foldwise.network.backend import DESKTOP
from foldwise.network.inference import Network
from foldwise.splits import Splits, format_splits
from foldwise.table import OutputFormat, ReadOptions, Table

Saver = Callable[[bytes | None, PredictReport], None]
"""Takes the file, if it has changed, and the report that goes with it."""


@dataclass(frozen=True)
class OpenedTable:
    table: Table
    path: Path | None
    reading: ReadOptions


@dataclass(frozen=True)
class FillPlan:
    problems: list[Problem]
    splits: Splits | None
    """Those that the user gave."""
    options: PredictOptions
    first: OpenedTable
    second: OpenedTable | None
    find_model: Callable[[], StoredModel]
    output_format: OutputFormat | None


async def fill(plan: FillPlan, place: Place, watch: Watcher, save: Saver) -> PredictReport:
    """Each answer is saved as it comes, so a run that is stopped leaves the best one so far."""
    findings: list[FindingJson] = []
    has_answer = False
    async with _open(plan, place) as run, aclosing(run.steps()) as steps:
        async for progress in steps:
            watch(progress)
            if progress.has_news and (news := await run.ask("news"))["predicted"]["rows"]:
                file = plan.output_format and await run.ask("export_if_changed", format=plan.output_format)
                findings, has_answer = file["findings"] if file else findings, True
                save(_as_bytes(file["content"]) if file else None, news)
        report: PredictReport = run.sign(await run.ask("report"))
        report["findings"] += findings
        if has_answer and not plan.output_format:
            report["predictions"] = await run.ask("predictions")
        return report


@asynccontextmanager
async def _open(plan: FillPlan, place: Place) -> AsyncIterator[Runner]:
    async def load_network() -> Network:
        return open_network(plan.find_model(), place.threads, place.device, plan.options.precision)

    filling = Filling(plan.problems, plan.options, DESKTOP, load_network, may_rethreshold=False)
    if place.runner == "desktop":
        yield Here(PredictJob(filling))
        return
    async with chrome_engine([plan.find_model()] if filling.needs_network else []) as chrome:
        for slot, source in (("table", plan.first), ("rows", plan.second)):
            if source:
                await chrome.read(source.table, source.path, source.reading, slot)
        yield await InChrome.start(
            chrome,
            "predict",
            place.runner,
            question=plan.problems[0].question.to_json(),
            options=plan.options.to_json(),
            rows_slot=plan.second and "rows",
            splits=plan.splits and format_splits(plan.splits),
        )


def _as_bytes(content: bytes | str) -> bytes:
    return base64.b64decode(content) if isinstance(content, str) else content
