"""The static site in dist/app: runtimes, our scripts, the Python core, samples and compact models.

Everything that a page loads lies in a folder named by its content, so no two releases share a URL.
"""

import shutil
from pathlib import Path

from tooling import release
from tooling.environment import WHEELS
from tooling.files import files_under, named_files, only_folder, write_zip
from tooling.shell import CACHE, DIST, ROOT, node, run, step

SITE = DIST / "app"
_PACKAGE = ROOT / "py" / "foldwise"
_DESKTOP_ONLY = ("desktop/", "network/authoring/", "__main__.py")
_NOTICES = [ROOT / "LICENSE", ROOT / "THIRD_PARTY_NOTICES.md"]
_VENDOR_SCRIPTS = [
    ROOT / "web" / "build" / name
    for name in ("vendor.mjs", "addresses.mjs", "pyscript.mjs", "bytecode.mjs", "precompile.py")
]
_STAMPS = ".stamps"


def build(python: Path) -> None:
    """`python` has Foldwise's dependencies, which converting the models needs."""
    lock, stamps = ROOT / "package-lock.json", SITE / _STAMPS
    wheels = sorted(WHEELS.glob("*.whl"))
    step("Preparing the runtimes", [lock, *wheels, *_VENDOR_SCRIPTS], stamps / "vendor", _vendor, wheels)
    converter = files_under(_PACKAGE / "network", _PACKAGE / "desktop" / "weights")
    checkpoints = sorted((ROOT / "models").glob("*.ckpt"))
    step("Converting the compact models", [*checkpoints, *converter], stamps / "models", _models, python)
    sources = [lock, *files_under(ROOT / "web", ROOT / "tooling"), *core_files().values(), *_NOTICES]
    step("Bundling the app", [*sources, stamps / "vendor", stamps / "models"], stamps / "app", _bundle)


def _vendor(wheels: list[Path]) -> None:
    folder = _emptied("vendor") / "unnamed"
    node("web/build/vendor.mjs", folder, *wheels)
    release.name_by_content(folder, folder)


def _bundle() -> None:
    for path in SITE.iterdir():
        if path.name not in ("vendor", "models", _STAMPS):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    folder, vendor = SITE / "releases" / "unnamed", only_folder(SITE / "vendor")
    node("web/build/bundle.mjs", SITE, folder, f"vendor/{vendor.name}")
    shutil.copytree(ROOT / "web" / "samples", folder / "samples")
    (folder / "models").mkdir()
    for index in (SITE / "models").glob("*.json"):
        shutil.copy(index, folder / "models")
    for notice in _NOTICES:
        shutil.copy(notice, SITE)
    node("web/build/bytecode.mjs", write_zip(folder / "foldwise.zip", core_files()))
    release.seal(SITE, folder)


def _models(python: Path) -> None:
    # From there it imports this checkout's package, which a source install has not installed yet.
    program = (python, "-m", "foldwise.desktop.weights.catalog")
    run(*program, _emptied("models"), cwd=_PACKAGE.parent, FOLDWISE_CACHE=str(CACHE / "converted"))


def core_files() -> dict[str, Path]:
    files = named_files(_PACKAGE)
    return {f"foldwise/{name}": path for name, path in files.items() if not name.startswith(_DESKTOP_ONLY)}


def _emptied(name: str) -> Path:
    shutil.rmtree(SITE / name, ignore_errors=True)
    return SITE / name
