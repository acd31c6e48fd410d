"""Work that the plan, the splits and importance share gives what doing it again would."""

import pandas as pd
import pytest

import foldwise
from foldwise.jobs.evaluate import tasks
from foldwise.jobs.evaluate.agenda import Agenda
from foldwise.learners import importance
from foldwise.learners.trees import Trees
from tests.jobs.untidy import QUICK, daily, normals, patients, stores, wandering
from tests.learners.texts import messages
from tests.support.long_runs import timeless

TABLES = {
    "groups": (stores(30), {"group": "store"}),
    "time": (daily(wandering, 120), {"time": "date"}),
    "text": ({"note": messages(kinds := (normals(1, 90)[0] > 0).astype(int)), "y": kinds}, {}),
}


@pytest.fixture
def fits(monkeypatch):
    """Of an evaluation: how often it fitted the trees, and its report."""
    folds, fit = [], Trees.fit
    monkeypatch.setattr(Trees, "fit", lambda trees, fold: folds.append(fold) or fit(trees, fold))

    def evaluate(table, **options):
        folds.clear()
        report = foldwise.evaluate(pd.DataFrame(table), target="y", resume=False, **QUICK | options)
        return len(folds), timeless({**report, "run": None})

    return evaluate


@pytest.mark.parametrize("kind", TABLES)
def test_importance_takes_no_fit_of_its_own(fits, monkeypatch, kind):
    table, options = TABLES[kind]
    without, _ = fits(table, **options)
    once, shared = fits(table, **options, importance=True)
    monkeypatch.setattr(Agenda, "fits_once", False)
    assert once == without
    assert shared["importance"]["columns"]
    assert fits(table, **options, importance=True) == (once + 1, shared)


def test_the_splits_that_chose_the_test_are_not_fitted_again(fits, monkeypatch):
    once, shared = fits(patients())
    monkeypatch.setattr(tasks, "already_made", lambda *_: {})
    assert shared["protocol"]["regime"] == "grouped"
    # Three folds by patient, and three at random.
    assert (once, fits(patients())) == (6, (12, shared))


def test_a_table_too_long_to_copy_gets_the_importance_of_a_short_one(fits, monkeypatch):
    table = stores(30)
    _, short = fits(table, regime="iid", importance=True)
    monkeypatch.setattr(importance, "MOST_ROWS", len(table["y"]) - 1)
    monkeypatch.setattr(Agenda, "fits_once", False)
    assert fits(table, regime="iid", importance=True)[1] == short
