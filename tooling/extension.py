"""The Chrome extension in dist/extension: the built site's engine and models, under a side panel."""

import json
import os
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tooling.files import named_files, only_folder, write_zip
from tooling.release import weight_sources
from tooling.shell import DIST, ROOT, VERSION, node, step
from tooling.site import SITE, core_files

EXTENSION = DIST / "extension"
CLIENT_ID, KEY = "FOLDWISE_OAUTH_CLIENT_ID", "FOLDWISE_EXTENSION_KEY"

# The engine looks for the runtimes and models two folders above its scripts.
_RELEASE = Path("releases", "panel")
_OF_THE_PAGE = shutil.ignore_patterns("app.*", "headless.*", "*.map")
_SHARED = ("icon.svg", "LICENSE", "THIRD_PARTY_NOTICES.md")
_API = "https://sheets.googleapis.com/v4/spreadsheets/"
_SCOPE = "https://www.googleapis.com/auth/spreadsheets"


def build() -> None:
    # The site's stamp covers every source under web/ and tooling/.
    inputs = [SITE / ".stamps" / "app"]
    step("Bundling the extension", inputs, EXTENSION / ".stamps" / "extension", _bundle)
    (EXTENSION / "manifest.json").write_text(json.dumps(manifest(os.environ), indent=2), "utf-8")


def manifest(settings: Mapping[str, str]) -> dict[str, Any]:
    """Writing through the Sheets API, and all that it needs, is there only with a client ID."""
    made: dict[str, Any] = json.loads((ROOT / "web" / "extension" / "manifest.json").read_bytes())
    made["version"] = VERSION
    hosts = weight_sources(SITE)
    if client_id := settings.get(CLIENT_ID):
        made["permissions"].append("identity")
        made["oauth2"] = {"client_id": client_id, "scopes": [_SCOPE]}
        hosts.append(_API)
    if key := settings.get(KEY):
        made["key"] = key
    made["content_security_policy"]["extension_pages"] += " " + " ".join(hosts)
    return made


def pack(folder: Path = DIST) -> Path:
    made = json.loads((EXTENSION / "manifest.json").read_bytes())
    # The Web Store gives an item its key, and refuses a new one that brings its own.
    made.pop("key", None)
    files = named_files(EXTENSION) | {"manifest.json": json.dumps(made, indent=2).encode()}
    return write_zip(folder / f"foldwise-{VERSION}-extension.zip", files)


def _bundle() -> None:
    shutil.rmtree(EXTENSION, ignore_errors=True)
    release, vendor = only_folder(SITE / "releases"), only_folder(SITE / "vendor")
    shutil.copytree(release, EXTENSION / _RELEASE, ignore=_OF_THE_PAGE)
    for folder in ("vendor", "models"):
        shutil.copytree(SITE / folder, EXTENSION / folder)
    for name in _SHARED:
        shutil.copy(SITE / name, EXTENSION)
    # The Web Store must be able to read what the bytecode in foldwise.zip does.
    for name, source in core_files().items():
        copy = EXTENSION / "source" / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, copy)
    node("web/build/extension.mjs", EXTENSION, _RELEASE, f"vendor/{vendor.name}")
