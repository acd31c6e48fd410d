"""Parity must notice a fault planted on Chrome's side alone."""

from dataclasses import replace

import numpy as np
import pytest
from typer.testing import CliRunner

import foldwise
from foldwise.desktop import evaluating, server
from foldwise.desktop.cli.app import app
from foldwise.desktop.weights.choice import compact_checkpoint
from foldwise.desktop.weights.store import with_manifest
from foldwise.network.checkpoint import read_checkpoint
from foldwise.network.layout import WEIGHTS_FILE, pack_weights
from foldwise.splits import format_splits
from tests.support.command_line import SAMPLES

PENGUINS = SAMPLES / "penguins.csv"


def failed_digests(report):
    return {name for name, check in report["digests"].items() if not check["passed"]}


def test_one_moved_index_fails(monkeypatch):
    def with_a_row_moved(splits):
        first, *rest = splits
        moved = replace(first, train=np.sort([*first.train, first.test[0]]), test=first.test[1:])
        return format_splits(replace(splits, items=(moved, *rest)))

    monkeypatch.setattr(evaluating, "format_splits", with_a_row_moved)
    report = foldwise.parity(PENGUINS, target="Sex", weights="compact", models="tabicl", ensemble=1)
    assert not report["passed"]
    assert {"given_splits", "model_inputs"} <= failed_digests(report)
    assert not {"table", "own_splits"} & failed_digests(report)


@pytest.fixture
def one_weight_perturbed(monkeypatch):
    checkpoint = read_checkpoint(compact_checkpoint("classifier").read_bytes())
    name = "icl_predictor.tf_icl.blocks.1.linear2.bias"
    checkpoint.tensors[name] = checkpoint.tensors[name].copy()
    checkpoint.tensors[name][3] += 0.25
    perturbed, sound_site = pack_weights(checkpoint)[1], server.app_site

    def site(models, encoder):
        folder = models[0].folder
        files = {path.name: path.read_bytes() for path in folder.iterdir()} | {WEIGHTS_FILE: perturbed}
        return sound_site(models, encoder) | {
            f"/models/{folder.name}/{name}": content for name, content in with_manifest(files).items()
        }

    monkeypatch.setattr(server, "app_site", site)


@pytest.mark.usefixtures("one_weight_perturbed")
def test_one_perturbed_weight_fails_and_exits_1():
    result = CliRunner().invoke(
        app, ["parity", str(PENGUINS), "--target", "Sex", "--weights", "compact", "--models", "tabicl"]
    )
    assert result.exit_code == 1
    identical, close = result.stdout.split("must be close")
    assert "DIFFERS" not in identical
    assert any("tabicl outputs" in line and "DIFFERS" in line for line in close.splitlines())
    assert "wasm does not agree with the desktop." in close
