"""The size of a GPU's calls. The GPU computes nothing, and the clock moves by the work that it is given."""

import asyncio
from dataclasses import replace

import numpy as np
import pytest

from foldwise.desktop.weights import official
from foldwise.desktop.weights.choice import compact_checkpoint
from foldwise.network import gauge
from foldwise.network.backend import Device
from foldwise.network.checkpoint import read_checkpoint
from foldwise.network.chunks import TEST_ROWS, most_rows
from foldwise.network.inference import Network, Weights
from tests.network.test_chunks import Watched
from tests.network.test_graphs import random_table
from tests.support.networks import forward, load_network

GPU = Device("webgpu", "webgpu", largest_tensor_bytes=2**29, has_watchdog=True)
OFFICIAL = official.CONFIGS["regressor"]
COMPACT = read_checkpoint(compact_checkpoint("regressor").read_bytes()).config
INTEGRATED, DISCRETE = 20e9, 10e12
"""Operations a second. The first spends 2 s on one dispatch of attention, if the chunks take no heed."""


class Shapes:
    """A GPU whose tensors are shapes. It counts a call's operations from those, by its own reckoning."""

    def __init__(self, config, speed, device=GPU):
        self.config, self.speed, self.device = config, speed, device
        self.now, self.calls, self.held, self.compiling = 0.0, [], 0, []

    def clock(self):
        return self.now

    def longest(self, prefix=""):
        return max(seconds for graph, seconds in self.calls if graph.startswith(prefix))

    async def run(self, graph, inputs):
        flops, shapes = self._work(graph, {name: each.shape for name, each in inputs.items()})
        self.calls.append((graph, flops / self.speed))
        self.now += flops / self.speed + (self.compiling.pop() if self.compiling and flops else 0)
        self.held += len(shapes)
        return {name: np.broadcast_to(np.float32(0), shape) for name, shape in shapes.items()}

    async def read(self, tensor):
        return tensor

    async def wait(self):
        pass

    def release(self, tensors):
        self.held -= len(list(tensors))

    def _work(self, graph, given):
        config = self.config
        cell, row, points = config.embed_dim, config.row_dim, config.col_num_inds

        def block(width, queries, keys):
            return queries * 2 * width * (width * (4 + 2 * config.ff_factor) + 2 * keys)

        def memory(blocks, *shape):
            return {f"{part}_{index}": shape for index in blocks for part in ("keys", "values")}

        if graph == "join":
            return 0, {"joined": (given["first"][0] + given["second"][0], *given["first"][1:])}
        if graph.endswith("columns"):
            columns, rows, _ = given["groups"]
            flops = columns * config.col_num_blocks * block(cell, rows, points)
            summaries = memory(range(config.col_num_blocks), columns * points, cell)
            return flops * (1 if graph == "query_columns" else 1.5), {
                "cells": (columns, rows, cell),
                **summaries,
            }
        rows = given["span"][1] - given["span"][0] if "span" in given else given["rows"][0]
        if graph == "mix_rows":
            tokens = given["cells"][0] + config.row_num_cls
            return rows * (config.row_num_blocks - 1) * block(cell, tokens, tokens), {
                "summaries": (rows, row)
            }
        index = -1 if graph == "enter_context" else int(graph.removeprefix("context_"))
        flops = rows * 4 * row * row if index < 0 else block(row, rows, given[f"keys_{index}"][0])
        if index == config.icl_num_blocks - 1:
            return flops, {"outputs": (rows, config.output_dim)}
        return flops, {"next_rows": (rows, row), **memory([index + 1], given["known"][1], row)}


@pytest.fixture
def network_on(monkeypatch):
    def network_on(*kind, **more):
        gpu = Shapes(*kind, **more)
        monkeypatch.setattr(gauge, "perf_counter", gpu.clock)
        return Network(Weights("shapes", "", gpu.config), gpu)

    return network_on


