"""An evaluation as its user meets it: an estimate first, then work that is saved as it finishes."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager
from typing import Protocol

from foldwise.code_digest import code_digest
from foldwise.desktop.chrome.page import ChromeEngine
from foldwise.desktop.place import Place
from foldwise.desktop.runners import Plan, Watcher, drive, start_here, start_in_chrome
from foldwise.desktop.saved_work import SavedWork
from foldwise.findings import FindingJson
from foldwise.jobs.evaluate import Evaluation, Progress, full_report, predictions_piece
from foldwise.jobs.evaluate.estimate import EstimateReport, estimate, time_device
from foldwise.jobs.evaluate.fields import EvaluationReport
from foldwise.jobs.evaluate.identity import work_key
from foldwise.jobs.evaluate.journal import Journal
from foldwise.jobs.evaluate.predictions import PredictionsPiece


class Run(Protocol):
    """An evaluation that is ready to start, here or in Chrome."""

    async def key(self) -> str: ...

    async def estimate(self, saved: list[str]) -> EstimateReport: ...

    async def finish(self, watch: Watcher, work: SavedWork | None) -> EvaluationReport:
        """Go on from `work` and add to it, and return the report."""

    async def predictions(self, piece: int) -> PredictionsPiece: ...


@asynccontextmanager
async def open_run(plan: Plan, place: Place) -> AsyncIterator[Run]:
    if place.runner == "desktop":
        yield _Here(start_here(plan, threads=place.threads, device=place.device))
    else:
        async with start_in_chrome(plan, place.runner) as chrome:
            yield _InChrome(chrome, plan.problem.table.name)


async def write_predictions(run: Run, write: Callable[[bytes], object]) -> list[FindingJson]:
    """All the pieces of predictions.csv. It returns their findings."""
    following: int | None = 0
    findings = []
    while following is not None:
        piece = await run.predictions(following)
        following = piece["next"]
        write(piece["text"].encode())
        findings += piece["findings"]
    return findings


class _Here:
    def __init__(self, evaluation: Evaluation) -> None:
        self._evaluation = evaluation

    async def key(self) -> str:
        return work_key(self._evaluation, code_digest())

    async def estimate(self, saved: list[str]) -> EstimateReport:
        await drive(time_device(self._evaluation), lambda _: None)
        return estimate(self._evaluation, saved)

    async def finish(self, watch: Watcher, work: SavedWork | None) -> EvaluationReport:
        steps = self._saving(work) if work else self._evaluation.run()
        await drive(steps, watch)
        return full_report(self._evaluation)

    async def predictions(self, piece: int) -> PredictionsPiece:
        await asyncio.sleep(0)
        return predictions_piece(self._evaluation, piece)

    async def _saving(self, work: SavedWork) -> AsyncGenerator[Progress]:
        self._evaluation.journal = journal = Journal(work.key)
        for name, record in work.records():
            journal.restore(name, record)
        try:
            async with aclosing(self._evaluation.run()) as steps:
                async for progress in steps:
                    work.store(journal.take_changes())
                    yield progress
        finally:
            work.store(journal.take_changes(at_once=not self._evaluation.is_final))


class _InChrome:
    """Headless Chrome forgets everything, so its work is stored where the desktop's is."""

    def __init__(self, chrome: ChromeEngine, table_name: str) -> None:
        self._chrome, self._table_name = chrome, table_name

    async def key(self) -> str:
        return str(await self._chrome.call("runs.key"))

    async def estimate(self, saved: list[str]) -> EstimateReport:
        estimated: EstimateReport | None = None
        while estimated is None:
            estimated = await self._chrome.call("runs.estimate", saved=saved)
        return estimated

    async def finish(self, watch: Watcher, work: SavedWork | None) -> EvaluationReport:
        chrome = self._chrome
        if work:
            await chrome.call("runs.keep_work")
            for name, record in work.records():
                await chrome.call("runs.restore", name=name, record=record)
        while progress := await chrome.call("advance", with_report=False):
            if work:
                work.store(progress.pop("changes"))
            del progress["report"]
            watch(Progress(**progress))
        if work:
            work.store(await chrome.call("runs.last_changes"))
        report: EvaluationReport = await chrome.call("finish_evaluation")
        report["table"]["name"] = self._table_name
        report["run"]["versions"]["chrome"] = chrome.version
        return report

    async def predictions(self, piece: int) -> PredictionsPiece:
        found: PredictionsPiece = await self._chrome.call("predictions", piece=piece)
        return found
