"""Fill blanks here on onnxruntime, or in headless Chrome."""

import base64
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from foldwise.desktop.chrome.page import chrome_engine
from foldwise.desktop.devices import open_network
from foldwise.desktop.place import Place
from foldwise.desktop.runners import drive
from foldwise.desktop.weights.store import StoredModel
from foldwise.findings import FindingJson
from foldwise.jobs.predict import Filling, PredictOptions, Step, fill_report
from foldwise.jobs.predict.answer import Answer
from foldwise.jobs.predict.fields import PredictReport
from foldwise.jobs.problem import Problem
from foldwise.network.backend import DESKTOP
from foldwise.network.inference import Network
from foldwise.splits import Splits, format_splits
from foldwise.table import OutputFormat, ReadOptions, Table

Saver = Callable[[bytes | None, PredictReport], None]
"""Takes the file, if it has changed, and the report that goes with it."""


@dataclass(frozen=True)
class Source:
    table: Table
    path: Path | None
    reading: ReadOptions


@dataclass(frozen=True)
class FillPlan:
    problems: list[Problem]
    splits: Splits | None
    """Those that the user gave."""
    options: PredictOptions
    first: Source
    second: Source | None
    find_model: Callable[[], StoredModel]
    output_format: OutputFormat | None

    def filling(self, threads: int | None = None, device: str = "auto") -> Filling:
        async def load_network() -> Network:
            return open_network(self.find_model(), threads, device, self.options.precision)

        return Filling(self.problems, self.options, DESKTOP, load_network, may_rethreshold=False)


async def fill(plan: FillPlan, place: Place, watch: Callable[[Step], None], save: Saver) -> PredictReport:
    """Each answer is saved as it comes, so a run that is stopped leaves the best one so far."""
    if place.runner == "desktop":
        return await _fill_here(plan, plan.filling(place.threads, place.device), watch, save)
    return await _fill_in_chrome(plan, place.runner, watch, save)


async def _fill_here(
    plan: FillPlan, filling: Filling, watch: Callable[[Step], None], save: Saver
) -> PredictReport:
    saved: Answer | None = None
    findings: list[FindingJson] = []

    def save_news(step: Step) -> None:
        nonlocal saved, findings
        watch(step)
        if step.has_news and filling.answer:
            written = None
            if plan.output_format and filling.answer is not saved:
                saved, written = filling.answer, filling.answer.write(plan.output_format)
                findings = [finding.to_json() for finding in written.findings]
            save(written.data if written else None, fill_report(filling))

    await drive(filling.run(), save_news)
    report = fill_report(filling)
    report["findings"] += findings
    return (
        report
        if plan.output_format or not filling.answer
        else report | {"predictions": filling.answer.to_json()}
    )


async def _fill_in_chrome(
    plan: FillPlan, runner: str, watch: Callable[[Step], None], save: Saver
) -> PredictReport:
    needs_network = plan.filling().needs_network
    async with chrome_engine([plan.find_model()] if needs_network else []) as chrome:
        for slot, source in (("table", plan.first), ("rows", plan.second)):
            if source:
                await chrome.read(source.table, source.path, source.reading, slot)
        await chrome.call(
            "fill.start",
            question=plan.problems[0].question.to_json(),
            options=plan.options.to_json(),
            catalog=await chrome.catalog(),
            weights=None,
            runner=runner,
            rows_slot=plan.second and "rows",
            splits=plan.splits and format_splits(plan.splits),
        )
        findings = []
        while step := await chrome.call("fill.advance"):
            if (news := step.pop("report")) and plan.output_format:
                written = await chrome.call("fill.export", format=plan.output_format)
                findings = written["findings"]
                save(base64.b64decode(written["base64"]), news)
            watch(Step(**step))
        report: PredictReport = await chrome.call("fill.finish")
        report["findings"] += findings
        report["run"]["versions"]["chrome"] = chrome.version
        return (
            report if plan.output_format else report | {"predictions": await chrome.call("fill.predictions")}
        )
