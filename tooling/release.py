"""Name a release by its content, and tell its pages and its service worker about it."""

import base64
import hashlib
import json
from pathlib import Path
from string import Template

from tooling.files import named_files

_POLICY = (
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self' blob:; "
    "object-src 'none'; base-uri 'none'; form-action 'none'; connect-src 'self' blob:"
)
# The hub redirects to CDN hosts that change every few months. A policy ignores paths after a redirect,
# so with a path that leads nowhere these hosts are open to that redirect and to no other request.
_HUB_CDN = ("https://*.hf.co/redirects-only", "https://*.huggingface.co/redirects-only")
_SERVICE_WORKER = "service-worker.js"


def name_by_content(folder: Path, content: Path) -> Path:
    """Rename `folder` to a hash of the files under `content`."""
    listing = [(name, _integrity(path)) for name, path in named_files(content).items()]
    return folder.rename(folder.with_name(hashlib.sha256(json.dumps(listing).encode()).hexdigest()[:12]))


def weight_sources(site: Path) -> list[str]:
    """What a content security policy must allow for the official weights and the encoder to download."""
    releases = json.loads((site / "models" / "official.json").read_bytes())
    (encoder,) = json.loads((site / "models" / "encoder.json").read_bytes())
    return [*(each["url"] for each in (*releases, encoder["model"], encoder["vocabulary"])), *_HUB_CDN]


def seal(site: Path, folder: Path) -> None:
    """`folder` holds the release's own files, and gets its name here."""
    _fill(site / "index.html", policy=" ".join([_POLICY, *weight_sources(site)]))
    _fill(site / "headless.html", policy=_POLICY)
    folder = name_by_content(folder, site)
    release = folder.relative_to(site).as_posix()
    for page in ("index.html", "headless.html"):
        _fill(site / page, release=release)

    # Only what can never change under its name has a hash: hosts do add to pages.
    files = {
        name: None if path.parent == site else _integrity(path)
        for name, path in named_files(site).items()
        if _is_needed_offline(site, folder, path)
    }
    worker = site / _SERVICE_WORKER
    header = f"const RELEASE = {json.dumps({'folder': release, 'files': files})};\n"
    worker.write_bytes(header.encode() + worker.read_bytes())


def _is_needed_offline(site: Path, folder: Path, path: Path) -> bool:
    # The service worker keeps the index of models by itself, because `foldwise serve` writes its own.
    is_index = path.parent == site / "models" or path == folder / "models" / "index.json"
    return not (is_index or path.suffix == ".map" or path.stem == "headless" or path.name == _SERVICE_WORKER)


def _fill(page: Path, **values: str) -> None:
    page.write_bytes(Template(page.read_text("utf-8")).safe_substitute(values).encode())


def _integrity(path: Path) -> str:
    with path.open("rb") as file:
        return f"sha256-{base64.b64encode(hashlib.file_digest(file, 'sha256').digest()).decode()}"
