"""List, fetch and verify the model's checkpoints."""

from typing import Literal, get_args

from foldwise.aliases import Json
from foldwise.desktop.blocking import run_blocking
from foldwise.desktop.terminal import warn
from foldwise.desktop.weights.choice import KINDS, choose_models, compact_checkpoint
from foldwise.desktop.weights.store import cache_folder, file_digest
from foldwise.errors import InputError
from foldwise.network.sentences.checkpoint import NAME
from foldwise.wording import mention

Download = Literal["official", "minilm"]


def list_weights() -> Json:
    """The checkpoints and the sentence encoder's files, and where each is. This never uses the network."""
    from foldwise.desktop.weights import hub, minilm, official

    entries: list[tuple[str, str, int, str, str | None]] = []
    for kind, release in official.RELEASES.items():
        path = hub.cached(release)
        entries.append(("official", kind, release.size, release.sha256, str(path) if path else None))
    for kind in KINDS:
        path = compact_checkpoint(kind)
        entries.append(("compact", kind, path.stat().st_size, file_digest(path), str(path)))
    for part, pinned in zip(("encoder", "vocabulary"), minilm.FILES.values(), strict=True):
        path = hub.cached(pinned)
        entries.append((NAME, part, pinned.size, pinned.sha256, str(path) if path else None))
    fields = ("name", "kind", "bytes", "sha256", "path")
    return {
        "weights": [dict(zip(fields, entry, strict=True)) for entry in entries],
        "cache": str(cache_folder()),
    }


def fetch_weights(only: Download | None = None) -> Json:
    """Download, check and convert the official checkpoints and the sentence encoder, unless that is done."""
    from foldwise.desktop.weights.minilm import fetch_encoder

    if only not in (None, *get_args(Download)):
        raise InputError(f"{mention('only')} is {' or '.join(get_args(Download))}, not {only!r}.")
    if only != NAME:
        choose_models("official", KINDS, warn)
    if only != "official":
        fetch_encoder(warn)
    return list_weights()


def verify_weights() -> Json:
    """Fetch the official checkpoints, and compare their answers with the published ones."""
    from foldwise.desktop.weights.verification import verify

    models = choose_models("official", KINDS, warn)
    checks = {model.weights.config.kind: run_blocking(verify(model)) for model in models}
    return {"passed": all(check["passed"] for each in checks.values() for check in each), "checks": checks}
