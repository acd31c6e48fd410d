"""Run an evaluation here on onnxruntime, or in headless Chrome."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TypeVar

from foldwise.desktop.chrome.page import ChromeEngine, chrome_engine
from foldwise.desktop.devices import open_network
from foldwise.desktop.files import TableSource, path_of
from foldwise.desktop.progress import spinner
from foldwise.desktop.saved_settings import Request
from foldwise.desktop.split_files import find_splits
from foldwise.desktop.terminal import warn
from foldwise.desktop.weights.choice import choose_models
from foldwise.desktop.weights.store import StoredModel
from foldwise.jobs.evaluate import EvaluateOptions, Evaluation, Progress, check_runnable, network_kind
from foldwise.jobs.parity import Subset
from foldwise.jobs.planning import prepare
from foldwise.jobs.problem import Problem
from foldwise.network.backend import DESKTOP
from foldwise.splits import format_splits
from foldwise.table import ReadOptions

Step = TypeVar("Step")
Watcher = Callable[[Progress], None]


@dataclass(frozen=True)
class Plan:
    """Everything that a runner needs, checked and fetched."""

    problem: Problem
    settings: EvaluateOptions
    model: StoredModel | None
    path: Path | None
    reading: ReadOptions


def plan_run(source: TableSource, request: Request, settings: EvaluateOptions) -> Plan:
    table, question = request.table, request.question
    with spinner("Checking the columns"):
        problem = prepare(table, question, find_splits(source, table, question, request.splits))
    check_runnable(problem, settings)
    model = (
        choose_models(request.weights, [network_kind(problem)], warn)[0] if settings.needs_network else None
    )
    return Plan(problem, settings, model, path_of(source), request.reading)


def start_here(
    plan: Plan, subset: Subset | None = None, threads: int | None = None, device: str = "auto"
) -> Evaluation:
    network = open_network(plan.model, threads, device, plan.settings.precision) if plan.model else None
    problem = subset.of(plan.problem) if subset else plan.problem
    return Evaluation(problem, plan.settings, network.backend.device if network else DESKTOP, network)


async def run_here(
    plan: Plan, watch: Watcher, subset: Subset | None = None, threads: int | None = None, device: str = "auto"
) -> Evaluation:
    evaluation = start_here(plan, subset, threads, device)
    await drive(evaluation.run(), watch)
    return evaluation


async def drive(work: AsyncGenerator[Step], watch: Callable[[Step], None]) -> None:
    async with aclosing(work) as steps:
        async for step in steps:
            watch(step)
            # The desktop's backends never wait, and Ctrl-C takes effect only when the loop gets a turn.
            await asyncio.sleep(0)


@asynccontextmanager
async def start_in_chrome(
    plan: Plan, runner: str, subset: Subset | None = None
) -> AsyncIterator[ChromeEngine]:
    """An engine that is ready to run on the desktop's indices."""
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
        yield chrome


@asynccontextmanager
async def run_in_chrome(
    plan: Plan, runner: str, watch: Watcher, subset: Subset | None = None
) -> AsyncIterator[ChromeEngine]:
    """Give the engine that holds the finished evaluation."""
    async with start_in_chrome(plan, runner, subset) as chrome:
        while progress := await chrome.call("advance", with_report=False):
            del progress["report"]
            watch(Progress(**progress))
        yield chrome
