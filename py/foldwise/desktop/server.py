"""The local server's site: the built app, and the weights chosen for it."""

from collections.abc import Sequence
from pathlib import Path

from foldwise.desktop.bundled import built_app
from foldwise.desktop.loopback import HOST, Site, serving
from foldwise.desktop.weights.catalog import INDEX_FILE, model_files, model_index
from foldwise.desktop.weights.store import StoredModel

__all__ = ["HOST", "Site", "app_site", "serving"]


def app_site(models: Sequence[StoredModel], encoder: Path | None = None) -> Site:
    folder = built_app("Running in a browser")
    files = {f"/{file.relative_to(folder).as_posix()}": file for file in folder.rglob("*") if file.is_file()}
    site: Site = {path: file for path, file in files.items() if "/." not in path}
    site |= {f"/models/{name}": file for name, file in model_files(models, encoder).items()}
    # The page reads its release's copy of the index.
    indexes = [path for path in site if path.endswith(f"/models/{INDEX_FILE}")]
    return site | dict.fromkeys(indexes, model_index(models, encoder))
