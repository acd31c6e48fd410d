"""The benchmark page: this browser's WebGPU adapter against its WASM."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager
from dataclasses import replace
from functools import partial
from typing import Any, Self, TypedDict

from foldwise.browser.devices import Runner, describe_adapter, open_backend
from foldwise.browser.models import CatalogModel
from foldwise.browser.workspace import workspace
from foldwise.jobs.benchmark import Benchmark, Subject, as_text, benchmark_report, cases_for
from foldwise.jobs.benchmark.report import Adapter, BenchmarkReport
from foldwise.jobs.run import Host, Job, Progress
from foldwise.network.backend import Precision
from foldwise.network.config import Config
from foldwise.network.inference import Network, Weights
from foldwise.network.layout import pack_weights
from foldwise.network.seeded import seeded_checkpoint


class _SeededModel(CatalogModel):
    async def packed(self) -> bytes:
        return pack_weights(seeded_checkpoint(self.weights.config))[1]


class BenchmarkResults(TypedDict):
    report: BenchmarkReport
    text: str


class BenchmarkJob(Job[BenchmarkResults]):
    def __init__(self, benchmark: Benchmark, adapter: Adapter, precision: Precision) -> None:
        self._benchmark, self._adapter, self._precision = benchmark, adapter, precision

    @classmethod
    async def start(
        cls, host: Host, catalog: list[Any], releases: list[Any], precision: Precision = "fp32"
    ) -> Self:
        """The site has graphs for the official `releases`, so their size needs no download."""
        adapter = await describe_adapter()
        await workspace.network.unload()
        models = [
            *(CatalogModel.from_json(entry) for entry in catalog if entry["name"] == "compact"),
            *(
                _SeededModel(Weights("seeded", "", Config(**each["config"])), each["folder"], None)
                for each in releases
            ),
        ]
        subjects = [
            Subject(
                model.weights,
                cases_for(official_size=isinstance(model, _SeededModel)),
                open_gpu=partial(_opened, model, "webgpu", precision),
                open_reference=partial(_opened, model, "wasm", "fp32"),
            )
            for model in models
            if model.weights.config.kind == "classifier"
        ]
        return cls(Benchmark(subjects, is_software=adapter["is_software"]), adapter, precision)

    async def steps(self) -> AsyncGenerator[Progress]:
        async with aclosing(self._benchmark.run()) as steps:
            async for step in steps:
                yield replace(step, has_news=True)

    def report(self) -> BenchmarkResults:
        report = benchmark_report(self._benchmark, self._adapter, self._precision)
        return {"report": report, "text": as_text(report)}


@asynccontextmanager
async def _opened(model: CatalogModel, runner: Runner, precision: Precision) -> AsyncIterator[Network]:
    backend = await open_backend(model, runner, precision)
    try:
        yield Network(model.weights, backend)
    finally:
        await backend.close()
