"""Run an evaluation here on onnxruntime, or in headless Chrome."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from foldwise.desktop.chrome.page import ChromeEngine, chrome_engine
from foldwise.desktop.devices import open_network
from foldwise.desktop.files import TableSource, path_of
from foldwise.desktop.saved_settings import Request
from foldwise.desktop.split_files import FilePath, find_splits
from foldwise.desktop.terminal import warn
from foldwise.desktop.weights.choice import choose_models
from foldwise.desktop.weights.store import StoredModel
from foldwise.jobs.evaluate import Evaluation, Progress, Settings, check_runnable, network_kind
from foldwise.jobs.parity import Subset
from foldwise.jobs.question import Problem, prepare
from foldwise.network.backend import DESKTOP
from foldwise.splits import Splits, format_splits
from foldwise.table import ReadOptions

Watcher = Callable[[Progress], None]


@dataclass(frozen=True)
class Plan:
    """Everything that a runner needs, checked and fetched."""

    problem: Problem
    settings: Settings
    model: StoredModel | None
    path: Path | None
    reading: ReadOptions


def plan_run(
    source: TableSource, request: Request, settings: Settings, splits: FilePath | Splits | None
) -> Plan:
    table, question = request.table, request.question
    problem = prepare(table, question, find_splits(source, table, question, splits))
    check_runnable(problem, settings)
    model = (
        choose_models(request.weights, [network_kind(problem)], warn)[0] if settings.needs_network else None
    )
    return Plan(problem, settings, model, path_of(source), request.reading)


async def run_here(
    plan: Plan, watch: Watcher, subset: Subset | None = None, threads: int | None = None, device: str = "auto"
) -> Evaluation:
    network = open_network(plan.model, threads, device, plan.settings.precision) if plan.model else None
    problem = subset.of(plan.problem) if subset else plan.problem
    evaluation = Evaluation(problem, plan.settings, network.backend.device if network else DESKTOP, network)
    async with aclosing(evaluation.run()) as steps:
        async for progress in steps:
            watch(progress)
            # This backend never waits, and Ctrl-C takes effect only when the loop gets a turn.
            await asyncio.sleep(0)
    return evaluation


@asynccontextmanager
async def run_in_chrome(
    plan: Plan, runner: str, watch: Watcher, subset: Subset | None = None
) -> AsyncIterator[ChromeEngine]:
    """Run on the desktop's indices, and give the engine that holds the finished evaluation."""
    problem = plan.problem
    async with chrome_engine([plan.model] if plan.model else []) as chrome:
        await chrome.read(problem.table, plan.path, plan.reading)
        splits = format_splits(problem.splits)
        await chrome.call(
            "prepare", question=problem.question.to_json(), splits=splits, source="The desktop's split file"
        )
        await chrome.call(
            "start_evaluation",
            settings=plan.settings.to_json(),
            catalog=await chrome.catalog(),
            weights=None,
            runner=runner,
            subset=subset and asdict(subset),
        )
        while progress := await chrome.call("advance", with_report=False):
            del progress["report"]
            watch(Progress(**progress))
        yield chrome
