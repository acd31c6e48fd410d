"""TabICL's passes on several lanes, here on the desktop's threads."""

import asyncio
import threading
import time
from contextlib import aclosing, asynccontextmanager
from dataclasses import replace

import numpy as np
import pytest

from foldwise.desktop.devices import open_network
from foldwise.desktop.onnx_backend import OnnxBackend
from foldwise.desktop.weights.choice import choose_models
from foldwise.learners.encoding import Encoding
from foldwise.learners.ensemble import Ensemble
from foldwise.learners.learner import Fold
from foldwise.learners.tabicl import TabICL
from foldwise.network.arrangement import Demand, on_lanes
from foldwise.table import Column
from tests.support.networks import predict


def learner_on(threads, members=5):
    return TabICL(open_network(choose_models("compact", ["classifier"], print)[0], threads, "cpu"), members)


def fold_of(train=60, test=30, columns=3):
    values = np.random.default_rng(0).lognormal(size=(columns, train + test))
    features = [Column(f"x{at}", "number", values=each) for at, each in enumerate(values)]
    labels = (values[0, :train] > 1).astype(np.int64)
    return Fold(features, np.arange(train), np.arange(train, train + test), labels, 2)


def lane_threads():
    return [thread for thread in threading.enumerate() if thread.name.startswith("foldwise-lane")]


@pytest.mark.parametrize(
    ("passes", "cores", "room", "lanes", "speedup"),
    [
        (8, 2, 99, 2, 2),
        (8, 7, 99, 4, 4),
        (12, 16, 99, 6, 6),
        (3, 2, 99, 2, 1.5),
        (1, 8, 99, 1, 1),
        (8, 8, 5, 1, 1),
    ],
)
def test_lanes_are_the_fewest_that_finish_soonest_within_the_memory(passes, cores, room, lanes, speedup):
    arrangement = on_lanes(Demand(passes, bytes_each=10, operations_each=1), cores, room)
    assert (arrangement.lanes, arrangement.speedup) == (lanes, speedup)


def test_the_bits_do_not_depend_on_the_lanes_or_on_which_member_finishes_first(monkeypatch):
    fold = replace(fold_of(), needs_held_out=True)
    alone = predict(learner_on(1), fold)
    finished, add, run_now = [], Ensemble.add, OnnxBackend.run_now
    others_are_done, slow = threading.Event(), []

    def noting(ensemble, number, *answer):
        finished.append(number)
        if len(finished) == 4:
            others_are_done.set()
        add(ensemble, number, *answer)

    def holding_back_one_lane(backend, graph, inputs):
        slow.append(threading.current_thread())
        assert threading.current_thread() is not slow[0] or others_are_done.wait(60)
        return run_now(backend, graph, inputs)

    monkeypatch.setattr(Ensemble, "add", noting)
    monkeypatch.setattr(OnnxBackend, "run_now", holding_back_one_lane)
    learner = learner_on(3)
    abreast = predict(learner, fold)
    assert finished[:4] != [0, 1, 2, 3]
    assert learner.network.backend.device.workers == 3
    np.testing.assert_array_equal(abreast.values, alone.values)
    np.testing.assert_array_equal(abreast.held_out, alone.held_out)


def test_a_lone_members_test_rows_are_shared_between_the_lanes():
    fold, shared = fold_of(test=2500, columns=1), learner_on(4, members=1)
    np.testing.assert_array_equal(
        predict(shared, fold).values, predict(learner_on(1, members=1), fold).values
    )
    assert shared.network.backend.device.workers == 3


def test_a_failure_on_one_lane_is_raised_and_ends_the_others(monkeypatch):
    calls, run_now = [], OnnxBackend.run_now

    def failing_once(backend, graph, inputs):
        calls.append(graph)
        if len(calls) == 3:
            raise MemoryError("no room")
        return run_now(backend, graph, inputs)

    monkeypatch.setattr(OnnxBackend, "run_now", failing_once)
    with pytest.raises(MemoryError, match="no room"):
        predict(learner_on(2), fold_of())
    assert lane_threads() == []


def test_lanes_that_cannot_start_fail_the_run_only_if_none_can(monkeypatch):
    @asynccontextmanager
    async def unstartable():
        raise MemoryError("no room")
        yield

    learner = learner_on(2)
    backend, expected = learner.network.backend, predict(learner, fold_of()).values
    lanes = backend.lanes
    monkeypatch.setattr(backend, "lanes", lambda demand: [unstartable(), lanes(demand)[0]])
    np.testing.assert_array_equal(predict(learner, fold_of()).values, expected)
    monkeypatch.setattr(backend, "lanes", lambda _: [unstartable(), unstartable()])
    with pytest.raises(MemoryError, match="no room"):
        predict(learner, fold_of())


def test_progress_goes_on_during_a_slow_graph_and_closing_drops_what_is_queued(monkeypatch):
    calls, run_now = [], OnnxBackend.run_now

    def slowly(backend, graph, inputs):
        calls.append(graph)
        time.sleep(1)
        return run_now(backend, graph, inputs)

    async def first_step():
        async with aclosing(learner_on(2).fit(fold_of())) as steps:
            return await anext(steps)

    monkeypatch.setattr(OnnxBackend, "run_now", slowly)
    assert asyncio.run(first_step()) < 0.5
    assert 1 <= len(calls) <= 4
    assert lane_threads() == []


def test_test_rows_are_encoded_a_run_at_a_time(monkeypatch):
    sizes, of = [], Encoding.of
    monkeypatch.setattr(Encoding, "of", lambda encoding, rows: sizes.append(len(rows)) or of(encoding, rows))
    assert len(predict(learner_on(1, members=2), fold_of(test=3000, columns=1)).values) == 3000
    assert max(sizes) == 1024