def run(network, rows, columns, tested=TEST_ROWS + 200):
    network.backend.calls.clear()
    forward(network, np.zeros((rows, columns)), np.zeros(rows), np.zeros((tested, columns)))
    assert network.backend.held == 0
    return network.backend


@pytest.mark.parametrize(("config", "columns"), [(OFFICIAL, 20), (OFFICIAL, 500), (COMPACT, 20)])
def test_at_the_default_limit_a_slow_gpu_gets_calls_of_about_a_quarter_of_a_second(
    network_on, config, columns
):
    rows = most_rows(config, GPU, columns)
    assert (
        run(network_on(config, INTEGRATED, replace(GPU, has_watchdog=False)), rows, columns).longest() > 1.5
    )
    gpu = run(network_on(config, INTEGRATED), rows, columns)
    assert gpu.longest() < 1, "a whole column, which cannot be cut, is dozens of dispatches"
    assert 0.125 < gpu.longest("context_0") < 0.4
    assert gpu.longest("mix_rows") < 0.4
    assert gpu.longest("query_columns") < 0.4


@pytest.mark.parametrize("speed", [1e9, 7e9, 150e9, 1e12])
def test_it_starts_small_and_no_timed_call_is_long_at_any_speed(network_on, speed):
    gpu = run(network_on(OFFICIAL, speed), 1_500, 3, tested=10)
    (_, _), (graph, first) = gpu.calls[:2]
    assert graph == "context_11"
    assert first * speed < 0.7e9
    assert gpu.longest("context") < 0.7


def test_a_fast_gpu_keeps_its_large_chunks_and_is_timed_once(network_on):
    free = len(run(network_on(OFFICIAL, DISCRETE, replace(GPU, has_watchdog=False)), 5_000, 20).calls)
    network = network_on(OFFICIAL, DISCRETE)
    assert free < len(run(network, 5_000, 20).calls) <= free + 6
    assert len(run(network, 5_000, 20).calls) == free


def test_a_small_table_needs_no_timing(network_on):
    assert run(network_on(COMPACT, INTEGRATED), 500, 10, tested=100).calls[0][0] == "encode_columns"


def test_a_shader_that_compiles_does_not_pass_for_a_slow_gpu(network_on):
    steady, compiling = (network_on(OFFICIAL, DISCRETE) for _ in range(2))
    compiling.backend.compiling = [3.0]
    calls = [
        sum(graph == "context_0" for graph, _ in run(each, 5_000, 20).calls) for each in (compiling, steady)
    ]
    assert calls[0] == calls[1]


def test_a_gpu_that_has_slowed_down_is_timed_afresh(network_on):
    network = network_on(OFFICIAL, 30 * INTEGRATED)
    gpu = run(network, 5_000, 20)
    gpu.speed, gpu.now = INTEGRATED, gpu.now + 200
    assert run(network, 5_000, 20).longest() < 0.7


def test_on_a_slow_gpu_progress_and_stopping_come_about_every_second(network_on):
    network = network_on(OFFICIAL, INTEGRATED)

    async def times():
        steps = network.predict(np.zeros((3_000, 20)), np.zeros(3_000), np.zeros((10, 20)))
        return [network.backend.now async for _ in steps]

    assert np.diff(asyncio.run(times())).max() < 2


def test_the_real_graphs_can_be_timed_and_give_the_same_answer_in_the_chunks_that_follow(monkeypatch):
    network = load_network(compact_checkpoint("classifier"), threads=1)
    table, ticks = random_table(network.config, 900, 1_100, 6), iter(range(0, 100, 2))
    slow = Watched(network.backend, GPU.largest_tensor_bytes)
    slow.device = GPU
    monkeypatch.setattr(gauge, "perf_counter", lambda: next(ticks))
    outputs = forward(Network(network.weights, slow), *table)
    np.testing.assert_allclose(outputs, forward(network, *table), rtol=0, atol=1e-4)
    assert all(slow.graphs.count(graph) > 2 for graph in ("encode_columns", "mix_rows", "context_0"))
    assert slow.held == {}
