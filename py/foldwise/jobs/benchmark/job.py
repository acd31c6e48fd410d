"""A benchmark in progress. Whoever drives it sees every step, and stops it by not asking for the next."""

import time
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from foldwise.errors import UnavailableError
from foldwise.jobs.benchmark.cases import Case, Subject
from foldwise.jobs.run import Progress
from foldwise.learners.learner import Fit, Fold, Prediction
from foldwise.learners.tabicl import TabICL
from foldwise.network.backend import Device, Usage
from foldwise.network.inference import Network

LONGEST_SPLIT_SECONDS = 45.0
# Even a fast GPU may take this long over its first, small split, so it says nothing about a large one.
_OVERHEAD_SECONDS = 3.0

Status = Literal["waiting", "done", "software", "too_slow", "failed"]


@dataclass
class CaseRun:
    case: Case
    status: Status = "waiting"
    error: str | None = None
    seconds: list[float] = field(default_factory=list)
    """Of each split on the GPU, without the time in which shaders compiled."""
    prediction: Prediction | None = None
    """The GPU's, for the first split."""
    difference: float | None = None
    """The largest between the two devices' probabilities."""


@dataclass
class SubjectRun:
    subject: Subject
    results: list[CaseRun]
    device: Device | None = None
    usage: Usage | None = None


class Benchmark:
    def __init__(
        self, subjects: Sequence[Subject], *, is_software: bool, limit: float = LONGEST_SPLIT_SECONDS
    ) -> None:
        """A case whose split would take more than `limit` seconds is left out, or given up when it does.

        A software adapter runs only the first case, which is to be one of parity.
        """
        self.runs = [SubjectRun(each, [CaseRun(case) for case in each.cases]) for each in subjects]
        self.is_software, self.limit, self.is_complete = is_software, limit, False
        self._largest_run: tuple[float, float] | None = None
        """Its operations and its seconds."""

    async def run(self) -> AsyncGenerator[Progress]:
        reached, results = 0.0, [result for tested in self.runs for result in tested.results]
        for tested in self.runs:
            on_the_gpu = self._on_the_gpu(tested)
            for stage in (on_the_gpu, self._on_the_reference(tested)):
                try:
                    async with aclosing(stage) as steps:
                        async for step in steps:
                            settled = sum(result.status != "waiting" for result in results)
                            reached = max(reached, (settled + step.share) / len(results))
                            yield replace(step, share=reached)
                except (UnavailableError, MemoryError) as error:
                    cause = str(error) if isinstance(error, UnavailableError) else "Memory ran out."
                    # Answers that the GPU gave before it failed can still be compared.
                    _fail(tested, cause, spare_answered=stage is on_the_gpu)
        self.is_complete = True

    async def _on_the_gpu(self, tested: SubjectRun) -> AsyncGenerator[Progress]:
        name = tested.subject.weights.name
        if not self._worth_running(tested, tested.results[0]):
            for result in tested.results:
                result.status = tested.results[0].status
            return
        yield Progress(0.0, f"Loading the {name} weights, and checking a known answer", is_urgent=True)
        async with tested.subject.open_gpu() as network:
            for result in tested.results:
                if self._worth_running(tested, result):
                    doing = f"The {name} weights on {result.case.title}"
                    yield Progress(0.0, doing, is_urgent=True)
                    async with aclosing(self._measure(network, result)) as shares:
                        async for share in shares:
                            yield Progress(share, doing)
                tested.device, tested.usage = network.backend.device, network.backend.usage()

    async def _measure(self, network: Network, result: CaseRun) -> AsyncGenerator[float]:
        case = result.case
        folds = case.folds()[: 1 if case.purpose == "parity" else None]

        def clock() -> float:
            return time.perf_counter() - network.backend.usage().compile_seconds

        for done, fold in enumerate(folds):
            started = clock()
            async with aclosing(TabICL(network, case.members).fit(fold)) as steps:
                async for step in steps:
                    if isinstance(step, Fit):
                        result.prediction = result.prediction or step.prediction
                    elif clock() - started > self.limit:
                        result.status = "too_slow"
                        break
                    else:
                        yield (done + step) / len(folds)
            run = (case.operations(network.config), clock() - started)
            self._largest_run = max(run, self._largest_run or run)
            if result.status == "too_slow":
                return
            result.seconds.append(run[1])
            if sum(result.seconds) + run[1] > self.limit:
                break
        if case.purpose == "speed":
            result.status = "done"

    async def _on_the_reference(self, tested: SubjectRun) -> AsyncGenerator[Progress]:
        pending = [(each, each.prediction) for each in tested.results if each.status == "waiting"]
        if not pending:
            return
        doing = f"The same splits with the {tested.subject.weights.name} weights on the CPU"
        yield Progress(0.0, doing, is_urgent=True)
        async with tested.subject.open_reference() as network:
            for result, theirs in pending:
                assert theirs is not None
                async with aclosing(_repeat(network, result.case.folds()[0], theirs)) as steps:
                    async for step in steps:
                        if isinstance(step, Fit):
                            result.difference, result.status = _difference(step.prediction, theirs), "done"
                        else:
                            yield Progress(step, doing)

    def _worth_running(self, tested: SubjectRun, result: CaseRun) -> bool:
        if self.is_software and result is not self.runs[0].results[0]:
            result.status = "software"
        elif self._largest_run:
            operations, seconds = self._largest_run
            growth = result.case.operations(tested.subject.weights.config) / operations
            if (seconds - _OVERHEAD_SECONDS) * growth > self.limit:
                result.status = "too_slow"
        return result.status == "waiting"


def _fail(tested: SubjectRun, error: str, *, spare_answered: bool) -> None:
    for result in tested.results:
        is_answered = result.case.purpose == "parity" and result.prediction is not None
        if result.status == "waiting" and not (spare_answered and is_answered):
            result.status, result.error = "failed", error


def _repeat(network: Network, fold: Fold, theirs: Prediction) -> AsyncGenerator[float | Fit]:
    """With the GPU's sample of the rows and columns, if it took one."""
    columns = len(theirs.context_columns or fold.features)
    return TabICL(network, theirs.members or 1, theirs.context_rows, columns).fit(fold)


def _difference(ours: Prediction, theirs: Prediction) -> float | None:
    gap = float(np.abs(ours.values - theirs.values).max())
    return gap if np.isfinite(gap) and ours.input_digest == theirs.input_digest else None
