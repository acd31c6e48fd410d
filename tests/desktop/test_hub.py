"""Fetching any pinned file from the stand-in for the hub."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import huggingface_hub
import pytest
from huggingface_hub import constants

from foldwise import UnavailableError
from foldwise.desktop.weights.choice import compact_checkpoint
from foldwise.desktop.weights.hub import cached, fetch
from foldwise.desktop.weights.official import RELEASES
from tests.support.hub import stand_in_hub

CONTENT = compact_checkpoint("classifier").read_bytes()


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with stand_in_hub({"classifier": compact_checkpoint("classifier")}, tmp_path) as hub:
        settings = {
            "ENDPOINT": hub.endpoint,
            "HUGGINGFACE_CO_URL_TEMPLATE": hub.endpoint + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_HUB_OFFLINE": False,
            "HF_HUB_DOWNLOAD_TIMEOUT": 30,
        }
        for name, value in settings.items():
            monkeypatch.setattr(constants, name, value)
        monkeypatch.setenv("FOLDWISE_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        huggingface_hub.close_session()
        yield hub
        huggingface_hub.close_session()


@pytest.fixture
def pinned(hub):
    """In a folder, as a sentence encoder's graph is."""
    pinned = replace(
        RELEASES["classifier"], title="encoder", file="onnx/model.onnx", **hub.pins["classifier"]
    )
    hub.files = {pinned.url(""): CONTENT}
    return pinned


def stall(hub, pinned, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(constants, "HF_HUB_DOWNLOAD_TIMEOUT", 0.5)
        patch.setattr(hub, "stalls_at", 700_000)
        with pytest.raises(
            UnavailableError, match=r"nothing arrived for 0\.5 seconds.* goes on from 0\.7 MB"
        ):
            fetch(pinned, print)
    assert cached(pinned) is None


def test_a_stalled_download_ends_and_goes_on_from_there_next_time(hub, pinned, monkeypatch):
    stall(hub, pinned, monkeypatch)
    said = []
    assert fetch(pinned, said.append).read_bytes() == CONTENT
    assert hub.sent == len(CONTENT)
    assert "going on from 0.7 MB" in said[0]


def test_a_mirror_without_ranges_sends_it_all_again(hub, pinned, monkeypatch):
    stall(hub, pinned, monkeypatch)
    hub.has_ranges = False
    assert fetch(pinned, print).read_bytes() == CONTENT


def test_a_kept_part_that_has_gone_bad_is_dropped_but_not_for_a_sign_in_page(hub, pinned, monkeypatch):
    stall(hub, pinned, monkeypatch)
    (part,) = hub.folder.rglob("*.incomplete")
    with monkeypatch.context() as patch:
        patch.setattr(hub, "has_ranges", False)
        patch.setitem(hub.files, pinned.url(""), b"<title>Welcome to the hotel</title>")
        with pytest.raises(UnavailableError, match="sign-in page"):
            fetch(pinned, print)
    assert part.read_bytes() == CONTENT[:700_000]
    part.write_bytes(bytes(700_000))
    assert fetch(pinned, print).read_bytes() == CONTENT


def test_connections_that_keep_breaking_still_bring_the_file(hub, pinned):
    hub.breaks_after = 400_000
    assert fetch(pinned, print).read_bytes() == CONTENT
    assert hub.sent == len(CONTENT)


def test_runs_at_once_share_one_download(hub, pinned):
    with ThreadPoolExecutor(3) as pool:
        assert set(pool.map(lambda _: fetch(pinned, print).read_bytes(), range(3))) == {CONTENT}
    assert hub.downloads == 1


@pytest.mark.parametrize("has_links", [True, False])
def test_the_hubs_client_finds_what_we_fetched(hub, pinned, monkeypatch, has_links):
    def refuse(*_):
        raise OSError("A required privilege is not held by the client")

    if not has_links:
        monkeypatch.setattr(Path, "symlink_to", refuse)
    ours = fetch(pinned, print)
    found = huggingface_hub.try_to_load_from_cache(pinned.repository, pinned.file, revision=pinned.revision)
    assert (Path(found), ours.read_bytes()) == (ours, CONTENT)
    assert huggingface_hub.scan_cache_dir(constants.HF_HUB_CACHE).warnings == []


def test_we_find_what_the_hubs_client_fetched_at_another_revision_even_offline(hub, pinned, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", True)
    huggingface_hub.hf_hub_download(pinned.repository, pinned.file, revision=pinned.revision, token=False)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    hub.requests.clear()
    assert fetch(replace(pinned, revision="1" * 40), print).read_bytes() == CONTENT
    with pytest.raises(UnavailableError, match="HF_HUB_OFFLINE is set"):
        fetch(RELEASES["regressor"], print)
    assert hub.requests == []


def test_a_cache_that_cannot_be_written_is_named(hub, pinned):
    Path(constants.HF_HUB_CACHE).touch()
    with pytest.raises(UnavailableError, match=r"could not be stored: .* Set HF_HUB_CACHE"):
        fetch(pinned, print)
