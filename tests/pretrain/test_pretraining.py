from dataclasses import replace

import numpy as np
import pytest
import torch
from tabicl import InferenceConfig

from foldwise.network.many_classes import TEMPERATURE
from models.pretrain import forward, losses, train, validation
from models.pretrain.prior import UNSEEN, Batch, Shape, sample_batch, sample_shape
from tests.support.checkpoints import load_module

KINDS = ["classifier", "regressor"]
SHAPE = Shape(tables=2, rows=40, context=28, columns=5)


@pytest.mark.parametrize("kind", KINDS)
def test_the_training_pass_computes_what_upstream_does(seeded_checkpoint, kind):
    module = load_module(seeded_checkpoint("compact", kind)).train()
    batch = sample_batch(np.random.default_rng(0), kind, SHAPE)
    features, known = torch.tensor(batch.features).float(), torch.tensor(batch.known).float()
    with torch.no_grad():
        rows = forward.mix_rows(module, forward.embed_cells(module, features, known))
        ours, theirs = forward.predict_rows(module, rows, known), module(features, known)
    assert theirs.std(dim=1).min() > 1e-3
    torch.testing.assert_close(ours, theirs, rtol=0, atol=2e-5)


def test_many_classes_are_trained_as_upstream_runs_them(seeded_checkpoint):
    module = load_module(seeded_checkpoint("compact", "classifier"))
    features, labels = np.random.default_rng(0).normal(size=(1, 90, 4)), np.arange(90.0)[None] % 23
    exact = InferenceConfig()
    exact.update_from_dict({f"{stage}_CONFIG": {"use_amp": False} for stage in ("COL", "ROW", "ICL")})
    batch = Batch(features, labels[:, :70], labels[:, 70:, None])
    with torch.no_grad():
        tensors = torch.tensor(features).float(), torch.tensor(batch.known).float()
        theirs = module(*tensors, return_logits=False, inference_config=exact)[0]
        # Upstream applies its temperature at every node, and training applies none.
        for parameter in module.icl_predictor.decoder[2].parameters():
            parameter /= TEMPERATURE
        loss = losses.table_losses(module, "classifier", batch)
    expected = -np.log(theirs[np.arange(20), labels[0, 70:].astype(int)].numpy()).mean()
    assert loss.item() == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("kind", KINDS)
def test_the_prior_gives_finite_tables_whose_classes_the_context_shows(kind):
    for seed in range(60):
        rng = np.random.default_rng(seed)
        batch = sample_batch(rng, kind, sample_shape(rng, kind, growth=seed / 59))
        assert np.isfinite(batch.features).all()
        assert np.isfinite(batch.held_out).all()
        for known, held_out in zip(batch.known, batch.held_out, strict=True):
            assert known.std() > 0
            if kind == "classifier":
                assert set(known) == set(range(len(set(known))))
                assert set(held_out.flat) <= {*known, UNSEEN}


@pytest.fixture
def recipe(monkeypatch):
    monkeypatch.setattr(train, "sample_shape", lambda *_: SHAPE)
    monkeypatch.setattr(train, "SAVE_EVERY", 2)
    batch = sample_batch(np.random.default_rng(0), "classifier", SHAPE)
    monkeypatch.setattr(validation, "_tables", lambda _: [batch])
    return train.Recipe("classifier", "small", steps=5, seed=0, learning_rate=3e-3, start_from=None)


def test_a_stopped_run_resumes_to_the_same_weights(recipe, tmp_path, monkeypatch):
    whole, stopped = tmp_path / "whole", tmp_path / "stopped"
    train.train(recipe, whole, validations=1)
    compute, steps = train.compute_gradients, []

    def stopping_once(model, recipe, step):
        steps.append(step)
        if len(steps) == 4:
            raise KeyboardInterrupt
        compute(model, recipe, step)

    monkeypatch.setattr(train, "compute_gradients", stopping_once)
    with pytest.raises(KeyboardInterrupt):
        train.train(recipe, stopped, validations=1)
    train.train(recipe, stopped, validations=1)
    assert steps == [1, 2, 3, 4, 3, 4, 5]
    first, second = (load_module(each / "compact-classifier.ckpt").state_dict() for each in (whole, stopped))
    torch.testing.assert_close(first, second, rtol=0, atol=0)


def test_a_run_is_resumed_with_another_length_but_no_other_change(recipe, tmp_path, capsys):
    train.train(replace(recipe, steps=1), tmp_path, validations=1)
    train.train(replace(recipe, steps=2), tmp_path, validations=2)
    assert [line.partition(":")[0] for line in capsys.readouterr().out.splitlines()] == ["step 1", "step 2"]
    with pytest.raises(SystemExit, match="other options"):
        train.train(replace(recipe, seed=1), tmp_path, validations=1)
