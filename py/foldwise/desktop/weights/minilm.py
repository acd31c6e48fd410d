"""The sentence encoder's files, pinned, and the folder that it runs from."""

from collections.abc import Callable
from pathlib import Path

from foldwise.desktop.weights import hub
from foldwise.desktop.weights.store import file_digest, folder_for, with_manifest
from foldwise.network.layout import WEIGHTS_FILE
from foldwise.network.sentences import checkpoint
from foldwise.network.sentences.checkpoint import MODEL_FILE, VOCABULARY_FILE, EncoderCheckpoint

_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"

FILES = {
    MODEL_FILE: hub.HubFile(
        "sentence encoder", _REPOSITORY, _REVISION, f"onnx/{MODEL_FILE}", 22_972_370, checkpoint.DIGEST
    ),
    VOCABULARY_FILE: hub.HubFile(
        "sentence encoder's vocabulary",
        _REPOSITORY,
        _REVISION,
        VOCABULARY_FILE,
        231_508,
        "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3",
    ),
}


def fetch_encoder(notify: Callable[[str], None]) -> Path:
    """Download whatever is lacking, and give the encoder's folder."""
    paths = {name: hub.fetch(pinned, notify) for name, pinned in FILES.items()}
    return folder_for(checkpoint.DIGEST, lambda: _converted(paths))


def encoder_at_hand() -> Path | None:
    """The encoder's folder, if that needs no download."""
    for pinned in FILES.values():
        if not (path := hub.cached(pinned)) or file_digest(path) != pinned.sha256:
            return None
    return fetch_encoder(print)


def _converted(paths: dict[str, Path]) -> dict[str, bytes]:
    # Importing onnx takes longer than loading an encoder that is already converted.
    from foldwise.network.authoring.sentences import author_encoder

    files = {name: path.read_bytes() for name, path in paths.items()}
    packed = EncoderCheckpoint(files[MODEL_FILE]).packed()
    return with_manifest(files | author_encoder() | {WEIGHTS_FILE: packed})
