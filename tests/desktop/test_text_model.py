"""Fetching and running the real sentence encoder from the command line, behind a stand-in for the hub."""

import json

import numpy as np
import onnxruntime
import pandas as pd
import pytest

import foldwise
from foldwise.desktop.devices import gpu_backend, providers, sentences
from foldwise.desktop.weights.minilm import FILES
from tests.desktop.test_devices import STAND_IN
from tests.support.command_line import SAMPLES
from tests.support.encoder import published
from tests.support.hub import stand_in_hub

SAMPLE = SAMPLES / "tenant_messages.csv"
EVALUATE = ["evaluate", SAMPLE, "--target", "topic", "--models", "linear", "--repeats", "1", "--json"]


def report_of(result):
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def loss(report):
    return report["models"]["linear"]["metrics"]["log_loss"]["mean"]


def test_it_is_downloaded_only_where_that_is_allowed_and_then_used_offline(encoder_cache, tmp_path):
    with stand_in_hub({}, tmp_path) as hub:
        plain = report_of(hub.foldwise(*EVALUATE, "--weights", "compact"))
        assert "--text-model minilm" in plain["run"]["text_model"]["why_not"]
        assert hub.requests == []

        refused = hub.foldwise(*EVALUATE)
        assert loss(report_of(refused)) == loss(plain)
        assert "(HTTP 404). The run goes on without it." in refused.stderr
        named = hub.foldwise(*EVALUATE, "--text-model", "minilm")
        assert (named.returncode, named.stdout) == (3, "")
        assert "HTTP 404" in named.stderr

        hub.files = {pinned.url(""): published(name).read_bytes() for name, pinned in FILES.items()}
        listed = report_of(hub.foldwise("weights", "fetch", "--only", "minilm", "--json"))["weights"]
        assert [each["kind"] for each in listed if each["name"] == "minilm" and each["path"]] == [
            "encoder",
            "vocabulary",
        ]
        hub.requests.clear()
        report = report_of(hub.foldwise(*EVALUATE, "--weights", "compact"))
        assert hub.requests == []
    assert report["run"]["text_model"]["kept"] == 1
    assert loss(report) < 0.7 * loss(plain)


@pytest.mark.parametrize(("shift", "backend"), [(0, "cuda"), (0.01, "cpu")])
def test_a_gpu_encodes_if_it_gives_the_known_vectors(encoder_folder, monkeypatch, tmp_path, shift, backend):
    read = gpu_backend.GpuBackend.read

    async def shifted(self, tensor):
        return await read(self, tensor) + shift

    monkeypatch.setattr(gpu_backend.GpuBackend, "read", shifted)
    monkeypatch.setattr(providers, "PROVIDERS", (STAND_IN,))
    monkeypatch.setattr(onnxruntime, "preload_dlls", lambda: None)
    for module in (sentences, gpu_backend):
        monkeypatch.setattr(module, "adapter_of", lambda _: ("Test GPU", False))
    table = tmp_path / "few.csv"
    table.write_text("\n".join(SAMPLE.read_text("utf-8").splitlines()[:61]), "utf-8")
    report = foldwise.evaluate(table, target="topic", models="linear", repeats=1)
    assert report["run"]["text_model"]["backend"] == backend


def test_an_estimator_encodes_the_rows_that_it_predicts_however_few(encoder_folder):
    known = pd.read_csv(SAMPLE).query("topic in ['rent', 'heating']")
    model = foldwise.FoldwiseClassifier("linear").fit(known[["message"]], known["topic"])
    new = pd.DataFrame({"message": ["Chilly indoors", "Reimburse overdraft", None]})
    together = model.predict_proba(new)
    assert model.classes_[together[:2].argmax(axis=1)].tolist() == ["heating", "rent"]
    assert together[:2].max(axis=1).min() > 0.7, "it has seen none of these words"
    np.testing.assert_allclose(model.predict_proba(new[:1]), together[:1], atol=1e-4)
    np.testing.assert_allclose(model.predict_proba(new[2:]), together[2:], atol=1e-4)


def test_a_tournament_keeps_results_with_vectors_apart(encoder_folder, tmp_path):
    known = pd.read_csv(SAMPLE).query("topic in ['rent', 'heating']")
    known.to_csv(tmp_path / "messages.csv", index=False)
    index = [{"file": str(tmp_path / "messages.csv"), "target": "topic"}]
    plain, encoded = (
        foldwise.tournament(index, models="linear,constant", repeats=1, workers=1, text_model=choice)["run"]
        for choice in ("none", "auto")
    )
    assert [run["text_models"]["messages"]["name"] for run in (plain, encoded)] == [None, "minilm"]
    assert encoded["reused"] == 0
