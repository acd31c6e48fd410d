"""An evaluation as its user meets it: planned, opened where it is to run, and saved as it goes."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from foldwise.code_digest import code_digest
from foldwise.desktop.chrome.page import chrome_engine
from foldwise.desktop.devices import open_network
from foldwise.desktop.files import TableSource, path_of
from foldwise.desktop.place import Place
from foldwise.desktop.progress import spinner
from foldwise.desktop.runners import Here, InChrome, Runner, Watcher
from foldwise.desktop.saved_settings import Request
from foldwise.desktop.saved_work import SavedWork
from foldwise.desktop.split_files import find_splits
from foldwise.desktop.terminal import warn
from foldwise.desktop.text_model import EncoderFinder
from foldwise.desktop.weights.choice import choose_models
from foldwise.desktop.weights.store import StoredModel
from foldwise.findings import FindingJson
from foldwise.jobs.evaluate import EvaluateOptions, Evaluation, check_runnable, network_kind
from foldwise.jobs.evaluate.run import EvaluateJob
from foldwise.jobs.parity import Subset
from foldwise.jobs.planning import prepare
from foldwise.jobs.problem import Problem
from foldwise.network.backend import DESKTOP
from foldwise.splits import format_splits
from foldwise.table import ReadOptions


@dataclass(frozen=True)
class Plan:
    """Everything that a runner needs, checked and fetched."""

    problem: Problem
    settings: EvaluateOptions
    model: StoredModel | None
    encoder: EncoderFinder
    path: Path | None
    reading: ReadOptions


def plan_run(source: TableSource, request: Request, settings: EvaluateOptions) -> Plan:
    table, question = request.table, request.question
    with spinner("Checking the columns"):
        problem = prepare(table, question, find_splits(source, table, question, request.splits))
    check_runnable(problem, settings)
    needs_network = settings.suited_to(problem).needs_network
    model = choose_models(request.weights, [network_kind(problem)], warn)[0] if needs_network else None
    encoder = EncoderFinder(settings.text_model, request.weights)
    return Plan(problem, settings, model, encoder, path_of(source), request.reading)


@asynccontextmanager
async def open_evaluation(
    plan: Plan, place: Place, subset: Subset | None = None, vectors: str | None = None
) -> AsyncIterator[Runner]:
    """Chrome is given the desktop's indices, and any `vectors` in place of its encoder's."""
    problem, settings, model = plan.problem, plan.settings, plan.model
    if place.runner == "desktop":
        network = open_network(model, place.threads, place.device, settings.precision) if model else None
        part, text_model = subset.of(problem) if subset else problem, plan.encoder.text_model(place)
        evaluation = Evaluation(part, settings, DESKTOP, network, text_model=text_model)
        yield Here(EvaluateJob(problem, evaluation, code_digest))
        return
    async with chrome_engine([model] if model else [], plan.encoder.folder(problem.encodable)) as chrome:
        await chrome.read(problem.source, plan.path, plan.reading)
        splits = format_splits(problem.splits)
        await chrome.call(
            "prepare", question=problem.question.to_json(), splits=splits, source="The desktop's split file"
        )
        yield await InChrome.start(
            chrome,
            "evaluate",
            place.runner,
            options=settings.to_json(),
            subset=subset and asdict(subset),
            vectors=vectors,
        )


async def work_through(run: Runner, watch: Watcher, work: SavedWork | None = None) -> None:
    """Go on from `work`, and add to it. Headless Chrome forgets everything, so its work is kept there too."""
    if work:
        await run.ask("keep_work")
        for name, record in work.records():
            await run.ask("restore", name=name, record=record)
    try:
        async with aclosing(run.steps()) as steps:
            async for progress in steps:
                if work:
                    work.store(await run.ask("changes"))
                watch(progress)
    finally:
        if work:
            work.store(await run.ask("changes", are_last=True))


async def write_predictions(run: Runner, write: Callable[[bytes], object]) -> list[FindingJson]:
    """Write all the pieces of predictions.csv, and return their findings."""
    following = 0
    findings = []
    while following is not None:
        await asyncio.sleep(0)
        piece = await run.ask("predictions", piece=following)
        following = piece["next"]
        write(piece["text"].encode())
        findings += piece["findings"]
    return findings
