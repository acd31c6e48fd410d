import json

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets, metrics
from tabicl import TabICLClassifier, TabICLRegressor

from foldwise.desktop.bundled import bundled
from foldwise.desktop.weights import official
from foldwise.desktop.weights.choice import KINDS, compact_checkpoint
from foldwise.desktop.weights.verification import KNOWN_ANSWERS, published_answers
from tests.support.hub import stand_in_hub

EVALUATE = ["evaluate", bundled("web/samples/penguins.csv"), "--target", "Sex", "--json"]
QUICKLY = ["--folds", "2", "--repeats", "1", "--models", "tabicl", "--ensemble", "1", "--context-rows", "30"]


@pytest.fixture
def hub(tmp_path):
    with stand_in_hub({kind: compact_checkpoint(kind) for kind in KINDS}, tmp_path) as hub:
        yield hub


def weights_of(result):
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)["run"]["weights"]


def test_the_official_weights_are_the_default_and_are_downloaded_once(seeded_checkpoint, tmp_path):
    with stand_in_hub({"classifier": seeded_checkpoint("official", "classifier")}, tmp_path) as hub:
        first = hub.foldwise(*EVALUATE, *QUICKLY)
        requests = list(hub.requests)
        second = hub.foldwise(*EVALUATE, *QUICKLY)
    assert weights_of(first) == weights_of(second) == "official"
    assert json.loads(first.stdout)["run"]["weights_digest"] == hub.pins["classifier"]["sha256"]
    assert "Downloading the official classifier (110 MB)" in first.stderr
    assert "Downloading" not in second.stderr
    assert hub.downloads == 1
    assert hub.requests == requests
    assert {path for _, path in requests} == set(hub.files), "the hub is asked for nothing else"


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (lambda hub: setattr(hub, "status", 403), "refused (HTTP 403)"),
        (lambda hub: setattr(hub, "status", 503), "refused (HTTP 503)"),
        (lambda hub: hub.answering.clear(), "did not answer within 5 seconds"),
        (lambda hub: (hub.shutdown(), hub.server_close()), "could not be reached"),
    ],
    ids=["forbidden", "down", "silent", "unreachable"],
)
def test_without_the_hub_it_says_so_once_and_uses_the_compact_weights(hub, fault, cause):
    fault(hub)
    result = hub.foldwise(*EVALUATE, *QUICKLY)
    assert weights_of(result) == "compact"
    message, estimate = result.stderr.splitlines()
    assert estimate.startswith("Estimated time")
    assert cause in message
    assert "compact" in message
    assert len(hub.requests) <= 1, "no retries"


def test_a_slow_start_of_our_own_is_not_held_against_the_hub(hub):
    slow_client = """
import time, huggingface_hub, httpx2
from foldwise.desktop.weights import transfer
transfer.PATIENCE_SECONDS = 1
huggingface_hub.set_client_factory(lambda: time.sleep(1.5) or httpx2.Client())
"""
    result = hub.foldwise("weights", "fetch", "--only", "official", before=slow_client)
    assert result.returncode == 0, result.stderr


def test_asking_for_the_official_weights_fails_instead(hub):
    hub.status = 403
    result = hub.foldwise(*EVALUATE, "--weights", "official")
    assert (result.returncode, result.stdout) == (3, "")
    (message,) = result.stderr.splitlines()
    assert "HTTP 403" in message


def test_a_download_with_another_hash_is_deleted_and_never_used(hub):
    hub.files = {path: content[::-1] for path, content in hub.files.items()}
    result = hub.foldwise("weights", "fetch", "--only", "official")
    assert result.returncode == 3
    assert "does not have the official SHA-256" in result.stderr
    assert not [path for path in hub.folder.rglob("*") if path.is_file() and path.stat().st_size > 100_000]


def test_a_cached_file_that_has_gone_bad_is_downloaded_again(hub):
    listing = json.loads(hub.foldwise("weights", "fetch", "--only", "official", "--json").stdout)
    with open(listing["weights"][0]["path"], "r+b") as cached:  # noqa: PTH123
        cached.write(b"rot")
    assert hub.foldwise("weights", "fetch", "--only", "official").returncode == 0
    assert hub.downloads == 3


def answers_by_upstream():
    answers = published_answers()
    for kind, estimator in (("classifier", TabICLClassifier), ("regressor", TabICLRegressor)):
        frame, rows = pd.read_csv(KNOWN_ANSWERS / f"{kind}.csv"), answers[kind]["training_rows"]
        labels = frame.pop("target")
        model = estimator(model_path=compact_checkpoint(kind), device="cpu").fit(frame[:rows], labels[:rows])
        if kind == "classifier":
            outputs = model.predict_proba(frame[rows:])[:, 1]
            scores = {"log_loss": metrics.log_loss(labels[rows:], outputs)}
        else:
            outputs = model.predict(frame[rows:])
            scores = {"mae": metrics.mean_absolute_error(labels[rows:], outputs)}
        answers[kind] |= {"metrics": scores, "first_outputs": outputs[:8].tolist()}
    return answers


def test_verify_passes_on_the_answers_that_upstream_gives_for_the_same_files(hub):
    result = hub.foldwise("weights", "verify", "--json", answers=answers_by_upstream())
    assert result.returncode == 0, result.stdout + result.stderr
    assert [len(checks) for checks in json.loads(result.stdout)["checks"].values()] == [9, 9]


def test_verify_fails_on_weights_that_are_not_the_official_ones(hub):
    result = hub.foldwise("weights", "verify")
    assert result.returncode == 1
    assert "do not give the published answers" in result.stdout


@pytest.mark.parametrize("kind", KINDS)
def test_the_pins_and_known_answers_are_the_published_ones(shared, kind):
    record = json.loads((shared / "model/official.json").read_text())
    release, known = record[kind], record[kind]["known_answer"]
    assert (record["repository"], record["revision"]) == (official.REPOSITORY, official.REVISION)
    pinned = official.RELEASES[kind]
    assert (pinned.file, pinned.size, pinned.sha256) == (release["file"], release["bytes"], release["sha256"])
    assert published_answers()[kind] == {
        "training_rows": len(known["train"]),
        "metrics": known["metrics"],
        "first_outputs": known.get("first_p_malignant") or known["first_predictions"],
    }
    source = datasets.load_breast_cancer() if kind == "classifier" else datasets.load_diabetes()
    labels = source.target_names[source.target] if kind == "classifier" else source.target
    ours, rows = pd.read_csv(KNOWN_ANSWERS / f"{kind}.csv"), known["train"] + known["test"]
    assert ours.pop("target").tolist() == labels[rows].tolist()
    np.testing.assert_allclose(ours, source.data[rows], rtol=1e-12)
