"""The offline bundle, as it arrives on another machine."""

import hashlib
import sys
from dataclasses import replace
from zipfile import ZipFile

from huggingface_hub import constants

from foldwise.desktop.weights import official


def unpack(bundle, folder):
    """Its folder, and the command that runs it with no package but the standard library's."""
    with ZipFile(bundle) as archive:
        archive.extractall(folder)
    return folder / bundle.stem, [sys.executable, "-I", "-S", folder / bundle.stem / "serve.py"]


def cache_as_official(kind, checkpoint, hub, monkeypatch):
    """The pinned hashes are those of the real files, so the stand-in's is pinned instead."""
    content, release = checkpoint.read_bytes(), official.RELEASES[kind]
    path = hub / "models--jingang--TabICL" / "snapshots" / official.REVISION / release.file
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", hub)
    monkeypatch.setitem(official.RELEASES, kind, replace(release, sha256=hashlib.sha256(content).hexdigest()))
    return path
