import asyncio
from dataclasses import replace

import numpy as np
import pytest

from foldwise.desktop.weights import official
from foldwise.network.backend import DESKTOP, WASM, Device
from foldwise.network.chunks import TEST_ROWS, Chunks, most_rows
from foldwise.network.inference import RowOutputs
from tests.network.test_graphs import TOLERANCE, random_table, upstream
from tests.support.checkpoints import load_module
from tests.support.networks import forward, load_network

GPU = Device("webgpu", "webgpu", largest_tensor_bytes=2**29)
OFFICIAL = official.CONFIGS["classifier"]


class Watched:
    """A backend on a device with small tensors, which notes its calls and the bytes that it holds."""

    def __init__(self, backend, largest_tensor_bytes):
        self.device = replace(backend.device, largest_tensor_bytes=largest_tensor_bytes)
        self.graphs, self.held, self.peak, self.largest, self.reads = [], {}, 0, 0, 0
        self._backend = backend

    async def run(self, graph, inputs):
        outputs = await self._backend.run(graph, inputs)
        self.graphs.append(graph)
        self.held |= {id(tensor): tensor for tensor in outputs.values()}
        self.peak = max(self.peak, sum(tensor.nbytes for tensor in self.held.values()))
        self.largest = max(self.largest, *(tensor.nbytes for tensor in outputs.values()))
        return outputs

    async def read(self, tensor):
        self.reads += 1
        return tensor

    async def wait(self):
        pass

    def release(self, tensors):
        for tensor in tensors:
            del self.held[id(tensor)]


def watched(network, largest_tensor_bytes=DESKTOP.largest_tensor_bytes):
    return replace(network, backend=Watched(network.backend, largest_tensor_bytes))


@pytest.fixture
def classifier(seeded_checkpoint):
    return load_network(seeded_checkpoint("compact", "classifier"))


def cell_bytes(config, rows, columns):
    return 4 * config.embed_dim * rows * columns


@pytest.mark.parametrize("kind", ["classifier", "regressor"])
@pytest.mark.parametrize(("room", "stage_1"), [(1.0, "encode_columns"), (0.9, "summarize_columns")])
def test_every_stage_in_chunks_matches_the_pytorch_module(seeded_checkpoint, kind, room, stage_1):
    path = seeded_checkpoint("compact", kind)
    network = load_network(path)
    limit = int(room * cell_bytes(network.config, 61 + 30, 13))
    network, table = watched(network, limit), random_table(network.config, 61, 30, 13)
    np.testing.assert_allclose(
        forward(network, *table), upstream(load_module(path), *table), rtol=0, atol=TOLERANCE
    )
    assert all(network.backend.graphs.count(graph) > 1 for graph in (stage_1, "mix_rows", "context_0"))
    assert network.backend.largest <= limit
    assert (network.backend.reads, network.backend.held) == (1, {})


@pytest.mark.parametrize("room", [1.0, 0.9])
def test_many_classes_in_chunks_give_the_same_answer_and_read_only_logits(classifier, room):
    train, _, test = random_table(classifier.config, 120, 30, 9)
    labels = np.random.default_rng(0).permutation(np.arange(120) % 23)
    small = watched(classifier, int(room * cell_bytes(classifier.config, 150, 9)))
    whole = forward(classifier, train, labels, test)
    np.testing.assert_allclose(forward(small, train, labels, test), whole, rtol=0, atol=1e-5)
    assert small.backend.reads == 4, "the root of the tree of classes, and its three leaves"
    assert small.backend.held == {}


@pytest.mark.parametrize("classes", [3, 12])
def test_later_runs_of_test_rows_get_the_first_runs_answers_in_no_more_memory(classifier, classes):
    train, _, test = random_table(classifier.config, 40, TEST_ROWS, 2)
    labels, short, long = np.arange(40) % classes, watched(classifier), watched(classifier)
    once = forward(short, train, labels, np.vstack([test, test]))[:TEST_ROWS]
    again = forward(long, train, labels, np.vstack([test, test, test, test[:1]]))
    np.testing.assert_allclose(again, np.vstack([once, once, once, once[:1]]), rtol=0, atol=1e-5)
    assert long.backend.peak == short.backend.peak <= classifier.pass_bytes(40, 2, classes)


def test_a_long_encode_reports_progress_and_can_be_stopped(classifier, monkeypatch):
    monkeypatch.setattr(Chunks, "flops_a_step", 10**6)
    network, table = watched(classifier, 100_000), random_table(classifier.config, 100, 5, 6)

    async def shares(most):
        steps, seen = network.predict(*table), []
        while len(seen) < most and not isinstance(step := await anext(steps), RowOutputs):
            seen.append(step)
        await steps.aclose()
        return seen

    assert asyncio.run(shares(2))[-1] < 0.3
    assert "enter_context" not in network.backend.graphs
    assert network.backend.held == {}
    steps = np.diff([0, *asyncio.run(shares(1000)), 1])
    assert 0 <= steps.min() < steps.max() < 0.2


@pytest.mark.parametrize("keys", [4_096, 10_000, 48_000])
def test_wasm_attention_stays_within_its_32_bit_count_and_its_heap(keys):
    for config in (OFFICIAL, replace(OFFICIAL, icl_nhead=1)):
        chunks = Chunks(config, WASM, keys, 20).of_queries(range(keys))
        queries = max(map(len, chunks))
        assert [row for chunk in chunks for row in chunk] == list(range(keys))
        assert 2 * queries * keys * config.row_dim // config.icl_nhead < 2**31
        assert 4 * config.icl_nhead * queries * keys <= 2**26


@pytest.mark.parametrize("device", [DESKTOP, WASM, GPU], ids=lambda device: device.backend)
def test_the_default_context_takes_a_long_table_and_a_wide_one(device):
    assert most_rows(OFFICIAL, device, 20) >= 8_000
    assert most_rows(OFFICIAL, device, 500) >= 1_000


def test_no_chunk_of_a_narrow_network_has_more_tokens_than_a_gpu_has_workgroups(classifier):
    chunks = Chunks(classifier.config, GPU, 10_000, 100)
    assert 10_000 * max(map(len, chunks.of_columns(range(100), 10_000))) <= 65_535
    assert 100 * max(map(len, chunks.of_rows(10_000))) <= 65_535


@pytest.mark.parametrize(("rows", "columns"), [(10, 2_000), (60, 1_024)])
def test_the_inducing_points_of_a_short_wide_table_fit_a_gpus_workgroups(rows, columns):
    chunks = Chunks(OFFICIAL, GPU, rows, columns)
    widest = max(len(run) for panel in chunks.panels() for run in chunks.of_columns(panel, rows))
    assert widest * OFFICIAL.col_num_inds <= 65_535


@pytest.mark.parametrize("device", [DESKTOP, WASM, GPU], ids=lambda device: device.backend)
def test_a_wide_table_reads_its_summaries_once_for_many_rows(device):
    assert len(Chunks(OFFICIAL, device, 1_000, 500).bands(TEST_ROWS)) <= 8
