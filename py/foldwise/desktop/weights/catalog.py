"""The models that the page can load, as files of its site.

Run as a program, this writes the compact models and the official ones' graphs into a given folder.
"""

import json
import shutil
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from foldwise.aliases import Json
from foldwise.desktop.weights.choice import KINDS, choose_models
from foldwise.desktop.weights.store import StoredModel, converter_digest, with_manifest
from foldwise.network.config import Kind
from foldwise.network.layout import slots_of

INDEX_FILE = "index.json"
OFFICIAL_FILE = "official.json"


def model_index(models: Sequence[StoredModel]) -> bytes:
    """The page prefers weights that come earlier."""
    return json.dumps(
        [{"folder": f"{model.folder.name}/", **model.weights.to_json()} for model in models]
    ).encode()


def model_files(models: Sequence[StoredModel]) -> dict[str, Path]:
    return {f"{model.folder.name}/{file.name}": file for model in models for file in model.folder.iterdir()}


def write_compact_models(folder: Path) -> None:
    models = choose_models("compact", KINDS, print)
    for model in models:
        shutil.copytree(model.folder, folder / model.folder.name)
    (folder / INDEX_FILE).write_bytes(model_index(models))


def write_official_graphs(folder: Path) -> None:
    """The page has no onnx to author graphs with, so the site carries them for the official checkpoints."""
    (folder / OFFICIAL_FILE).write_text(json.dumps([_write_graphs(kind, folder) for kind in KINDS]))


def _write_graphs(kind: Kind, parent: Path) -> Json:
    # The server imports this module too, and should start without onnx and the hub's client.
    from foldwise.desktop.weights import official
    from foldwise.network.authoring.half import graph_files
    from foldwise.network.authoring.stages import author_graphs

    config, folder = official.CONFIGS[kind], parent / f"official-{kind}-{converter_digest()}"
    folder.mkdir()
    for name, content in with_manifest(graph_files(author_graphs(config, slots_of(config)))).items():
        (folder / name).write_bytes(content)
    release = official.RELEASES[kind]
    source = {"kind": kind, "url": release.url(), **asdict(release)}
    return {**source, "config": config.to_json(), "folder": f"{folder.name}/"}


if __name__ == "__main__":
    write_compact_models(Path(sys.argv[1]))
    write_official_graphs(Path(sys.argv[1]))
