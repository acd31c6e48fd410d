import asyncio
import json

import numpy as np
import pytest
import torch

from foldwise.network.known_answer import attention_error
from foldwise.network.precision import TOLERANCES
from tests.support.checkpoints import config_of, load_module, randomized_module, save_checkpoint
from tests.support.networks import forward, load_network

TOLERANCE = 1e-4
# (training rows, test rows, columns). With under five columns, feature groups wrap around.
SHAPES = [(2, 3, 1), (17, 5, 2), (33, 1, 4), (64, 40, 7), (301, 9, 3), (20, 6, 45)]


def random_table(config, train_rows, test_rows, columns):
    random = np.random.default_rng(train_rows)
    features = random.normal(size=(train_rows + test_rows, columns))
    if config.kind == "classifier":
        labels = random.permutation(np.arange(train_rows) % config.max_classes)
    else:
        labels = random.normal(size=train_rows)
    return features[:train_rows], labels, features[train_rows:]


def upstream(module, train, labels, test, dtype=torch.float32):
    # The training path is the plain one: all outputs, in full precision, and dropout is 0.
    features, labels = (torch.tensor(x, dtype=dtype)[None] for x in (np.vstack([train, test]), labels))
    with torch.no_grad():
        return module.train()(features, labels)[0].numpy()


def assert_matches_upstream(path, shapes):
    network, module = load_network(path), load_module(path)
    for shape in shapes:
        table = random_table(network.config, *shape)
        expected = upstream(module, *table)
        np.testing.assert_allclose(
            forward(network, *table), expected, rtol=0, atol=TOLERANCE, err_msg=str(shape)
        )
        if len(expected) > 1:
            assert np.ptp(expected, axis=0).mean() > 100 * TOLERANCE, (
                "rows must differ, or this proves nothing"
            )


@pytest.mark.parametrize("kind", ["classifier", "regressor"])
@pytest.mark.parametrize("size", ["compact", "official"])
def test_graphs_match_the_pytorch_module(seeded_checkpoint, size, kind):
    assert_matches_upstream(seeded_checkpoint(size, kind), SHAPES)


def test_every_size_comes_from_the_config(tmp_path):
    config = config_of("compact", "classifier") | {
        "max_classes": 4,
        "embed_dim": 24,
        "col_num_blocks": 1,
        "col_nhead": 4,
        "col_num_inds": 5,
        "col_feature_group_size": 2,
        "row_num_blocks": 1,
        "row_nhead": 3,
        "row_num_cls": 1,
        "row_rope_interleaved": True,
        "icl_num_blocks": 2,
        "icl_nhead": 2,
        "ff_factor": 3,
    }
    assert_matches_upstream(save_checkpoint(tmp_path / "odd.ckpt", config), SHAPES[1:4])


def test_folding_loses_no_precision_on_the_extremes_that_training_leaves(tmp_path, monkeypatch):
    config, path = config_of("compact", "classifier"), tmp_path / "extreme.ckpt"
    module = randomized_module(config)
    with torch.no_grad():
        for name, tensor in module.named_parameters():
            if name.endswith(("norm1.weight", "norm2.weight", "ln.weight")):
                tensor[:3] = torch.tensor([0.0, -1.0, 10.0])
            elif name.endswith(("norm1.bias", "norm2.bias", "in_proj_bias")):
                tensor[1::16] = 10.0
            elif name.endswith(("out_proj.bias", "linear2.bias")):
                tensor += 30.0
    torch.save({"config": config, "state_dict": module.state_dict()}, path)
    network = load_network(path)
    table = random_table(network.config, 64, 40, 7)
    in_32_bits = upstream(module, *table)
    # Upstream casts its labels to 32 bits.
    monkeypatch.setattr(torch.Tensor, "float", torch.Tensor.double)
    exact = upstream(module.double(), *table, torch.float64)
    assert np.ptp(exact, axis=0).mean() > 100 * TOLERANCE
    assert np.abs(forward(network, *table) - exact).max() <= 2 * np.abs(in_32_bits - exact).max()


@pytest.mark.parametrize("kind", ["classifier", "regressor"])
def test_the_official_size_of_these_tests_is_the_published_one(shared, kind):
    published = json.loads((shared / "model/official.json").read_text())[kind]
    assert config_of("official", kind) == published["config"]


def test_a_row_gets_the_same_answer_alone_as_among_others(seeded_checkpoint):
    network = load_network(seeded_checkpoint("compact", "classifier"))
    train, labels, test = random_table(network.config, 50, 30, 6)
    together = forward(network, train, labels, test)
    np.testing.assert_allclose(forward(network, train, labels, test[7:8]), together[7:8], rtol=0, atol=1e-5)


@pytest.mark.parametrize(("fault", "passes"), [(0.0, True), (1e-3, False), (np.nan, False)])
def test_the_known_answer_check_tells_sound_attention_from_faulty(
    seeded_checkpoint, monkeypatch, fault, passes
):
    network = load_network(seeded_checkpoint("compact", "classifier"))

    async def read(tensor):
        tensor[-1, -1, -1] += fault
        return tensor

    monkeypatch.setattr(network.backend, "read", read)
    assert (asyncio.run(attention_error(network.backend, network.config)) <= TOLERANCES["fp32"]) == passes
