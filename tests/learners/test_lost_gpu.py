"""A GPU that is lost between two of TabICL's answers. The CPU plays both it and its stand-in."""

import asyncio
from dataclasses import replace

import numpy as np
import pytest

from foldwise.desktop.devices.fallback import Fallback
from foldwise.desktop.weights.choice import compact_checkpoint
from foldwise.errors import UnavailableError
from foldwise.learners.tabicl import TabICL
from foldwise.network.chunks import TEST_ROWS
from tests.learners.test_tabicl import ROWS, SIGNAL, fold_of
from tests.network.test_chunks import Watched
from tests.support.networks import load_network, predict

FOLD = fold_of(SIGNAL, replace(SIGNAL, name="row", values=ROWS / 9))
ROOM_FOR_32_ROWS = 100_000


class Dying(Watched):
    def __init__(self, backend, answers):
        super().__init__(backend, 2**30)
        self.usage, self._answers = backend.usage, answers

    async def read(self, tensor):
        if self.reads == self._answers:
            raise UnavailableError("The GPU was lost.")
        return await super().read(tensor)

    def release(self, tensors):
        pass


@pytest.fixture(scope="module")
def whole():
    return TabICL(load_network(compact_checkpoint("classifier"), threads=1), members=3)


def losing(whole, after_answers, room=2**30):
    """The learner, and the stand-in for its GPU."""
    cpu = whole.network.backend
    stand_in = Dying(cpu, answers=None)
    stand_in.device = replace(stand_in.device, largest_tensor_bytes=room)
    network = replace(whole.network, backend=Fallback(Dying(cpu, after_answers), lambda _: stand_in))
    return replace(whole, network=network), stand_in


@pytest.mark.parametrize("finished", [0, 2, 5])
def test_no_member_and_no_held_out_pass_runs_twice_and_progress_never_goes_back(whole, finished):
    fold, (learner, stand_in) = replace(FOLD, needs_held_out=True), losing(whole, finished)

    async def steps():
        return [step async for step in learner.fit(fold)]

    *shares, (_, moved) = asyncio.run(steps())
    expected = predict(whole, fold)
    assert stand_in.reads == 3 + 4 - finished
    assert shares == sorted(shares)
    np.testing.assert_array_equal(moved.values, expected.values)
    np.testing.assert_array_equal(moved.held_out, expected.held_out)


def test_a_member_goes_on_after_the_test_rows_that_it_has_answered(whole):
    fold = replace(FOLD, test=np.resize(FOLD.test, 3 * TEST_ROWS + 7))
    learner, stand_in = losing(replace(whole, members=1), after_answers=3)
    expected = predict(replace(whole, members=1), fold).values
    np.testing.assert_allclose(predict(learner, fold).values, expected, rtol=0, atol=1e-6)
    assert stand_in.reads == 1


@pytest.mark.parametrize(("finished", "context_rows"), [(0, 32), (1, 60)])
def test_a_smaller_stand_in_keeps_the_gpus_context_only_to_keep_its_answers(whole, finished, context_rows):
    learner, stand_in = losing(whole, finished, ROOM_FOR_32_ROWS)
    moved = predict(replace(learner, context_columns=2), FOLD)
    assert (moved.context_rows, stand_in.reads) == (context_rows, 3 - finished)
    expected = predict(replace(whole, context_rows=context_rows), FOLD)
    np.testing.assert_allclose(moved.values, expected.values, rtol=0, atol=1e-5)
