"""The one way to a model's file on the hub: downloaded once, checked by hash, and kept in the hub's cache."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import constants

from foldwise.desktop.interrupts import heeding_ctrl_c
from foldwise.desktop.weights.digests import digest_of
from foldwise.desktop.weights.store import file_digest
from foldwise.errors import UnavailableError


@dataclass(frozen=True)
class HubFile:
    title: str
    """For messages, such as "official classifier"."""
    repository: str
    revision: str
    file: str
    size: int
    sha256: str

    def url(self, endpoint: str = "https://huggingface.co") -> str:
        """By default on the hub itself: a built site must not depend on its builder's mirror."""
        return f"{endpoint}/{self.repository}/resolve/{self.revision}/{self.file}"


def cached(pinned: HubFile) -> Path | None:
    """The cache is shared with the `tabicl` package, so a copy that it fetched counts, at any revision."""
    return next((path for path in (_snapshot(pinned), _blob(pinned)) if path.is_file()), None)


def fetch(pinned: HubFile, notify: Callable[[str], None]) -> Path:
    """A path at which the file has its pinned hash."""
    try:
        with heeding_ctrl_c():
            return _sound_copy(pinned) or _download(pinned, notify)
    except OSError as error:
        cause = f"{error.strerror} in {constants.HF_HUB_CACHE}. Set HF_HUB_CACHE to another folder."
        raise UnavailableError(f"The {pinned.title} could not be stored: {cause}") from error
    except UnavailableError as error:
        raise UnavailableError(f"The {pinned.title} could not be downloaded: {error}.") from error


def _sound_copy(pinned: HubFile) -> Path | None:
    copies = (path for path in (_snapshot(pinned), _blob(pinned)) if path.is_file())
    return next((path for path in copies if file_digest(path) == pinned.sha256), None)


def _download(pinned: HubFile, notify: Callable[[str], None]) -> Path:
    if constants.HF_HUB_OFFLINE:
        raise UnavailableError("HF_HUB_OFFLINE is set")
    # An HTTP client takes a second to import, which a cached file is spared.
    from huggingface_hub.utils import WeakFileLock

    from foldwise.desktop.weights.transfer import Transfer

    blob = _blob(pinned)
    part = blob.with_suffix(".incomplete")
    transfer = Transfer(pinned.url(constants.ENDPOINT), pinned.size, part)
    transfer.knock()
    # The hub's client takes the same lock.
    lock = Path(constants.HF_HUB_CACHE, ".locks", _folder(pinned).name, f"{pinned.sha256}.lock")
    for folder in (lock.parent, blob.parent):
        folder.mkdir(parents=True, exist_ok=True)
    with WeakFileLock(lock):
        if path := _sound_copy(pinned):
            return path
        while True:
            before = transfer.received
            how = f"going on from {before / 1e6:.1f} MB" if before else "once"
            notify(f"Downloading the {pinned.title} ({pinned.size / 1e6:.3g} MB), {how}.")
            transfer.finish()
            if digest_of(part) == pinned.sha256:
                part.replace(blob)
                return _link(pinned)
            part.unlink()
            # Otherwise the fault may lie in the part that was kept from an earlier run.
            if not before:
                raise UnavailableError("what came does not have the official SHA-256, so it was deleted")


def _link(pinned: HubFile) -> Path:
    snapshot, blob = _snapshot(pinned), _blob(pinned)
    snapshot.parent.mkdir(parents=True, exist_ok=True)
    snapshot.unlink(missing_ok=True)
    with suppress(OSError):
        snapshot.symlink_to(os.path.relpath(blob, snapshot.parent))
        return snapshot
    # Windows allows links only in its developer mode. The hub's client then moves the file too.
    return blob.replace(snapshot)


def _folder(pinned: HubFile) -> Path:
    return Path(constants.HF_HUB_CACHE, f"models--{pinned.repository.replace('/', '--')}")


def _snapshot(pinned: HubFile) -> Path:
    return _folder(pinned) / "snapshots" / pinned.revision / pinned.file


def _blob(pinned: HubFile) -> Path:
    return _folder(pinned) / "blobs" / pinned.sha256
