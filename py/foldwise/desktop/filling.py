"""Fill blanks here on onnxruntime, or in headless Chrome."""

from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from foldwise.desktop.chrome.page import chrome_engine
from foldwise.desktop.devices import open_network
from foldwise.desktop.place import Place
from foldwise.desktop.runners import Here, InChrome, Runner, Watcher
from foldwise.desktop.text_model import EncoderFinder
from foldwise.desktop.weights.store import StoredModel
from foldwise.flags import flag
from foldwise.jobs.predict import Filling, PredictOptions
from foldwise.jobs.predict.fields import PredictReport
from foldwise.jobs.predict.filled_table import FilledTable
from foldwise.jobs.predict.options import FillOutputOptions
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
    encoder: EncoderFinder
    output_format: OutputFormat | None
    writing: FillOutputOptions
    has_charts: bool


async def fill(
    plan: FillPlan, place: Place, watch: Watcher, save: Saver
) -> tuple[PredictReport, FilledTable]:
    """Each answer is saved as it comes, so a run that is stopped leaves the best one so far.

    The file is written here, wherever the predictions are made: only here is a frame or a pipe as it came.
    """

    async def load_network() -> Network:
        return open_network(plan.find_model(), place.threads, place.device, plan.options.precision)

    text_model = plan.encoder.text_model(place)
    filling = Filling(plan.problems, plan.options, DESKTOP, load_network, text_model, may_rethreshold=False)
    filled, written = FilledTable(filling.problem, filling.parts[0].blanks, {}), None
    async with _open(plan, place, filling) as run, aclosing(run.steps()) as steps:
        async for progress in steps:
            watch(progress)
            if progress.has_news and (news := await run.ask("news"))["predicted"]["rows"]:
                before, filled = filled, replace(filled, predictions=await run.ask("predictions"))
                is_new = filled.predictions != before.predictions
                if plan.output_format and is_new:
                    written = filled.write(plan.output_format, plan.writing)
                save(written.data if written and is_new else None, news)
        report: PredictReport = run.sign(await run.ask("report"))
        if plan.has_charts and "forecast" in report:
            report["forecast"]["series_charts"] = await run.ask("series_charts")
    report["predicted"]["columns"] += filled.marks_column(plan.writing)
    if report["command"]:
        report["command"] = " ".join([report["command"], *map(flag, plan.writing.changed())])
    if written:
        report["findings"] += [finding.to_json() for finding in written.findings]
    else:
        report["predictions"] = filled.predictions
    return report, filled


@asynccontextmanager
async def _open(plan: FillPlan, place: Place, filling: Filling) -> AsyncIterator[Runner]:
    if place.runner == "desktop":
        yield Here(PredictJob(filling))
        return
    encoder = plan.encoder.folder(plan.problems[0].encodable)
    async with chrome_engine([plan.find_model()] if filling.needs_network else [], encoder) as chrome:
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
