"""What a released version stored must keep opening, and what a newer one stored is refused."""

import json
import shutil

import numpy as np
import pytest

import foldwise
from foldwise.desktop.report_page import report_html
from foldwise.desktop.tournament import store
from foldwise.learners.learner import Prediction
from tests.support.json_fields import fields
from tests.tournament.samples import SAVED, write_index

REPORT = json.loads((SAVED / "tournament-1.json").read_text("utf-8"))


def test_a_saved_result_opens_whole():
    found = store.Store(SAVED).get("result-1")
    assert found.values.tolist() == [[0.25, 0.75], [1, 0]]
    np.testing.assert_array_equal(found.held_out, [[0.5, 0.5], [np.nan, np.nan], [0.125, 0.875]])
    assert (found.seconds, found.members, found.context_rows, found.is_sampled) == (1.5, 8, 2, True)
    assert found.held_out_seconds == 0.5
    assert found.context_columns == ("size", "größe")


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:200], lambda data: data.replace(b"\xe8?", b"\xe7?")]
)
def test_a_damaged_result_counts_as_missing(tmp_path, damage):
    (tmp_path / "key.npz").write_bytes(damage((SAVED / "result-1.npz").read_bytes()))
    assert store.Store(tmp_path).get("key") is None


def test_a_newer_result_is_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as newer:
        newer.setattr(store, "FORMAT", 2)
        store.Store(tmp_path).put("key", Prediction(np.ones(2)))
    with pytest.raises(foldwise.InputError, match="has format 2, from a newer Foldwise"):
        store.Store(tmp_path).get("key")


def test_todays_report_has_every_field_of_the_saved_one_and_replaces_it(tmp_path):
    index = write_index(tmp_path, "sales", more=[{"file": "absent.csv", "target": "y"}])
    shutil.copy(SAVED / "tournament-1.json", tmp_path / "tournament.json")
    report = foldwise.tournament(index, models="linear,constant", workers=1, out=tmp_path, force=True)
    same_kind = {
        **REPORT,
        "tables": [{**REPORT["tables"][-1], "credit": {}, "findings": []}],
        "by_regime": {"temporal": REPORT["by_regime"]["temporal"]},
        "by_task": {"regression": REPORT["by_task"]["regression"]},
        "run": {**REPORT["run"], "weights": {}},
    }
    assert fields(same_kind) <= fields(report)


def test_a_newer_report_is_neither_shown_nor_replaced(tmp_path):
    newer = {**REPORT, "format": 2}
    with pytest.raises(foldwise.InputError, match="has format 2, from a newer Foldwise"):
        report_html(newer)
    (tmp_path / "tournament.json").write_text(json.dumps(newer))
    with pytest.raises(foldwise.InputError, match=r"tournament\.json has format 2"):
        foldwise.tournament(write_index(tmp_path, "sales"), out=tmp_path)
