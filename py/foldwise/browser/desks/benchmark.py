"""The benchmark page: this browser's WebGPU adapter against its WASM."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict
from functools import partial

from foldwise.aliases import Json
from foldwise.browser.devices import Runner, describe_adapter, open_backend
from foldwise.browser.models import Model
from foldwise.browser.turns import Turns
from foldwise.browser.workspace import Workspace, present
from foldwise.jobs.benchmark import Benchmark, BenchmarkStep, Subject, as_text, benchmark_report, cases_for
from foldwise.network.backend import Precision
from foldwise.network.config import Config
from foldwise.network.inference import Network, Weights
from foldwise.network.layout import pack_weights
from foldwise.network.seeded import seeded_checkpoint


class _SeededModel(Model):
    async def packed(self) -> bytes:
        return pack_weights(seeded_checkpoint(self.weights.config))[1]


class Desk:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._benchmark: Benchmark | None = None
        self._turns: Turns[BenchmarkStep] | None = None
        self._adapter: Json = {}
        self._precision: Precision = "fp32"

    async def adapter(self) -> Json:
        return await describe_adapter()

    async def start(self, catalog: list[Json], releases: list[Json], precision: Precision = "fp32") -> Json:
        """The site has graphs for the official `releases`, so their size needs no download."""
        await self._give_up()
        self._adapter, self._precision = await describe_adapter(), precision
        await self._workspace.network.unload()
        models = [
            *(Model.from_json(entry) for entry in catalog if entry["name"] == "compact"),
            *(
                _SeededModel(Weights("seeded", "", Config(**each["config"])), each["folder"], None)
                for each in releases
            ),
        ]
        subjects = [self._subject(model) for model in models if model.weights.config.kind == "classifier"]
        self._benchmark = Benchmark(subjects, is_software=self._adapter["is_software"])
        self._turns = Turns(self._benchmark.run(), self._workspace.network)
        return self._results()

    async def advance(self) -> Json | None:
        """Work for a turn, or until something starts that gives no progress. None means done."""
        step = await present(self._turns, "benchmark").take(lambda step: step.is_new)
        return None if step is None else {**asdict(step), **self._results()}

    async def finish(self) -> Json:
        await self._give_up()
        return self._results()

    def _subject(self, model: Model) -> Subject:
        return Subject(
            model.weights,
            cases_for(official_size=isinstance(model, _SeededModel)),
            open_gpu=partial(_opened, model, "webgpu", self._precision),
            open_reference=partial(_opened, model, "wasm", "fp32"),
        )

    def _results(self) -> Json:
        report = benchmark_report(present(self._benchmark, "benchmark"), self._adapter, self._precision)
        return {"report": report, "text": as_text(report)}

    async def _give_up(self) -> None:
        if self._turns is not None:
            await self._turns.give_up()


@asynccontextmanager
async def _opened(model: Model, runner: Runner, precision: Precision) -> AsyncIterator[Network]:
    backend = await open_backend(model, runner, precision)
    try:
        yield Network(model.weights, backend)
    finally:
        await backend.close()
