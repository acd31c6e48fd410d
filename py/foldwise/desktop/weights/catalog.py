"""The models that the page can load, as files of its site.

Run as a program, this writes the compact models, and the graphs of those to download, into a given folder.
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
from foldwise.network.sentences.checkpoint import MODEL_FILE, NAME, VOCABULARY_FILE

INDEX_FILE = "index.json"
OFFICIAL_FILE = "official.json"
ENCODER_FILE = "encoder.json"


def model_index(models: Sequence[StoredModel], encoder: Path | None = None) -> bytes:
    """The page prefers weights that come earlier."""
    entries = [{"folder": f"{model.folder.name}/", **model.weights.to_json()} for model in models]
    if encoder:
        entries.append({"folder": f"{encoder.name}/", "name": NAME})
    return json.dumps(entries).encode()


def model_files(models: Sequence[StoredModel], encoder: Path | None = None) -> dict[str, Path | bytes]:
    files: dict[str, Path | bytes] = {
        f"{model.folder.name}/{file.name}": file for model in models for file in model.folder.iterdir()
    }
    if encoder:
        # The page packs the weights for itself, from a file of half their size.
        published = {name: (encoder / name).read_bytes() for name in (MODEL_FILE, VOCABULARY_FILE)}
        files |= {f"{encoder.name}/{name}": content for name, content in with_manifest(published).items()}
    return files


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
    _write_folder(folder, graph_files(author_graphs(config, slots_of(config))))
    release = official.RELEASES[kind]
    source = {"kind": kind, "url": release.url(), **asdict(release)}
    return {**source, "config": config.to_json(), "folder": f"{folder.name}/"}


def write_encoder_graph(parent: Path) -> None:
    from foldwise.desktop.weights.minilm import FILES
    from foldwise.network.authoring.sentences import author_encoder

    folder = parent / f"{NAME}-{converter_digest()}"
    _write_folder(folder, author_encoder())
    model, vocabulary = (
        {"url": FILES[name].url(), **asdict(FILES[name])} for name in (MODEL_FILE, VOCABULARY_FILE)
    )
    release = {"name": NAME, "folder": f"{folder.name}/", "model": model, "vocabulary": vocabulary}
    (parent / ENCODER_FILE).write_text(json.dumps([release]))


def _write_folder(folder: Path, files: dict[str, bytes]) -> None:
    folder.mkdir()
    for name, content in with_manifest(files).items():
        (folder / name).write_bytes(content)


if __name__ == "__main__":
    write_compact_models(Path(sys.argv[1]))
    write_official_graphs(Path(sys.argv[1]))
    write_encoder_graph(Path(sys.argv[1]))
