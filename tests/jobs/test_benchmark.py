"""The benchmark's verdicts and its time guard. The CPU plays the GPU, with faults and a clock of its own."""

import asyncio
import json
from contextlib import aclosing, nullcontext
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from foldwise.desktop.weights.choice import compact_checkpoint
from foldwise.errors import UnavailableError
from foldwise.jobs.benchmark import Benchmark, Case, Subject, as_text, benchmark_report, job
from foldwise.jobs.benchmark.report import BenchmarkReport
from foldwise.network.checkpoint import read_checkpoint
from foldwise.network.seeded import seeded_checkpoint
from tests.support.conforming import check
from tests.support.networks import load_network

SMALL, QUICK, LARGE = Case("parity", 45, 3), Case("speed", 60, 3, 2, 1.0), Case("speed", 600, 12, 1, 0.1)


class Gpu:
    """Each read takes `seconds`, of which the first also spends a minute compiling."""

    def __init__(self, backend, seconds=0.2, error=0.0, fails_at=None):
        self._backend, self._seconds, self._error, self._fails_at = backend, seconds, error, fails_at
        self.reads = 0

    def __getattr__(self, name):
        return getattr(self._backend, name)

    def now(self):
        return self.reads * self._seconds + self.usage().compile_seconds

    def usage(self):
        return replace(self._backend.usage(), compile_seconds=60.0 * (self.reads > 0))

    async def read(self, tensor):
        if self.reads == self._fails_at:
            raise UnavailableError("The GPU was lost.")
        self.reads += 1
        return await self._backend.read(tensor) * np.float32(1 + self._error)


@pytest.fixture(scope="module")
def network():
    return load_network(compact_checkpoint("classifier"), threads=1)


@pytest.fixture
def run(network, monkeypatch):
    def run(cases, *, is_software=False, steps=None, **faults):
        gpu = Gpu(network.backend, **faults)
        monkeypatch.setattr(job, "time", SimpleNamespace(perf_counter=gpu.now))
        sides = (lambda: nullcontext(replace(network, backend=gpu)), lambda: nullcontext(network))
        benchmark = Benchmark([Subject(network.weights, cases, *sides)], is_software=is_software)

        async def drive():
            shares = []
            async with aclosing(benchmark.run()) as running:
                while len(shares) != steps and (step := await anext(running, None)):
                    shares.append(step.share)
            assert shares == sorted(shares)

        asyncio.run(drive())
        report = benchmark_report(benchmark, {"name": "Test", "is_software": is_software}, "fp32")
        check(report, BenchmarkReport)
        return json.loads(json.dumps(report, allow_nan=False)), gpu

    return run


def test_splits_are_timed_without_compiling_and_set_against_their_aims(run):
    report, _ = run([QUICK, SMALL, replace(QUICK, aim_seconds=0.3)])
    (model,) = report["models"]
    assert report["verdict"] == {"passed": True, "sentence": "This GPU gives the CPU's answers."}
    assert [row["split_seconds"] for row in model["speed"]] == [pytest.approx([0.4] * 3)] * 2
    assert ([row["meets_aim"] for row in model["speed"]], model["compile_seconds"]) == ([True, False], 60)
    assert "A split of 60 × 3, 2 members: 0.40 s, which misses the aim of 0.3 s." in as_text(report)


def test_a_gpu_that_is_slightly_wrong_fails(run):
    report, _ = run([SMALL], error=0.005)
    assert report["verdict"]["passed"] is False
    assert 1e-4 < report["models"][0]["parity"][0]["difference"] < 1e-2


def test_a_software_adapter_gets_a_verdict_and_no_time(run):
    report, gpu = run([SMALL, QUICK], is_software=True)
    (model,) = report["models"]
    assert (report["verdict"]["passed"], gpu.reads) == (True, 1)
    assert [model["load_seconds"], model["compile_seconds"], model["speed"][0]["seconds"]] == [None] * 3
    assert "its speed is not reported" in as_text(report)


def test_a_case_that_would_take_too_long_is_not_started(run):
    report, gpu = run([SMALL, LARGE], seconds=10)
    assert (report["models"][0]["speed"][0]["status"], gpu.reads) == ("too_slow", 1)
    assert report["verdict"]["passed"] is True


def test_a_case_that_outruns_the_limit_is_given_up(run):
    report, gpu = run([QUICK], seconds=50)
    assert (report["models"][0]["speed"][0]["status"], report["verdict"]["passed"]) == ("too_slow", None)
    assert gpu.reads <= QUICK.members


def test_a_failure_is_reported_beside_what_was_found_before_it(run):
    report, _ = run([SMALL, QUICK], fails_at=2)
    (model,) = report["models"]
    assert (model["parity"][0]["passed"], model["speed"][0]["summary"]) == (True, "Failed. The GPU was lost.")
    assert report["verdict"]["passed"] is False


def test_stopping_at_once_gives_no_verdict(run):
    report, _ = run([SMALL], steps=1)
    assert (report["partial"], report["verdict"]["passed"]) == (True, None)


def test_seeded_weights_have_the_tensors_that_upstream_saves():
    saved = read_checkpoint(compact_checkpoint("classifier").read_bytes())
    shapes = [
        {name: x.shape for name, x in each.tensors.items()}
        for each in (saved, seeded_checkpoint(saved.config))
    ]
    assert shapes[0] == shapes[1]
