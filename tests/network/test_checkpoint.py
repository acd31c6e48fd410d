import io
import zipfile
from collections import OrderedDict
from fractions import Fraction

import numpy as np
import pytest
import torch

from foldwise.errors import InputError
from foldwise.network.checkpoint import read_checkpoint
from foldwise.network.layout import pack_weights
from tests.support.checkpoints import config_of, randomized_module

CONFIG = config_of("compact", "classifier")


def saved(content):
    buffer = io.BytesIO()
    torch.save(content, buffer)
    return buffer.getvalue()


def checkpoint_of(state, config=CONFIG):
    return saved({"config": config, "state_dict": state})


def rewritten(data, change):
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(buffer, "w") as target:
        for name in source.namelist():
            target.writestr(*change(name, source.read(name)))
    return buffer.getvalue()


def test_views_of_a_shared_storage_read_as_torch_reads_them():
    storage = torch.arange(60.0).reshape(6, 10)
    state = OrderedDict(
        whole=storage,
        offset=storage[2:],
        transposed=storage.T,
        stepped=storage[1::2, 3::3],
        expanded=storage[4].expand(3, 10),
        scalar=storage[5, 5],
        parameter=torch.nn.Parameter(storage[:2] / 7),
        half=storage.half() / 3,
        brain=storage.bfloat16() / 3,
        double=storage.double(),
    )
    state._metadata = {"": {"version": 1}}
    tensors = read_checkpoint(checkpoint_of(state)).tensors
    assert list(tensors) == list(state)
    for name, tensor in state.items():
        np.testing.assert_array_equal(tensors[name], tensor.detach().float().numpy(), err_msg=name)


def test_a_checkpoint_saved_from_a_gpu_under_another_name_is_read():
    def change(name, content):
        if name.endswith("data.pkl"):
            assert b"X\x03\x00\x00\x00cpu" in content
            content = content.replace(b"X\x03\x00\x00\x00cpu", b"X\x06\x00\x00\x00cuda:3")
        return "step-40000/" + name.split("/", 1)[1], content

    data = rewritten(checkpoint_of({"weight": torch.arange(4.0)}), change)
    assert read_checkpoint(data).tensors["weight"].tolist() == [0, 1, 2, 3]


def test_only_tensors_are_unpickled():
    with pytest.raises(InputError, match=r"asks to run fractions\.Fraction"):
        read_checkpoint(saved({"config": CONFIG, "state_dict": {}, "extra": Fraction(1, 3)}))


def test_a_tensor_cannot_reach_past_its_storage():
    data = checkpoint_of({"weight": torch.ones(100)})
    with pytest.raises(InputError, match="damaged"):
        read_checkpoint(
            rewritten(data, lambda name, content: (name, content[:40] if "/data/" in name else content))
        )


def test_damage_anywhere_gives_a_clear_error_or_the_same_tensors():
    data = checkpoint_of({"weight": torch.arange(50.0)})
    refused = 0
    for position in range(0, len(data), 3):
        damaged = data[:position] + bytes([data[position] ^ 0xFF]) + data[position + 1 :]
        try:
            assert read_checkpoint(damaged).tensors["weight"].tolist() == list(range(50))
        except InputError:
            refused += 1
    assert refused > 100


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"col_affine": True}, "col_affine = True"),
        ({"icl_ssmax": "ssmax"}, "icl_ssmax = 'ssmax'"),
        ({"window": 7}, "window = 7, which is no setting"),
        ({"embed_dim": "32"}, "embed_dim = '32'"),
        ({"icl_nhead": 5}, "icl_nhead does not divide"),
        ({"col_num_inds": 17}, r"ind_vectors has shape \(16, 32\), but its config implies \(17, 32\)"),
        ({"icl_num_blocks": 5}, r"lacks the tensor icl_predictor\.tf_icl\.blocks\.4"),
        ({"icl_num_blocks": 3}, r"does not use: icl_predictor\.tf_icl\.blocks\.3"),
    ],
)
def test_what_the_graphs_would_not_use_is_refused(change, message):
    data = checkpoint_of(randomized_module(CONFIG).state_dict(), CONFIG | change)
    with pytest.raises(InputError, match=message):
        pack_weights(read_checkpoint(data))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (saved([1, 2]), "does not hold"),
        (checkpoint_of({"weight": torch.tensor([torch.nan])}), "finite numbers"),
        (b"", "damaged"),
    ],
    ids=["a list", "not a number", "empty"],
)
def test_other_files_are_refused(data, message):
    with pytest.raises(InputError, match=message):
        read_checkpoint(data)
