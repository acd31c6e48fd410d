import subprocess

import pytest

from tests.install.offline import cache_as_official, unpack
from tests.support.servers import get, started
from tooling.offline.bundle import models_at_hand, pack


@pytest.fixture
def bundle(tmp_path):
    """Of a small site, since zipping the real one takes seconds. check_installs.py runs that."""
    site = {"/index.html": b"<title>Foldwise</title>", "/vendor/engine.wasm": b"\0asm"}
    return unpack(pack(site, tmp_path / "offline.zip"), tmp_path / "in a folder")


def finished(command, *options):
    return subprocess.run([*command, *options], capture_output=True, encoding="utf-8", timeout=60)


def test_it_serves_its_listed_app_with_the_standard_library_alone(bundle):
    folder, command = bundle
    (folder / "app" / "private.csv").write_text("put here later")
    assert finished(command, "--verify").stdout == "All 10 files match their checksums.\n"
    with started(*command) as (_, address):
        assert get(address, "/")[2] == b"<title>Foldwise</title>"
        assert get(address, "/vendor/engine.wasm")[1]["Content-Type"] == "application/wasm"
        assert get(address, "/", Host="foldwise.invalid")[0] == 421
        assert {get(address, path)[0] for path in ("/private.csv", "/serve.py", "/../serve.py")} == {404}


def test_it_names_each_damaged_file_and_serves_nothing(bundle):
    folder, command = bundle
    (folder / "app" / "index.html").unlink()
    (folder / "foldwise" / "desktop" / "loopback.py").write_text("cut sh")
    refusal = finished(command, "--port", "0")
    assert (refusal.returncode, refusal.stdout) == (1, "")
    assert refusal.stderr.splitlines() == [
        "app/index.html cannot be read: No such file or directory.",
        "foldwise/desktop/loopback.py has changed.",
        "Copy the zip again, and unpack all of it.",
    ]


def test_a_list_of_checksums_that_was_cut_short_does_not_pass(bundle):
    folder, command = bundle
    listing = folder / "SHA256SUMS"
    listing.write_bytes(b"".join(listing.read_bytes().splitlines(keepends=True)[:-1]))
    assert finished(command, "--verify").stderr.startswith("SHA256SUMS is missing or damaged.")


def test_only_official_weights_with_the_pinned_hash_are_taken(
    seeded_checkpoint, tmp_path, monkeypatch, capsys
):
    checkpoint = seeded_checkpoint("compact", "regressor")
    cached = cache_as_official("regressor", checkpoint, tmp_path, monkeypatch)
    assert [model.weights.name for model in models_at_hand()] == ["official", "compact", "compact"]
    assert "lacks the official classifier, which is not in the cache" in capsys.readouterr().err

    cached.write_bytes(checkpoint.read_bytes()[:-1])
    assert [model.weights.name for model in models_at_hand()] == ["compact", "compact"]
    assert "lacks the official regressor, which is damaged" in capsys.readouterr().err
