"""List, fetch and verify the model's checkpoints."""

from foldwise.aliases import Json
from foldwise.desktop.blocking import run_blocking
from foldwise.desktop.terminal import warn
from foldwise.desktop.weights.choice import KINDS, choose_models, compact_checkpoint
from foldwise.desktop.weights.store import cache_folder, file_digest


def list_weights() -> Json:
    """The official and the compact checkpoints, and where each is. This never uses the network."""
    from foldwise.desktop.weights import hub, official

    entries = []
    for kind, release in official.RELEASES.items():
        path = hub.cached(release)
        entries.append(("official", kind, release.size, release.sha256, str(path) if path else None))
    for kind in KINDS:
        path = compact_checkpoint(kind)
        entries.append(("compact", kind, path.stat().st_size, file_digest(path), str(path)))
    fields = ("name", "kind", "bytes", "sha256", "path")
    return {
        "weights": [dict(zip(fields, entry, strict=True)) for entry in entries],
        "cache": str(cache_folder()),
    }


def fetch_weights() -> Json:
    """Download, check and convert the official checkpoints, unless that is done."""
    choose_models("official", KINDS, warn)
    return list_weights()


def verify_weights() -> Json:
    """Fetch the official checkpoints, and compare their answers with the published ones."""
    from foldwise.desktop.weights.verification import verify

    models = choose_models("official", KINDS, warn)
    checks = {model.weights.config.kind: run_blocking(verify(model)) for model in models}
    return {"passed": all(check["passed"] for each in checks.values() for check in each), "checks": checks}
