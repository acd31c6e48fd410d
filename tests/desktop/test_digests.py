import hashlib
import os
import time
from pathlib import Path

import pytest

from foldwise import InputError, UnavailableError
from foldwise.desktop.weights import digests, store
from foldwise.desktop.weights.choice import compact_checkpoint


@pytest.fixture
def checkpoint(tmp_path):
    (tmp_path / "model.ckpt").write_bytes(b"one")
    return tmp_path / "model.ckpt"


@pytest.fixture
def settled(monkeypatch):
    monkeypatch.setattr(digests, "_SETTLED_SECONDS", -1)
    monkeypatch.setattr(digests, "_HAS_TIME_OF_CHANGE", True)


def test_a_file_is_read_once_until_it_is_replaced_even_by_one_of_its_size_and_date(
    checkpoint, tmp_path, settled, monkeypatch
):
    notes, before = tmp_path / "notes", checkpoint.stat()
    assert digests.remembered_digest(checkpoint, notes) == hashlib.sha256(b"one").hexdigest()
    with monkeypatch.context() as patch:
        patch.delattr(hashlib, "file_digest")
        assert digests.remembered_digest(checkpoint, notes) == hashlib.sha256(b"one").hexdigest()
    other = tmp_path / "other"
    other.write_bytes(b"two")
    os.utime(other, ns=(before.st_atime_ns, before.st_mtime_ns))
    other.replace(checkpoint)
    assert digests.remembered_digest(checkpoint, notes) == hashlib.sha256(b"two").hexdigest()


@pytest.mark.parametrize("doubt", [("_SETTLED_SECONDS", 3600), ("_HAS_TIME_OF_CHANGE", False)])
def test_a_file_whose_change_could_go_unseen_is_not_remembered(
    checkpoint, tmp_path, settled, monkeypatch, doubt
):
    monkeypatch.setattr(digests, *doubt)
    digests.remembered_digest(checkpoint, tmp_path / "notes")
    assert not (tmp_path / "notes").exists()


def test_a_note_that_is_cut_short_or_cannot_be_written_does_no_harm(checkpoint, tmp_path, settled):
    digest = digests.remembered_digest(checkpoint, tmp_path / "notes")
    (note,) = (tmp_path / "notes").iterdir()
    note.write_bytes(note.read_bytes()[:-5])
    assert digests.remembered_digest(checkpoint, tmp_path / "notes") == digest
    assert digests.remembered_digest(checkpoint, checkpoint / "no folder") == digest


def test_nothing_is_converted_under_a_hash_that_is_no_longer_the_files(tmp_path, settled, monkeypatch):
    monkeypatch.setenv("FOLDWISE_CACHE", str(tmp_path))
    checkpoint = compact_checkpoint("classifier")
    digest = store.file_digest(checkpoint)
    (note,) = (tmp_path / "digests").iterdir()
    note.write_text(note.read_text().replace(digest, "0" * 64))
    with pytest.raises(InputError, match="has changed"):
        store.convert(checkpoint, "compact")
    assert store.convert(checkpoint, "compact").weights.digest == digest


def zero_a_part(path):
    """As a crash or a failing disk does it, which leaves the size and the time."""
    before, content = path.stat(), bytearray(path.read_bytes())
    content[len(content) // 2 : len(content) // 2 + 8] = bytes(8)
    assert content != path.read_bytes()
    path.write_bytes(content)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.fixture
def converted(tmp_path, monkeypatch):
    monkeypatch.setenv("FOLDWISE_CACHE", str(tmp_path))
    return store.convert(compact_checkpoint("classifier"), "compact")


def files_of(model):
    return {path.name: path.read_bytes() for path in model.folder.iterdir()}


def test_any_damaged_file_of_a_converted_model_is_made_again(converted):
    sound = files_of(converted)
    for name in ("weights.bin", "context_0.onnx", "config.json", "manifest.json"):
        zero_a_part(converted.folder / name)
        assert store.convert(compact_checkpoint("classifier"), "compact") == converted
        assert files_of(converted) == sound
        zero_a_part(converted.folder / name)
        store.install(converted.folder.name, sound)
        assert files_of(converted) == sound


def test_a_damaged_model_that_cannot_be_replaced_is_never_used(converted, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Permission denied")

    zero_a_part(converted.folder / "weights.bin")
    monkeypatch.setattr(Path, "rename", refuse)
    with pytest.raises(UnavailableError, match=r"Permission denied\. Set FOLDWISE_CACHE"):
        store.convert(compact_checkpoint("classifier"), "compact")


def test_models_of_other_converters_go_once_they_have_long_been_unused(tmp_path, monkeypatch):
    monkeypatch.setenv("FOLDWISE_CACHE", str(tmp_path))
    models, digest = tmp_path / "models", "0123456789abcdef"
    ages = {
        f"{digest}-00000000": store.RETIRED_DAYS + 1,
        f"{digest}-11111111": store.RETIRED_DAYS - 1,
        f"{digest}-{store.converter_digest()}": 100,
        f"{digest}-22222222": 100,
        "mine": 100,
    }
    for name, days in ages.items():
        (models / name).mkdir(parents=True)
        (models / name / ("notes.txt" if "2222" in name else store.MANIFEST)).touch()
        os.utime(models / name, (time.time() - days * 24 * 3600,) * 2)
    used = store.convert(compact_checkpoint("classifier"), "compact").folder
    assert {path.name for path in models.iterdir()} == {used.name, *list(ages)[1:]}
    os.utime(used, (0, 0))
    store.convert(compact_checkpoint("classifier"), "compact")
    assert used.stat().st_mtime > 0, "another version must see that it is in use"
