"""Zip the site that `foldwise serve` would serve, with its server: python -m tooling.offline.bundle ZIP"""

import sys
from pathlib import Path

from foldwise.desktop.server import Site, app_site
from foldwise.desktop.terminal import warn
from foldwise.desktop.weights import hub, official
from foldwise.desktop.weights.choice import KINDS, choose_models
from foldwise.desktop.weights.minilm import encoder_at_hand
from foldwise.desktop.weights.store import StoredModel, convert, file_digest
from tooling.files import checksums, write_zip
from tooling.offline.serve import APP, CHECKSUMS
from tooling.shell import ROOT

_HERE = Path(__file__).parent
_SERVER = (
    "__init__.py",
    "errors.py",
    "version.py",
    "wording.py",
    "desktop/__init__.py",
    "desktop/loopback.py",
)


def models_at_hand() -> list[StoredModel]:
    """The official ones that are cached, then the compact ones. Nothing is downloaded."""
    models = []
    for kind, release in official.RELEASES.items():
        path = hub.cached(release)
        if path and file_digest(path) == release.sha256:
            models.append(convert(path, "official"))
        else:
            warn(
                f"The offline bundle lacks the official {kind}, which is {'damaged' if path else 'not'} "
                "in the cache. To include it, run `foldwise weights fetch` first."
            )
    return [*models, *choose_models("compact", KINDS, warn)]


def pack(site: Site, path: Path) -> Path:
    """The zip holds one folder, of its own name."""
    contents = {APP + name: content for name, content in site.items()}
    contents |= {f"foldwise/{name}": ROOT / "py" / "foldwise" / name for name in _SERVER}
    contents |= {name: _HERE / name for name in ("README.txt", "serve.py")}
    contents[CHECKSUMS] = checksums(contents)
    return write_zip(path, {f"{path.stem}/{name}": content for name, content in contents.items()})


if __name__ == "__main__":
    pack(app_site(models_at_hand(), encoder_at_hand()), Path(sys.argv[1]))
