"""How many of TabICL's members a blend gets."""

import asyncio
from dataclasses import replace

import numpy as np
import pytest

from foldwise.desktop.weights.choice import compact_checkpoint
from foldwise.learners.learner import Prediction
from foldwise.learners.lineup import Lineup
from foldwise.learners.tabicl import TabICL
from tests.learners.folds import fold_of, noise, number
from tests.support.networks import load_network

TRAIN = 400
X = noise(0, 4, TRAIN + 20)
LABELS = X[0] * X[1] + X[2] + 0.3 * noise(1, TRAIN + 20)
FOLD = fold_of([number(each) for each in X], LABELS, TRAIN)
KNOWING, IGNORANT = LABELS, np.zeros(len(LABELS))


class Journal(dict):
    """Like the real one, it gives an answer out once, and never one of this run."""

    def __init__(self):
        self.written = []

    def __setitem__(self, name, answer):
        self.written.append(name)


@pytest.fixture(scope="module")
def network():
    found = load_network(compact_checkpoint("regressor"), threads=1)
    return replace(found, weights=replace(found.weights, name="compact"))


def run(tabicl, rival, models=("blend",), fold=FOLD):
    made = {"linear": Prediction(rival[fold.test], held_out=rival[:TRAIN])}

    async def work():
        return [share async for share in Lineup(models, ["tabicl", "linear"], tabicl).run(fold, made)]

    shares = asyncio.run(work())
    assert shares == sorted(shares)
    return made["tabicl"]


def test_a_blend_that_hardly_uses_it_takes_two_members_whatever_the_test_rows(network):
    tabicl, journal = TabICL.as_asked(network, None, None, None), Journal()
    made = run(replace(tabicl, answers=journal), KNOWING)
    assert (made.members, len(journal.written)) == (2, 4)
    assert np.array_equal(made.values, run(TabICL(network, 2), KNOWING).values)
    alone = run(tabicl, KNOWING, fold=replace(FOLD, test=FOLD.test[:1]))
    assert alone.values == pytest.approx(made.values[:1], abs=1e-5)


def test_one_that_shares_the_weight_takes_four(network):
    tabicl, journal = TabICL.as_asked(network, None, None, None), Journal()
    made = run(replace(tabicl, answers=journal), LABELS + 0.5 * noise(2, len(LABELS)))
    assert (made.members, len(journal.written)) == (4, 6)
    assert np.array_equal(made.values, run(TabICL(network, averaged=4), KNOWING).values)


def test_one_that_leans_on_it_takes_all_and_runs_none_twice(network):
    journal = Journal()
    made = run(replace(TabICL.as_asked(network, None, None, None), answers=journal), IGNORANT)
    whole = run(TabICL(network), IGNORANT)
    assert (made.members, len(journal.written), len(set(journal.written))) == (8, 12, 12)
    assert np.array_equal(made.values, whole.values)
    assert np.array_equal(made.held_out, whole.held_out)


def test_what_is_asked_for_is_given(network):
    official = replace(network, weights=replace(network.weights, name="official"))
    assert run(TabICL.as_asked(network, 3, None, None), KNOWING).members == 3
    assert run(TabICL.as_asked(official, None, None, None), KNOWING).members == 8
    assert run(TabICL.as_asked(network, None, None, None), KNOWING, ["tabicl"]).members == 8
