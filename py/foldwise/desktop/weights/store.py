"""Convert a checkpoint to graphs and weights once, and keep the result in the user's cache."""

import hashlib
import json
import os
import re
import shutil
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import platformdirs

from foldwise import network
from foldwise.desktop.weights.digests import digest_of, forget_digest, remembered_digest
from foldwise.errors import InputError, UnavailableError
from foldwise.network.checkpoint import read_checkpoint
from foldwise.network.config import Config
from foldwise.network.inference import Weights
from foldwise.network.layout import WEIGHTS_FILE, pack_weights

MANIFEST = "manifest.json"
_CONFIG = "config.json"
_DIGESTS = "digests"
_MODEL_FOLDER = re.compile(r"[0-9a-f]{16}-([0-9a-f]{8})")
# Until then, another installed version that shares the cache may want its models again.
RETIRED_DAYS = 14


@dataclass(frozen=True)
class StoredModel:
    weights: Weights
    folder: Path


def cache_folder() -> Path:
    chosen = os.environ.get("FOLDWISE_CACHE")
    return Path(chosen or platformdirs.user_cache_dir("foldwise", appauthor=False)).expanduser()


def file_digest(path: Path) -> str:
    return remembered_digest(path, cache_folder() / _DIGESTS)


def convert(checkpoint: Path, name: str) -> StoredModel:
    try:
        digest = file_digest(checkpoint)
    except OSError as error:
        raise InputError(
            f"Cannot read the checkpoint {checkpoint}: {error.strerror}. "
            "Weights are 'official', 'compact' or the path of a checkpoint file."
        ) from error
    folder = folder_for(digest, lambda: _converted_files(checkpoint, digest))
    config = Config(**json.loads((folder / _CONFIG).read_bytes()))
    return StoredModel(Weights(name, digest, config), folder)


def folder_for(digest: str, converted: Callable[[], dict[str, bytes]]) -> Path:
    """The folder of what is made from the file with this digest. It is made unless it is there, and whole."""
    return _kept(f"{digest[:16]}-{converter_digest()}", converted)


def install(name: str, files: dict[str, bytes]) -> Path:
    """Keep a model that another machine converted, under the name of its folder there."""
    return _kept(name, lambda: files)


def _kept(name: str, files: Callable[[], dict[str, bytes]]) -> Path:
    folder = cache_folder() / "models" / name
    if not _is_whole(folder):
        _publish(files(), folder)
    _prune_beside(folder)
    return folder


def with_manifest(files: dict[str, bytes]) -> dict[str, bytes]:
    """Each host checks a model's files against it, whenever it loads them."""
    manifest = {
        "sizes": {name: len(content) for name, content in files.items()},
        "sha256": {name: hashlib.sha256(content).hexdigest() for name, content in files.items()},
    }
    return {**files, MANIFEST: json.dumps(manifest).encode()}


def _prune_beside(used: Path) -> None:
    """Remove what other versions of the converter made and have stopped using, which its time shows."""
    with suppress(OSError):
        os.utime(used)
        for folder in used.parent.iterdir():
            named = _MODEL_FOLDER.fullmatch(folder.name)
            is_retired = named and named[1] != converter_digest() and (folder / MANIFEST).is_file()
            if is_retired and time.time() - folder.stat().st_mtime > RETIRED_DAYS * 24 * 3600:
                shutil.rmtree(folder, ignore_errors=True)


def _is_whole(folder: Path) -> bool:
    """Every byte is read, since a crash or a failing disk zeroes blocks and changes no size or time."""
    try:
        digests = json.loads((folder / MANIFEST).read_bytes())["sha256"]
        return all(digest_of(folder / name) == digest for name, digest in digests.items())
    except (OSError, ValueError, KeyError):
        return False


def _converted_files(path: Path, digest: str) -> dict[str, bytes]:
    # Importing onnx takes longer than loading a model that is already converted.
    from foldwise.network.authoring.half import graph_files
    from foldwise.network.authoring.stages import author_graphs

    content = path.read_bytes()
    # What is converted here passes for that digest from now on, so a remembered one is not enough.
    if hashlib.sha256(content).hexdigest() != digest:
        forget_digest(path, cache_folder() / _DIGESTS)
        raise InputError(f"The checkpoint {path} has changed since its hash was taken. Try again.")
    try:
        checkpoint = read_checkpoint(content)
        slots, packed = pack_weights(checkpoint)
    except InputError as error:
        raise InputError(
            f"Cannot use the checkpoint {path}: {error}. Get a fresh copy of a TabICLv2 one."
        ) from error
    files = graph_files(author_graphs(checkpoint.config, slots))
    config = json.dumps(checkpoint.config.to_json()).encode()
    return with_manifest(files | {WEIGHTS_FILE: packed, _CONFIG: config})


def _publish(files: dict[str, bytes], folder: Path) -> None:
    """The folder appears whole or not at all, even when two runs convert at once."""
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            staged = Path(scratch, "model")
            staged.mkdir()
            for name, content in files.items():
                (staged / name).write_bytes(content)
            if folder.exists() and not _is_whole(folder):
                folder.rename(Path(scratch, "damaged"))
            staged.rename(folder)
    except OSError as error:
        if not _is_whole(folder):
            raise UnavailableError(
                f"Cannot write to {folder.parent}: {error.strerror}. Set FOLDWISE_CACHE to a writable folder."
            ) from error


@cache
def converter_digest() -> str:
    """Any change to the converter's source retires what it made before."""
    sources = sorted(Path(network.__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()[:8]
