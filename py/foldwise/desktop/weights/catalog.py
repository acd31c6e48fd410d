"""The models that the page can load, as files of its site.

Run as a program, this writes the compact models into the folder that it is given.
"""

import json
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from foldwise.desktop.weights.choice import KINDS, choose_models
from foldwise.desktop.weights.store import StoredModel

INDEX_FILE = "index.json"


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


if __name__ == "__main__":
    write_compact_models(Path(sys.argv[1]))
