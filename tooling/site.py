"""The static site in dist/app: runtimes, our scripts, the Python core, samples and compact models."""

import shutil
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from tooling.environment import WHEELS
from tooling.shell import ROOT, files_in, node_program, run, step, venv_tool

SITE = ROOT / "dist" / "app"
_PACKAGE = ROOT / "py" / "foldwise"
_DESKTOP_ONLY = (_PACKAGE / "desktop", _PACKAGE / "network" / "authoring")
_NOTICES = [ROOT / "LICENSE", ROOT / "THIRD_PARTY_NOTICES.md"]


def build() -> None:
    lock, stamps = ROOT / "package-lock.json", SITE / ".stamps"
    stamps.mkdir(parents=True, exist_ok=True)
    wheels = sorted(WHEELS.glob("*.whl"))
    step("Preparing the runtimes", [lock, *wheels, *files_in("web/build")], stamps / "vendor", _vendor)
    step("Bundling the app", [lock, *files_in("web"), *_core_files(), *_NOTICES], stamps / "app", _bundle)
    converter = [*files_in("py/foldwise/network"), *files_in("py/foldwise/desktop/weights")]
    checkpoints = sorted((ROOT / "models").glob("*.ckpt"))
    step("Converting the compact models", [*checkpoints, *converter], stamps / "models", _models)


def _vendor() -> None:
    run(node_program("node"), "web/build/vendor.mjs", _emptied("vendor"), *sorted(WHEELS.glob("*.whl")))


def _bundle() -> None:
    run(node_program("node"), "web/build/bundle.mjs", SITE)
    shutil.copytree(ROOT / "web" / "samples", _emptied("samples"))
    for notice in _NOTICES:
        shutil.copy(notice, SITE)
    with ZipFile(SITE / "engine" / "foldwise.zip", "w") as archive:
        for path in _core_files():
            name = path.relative_to(_PACKAGE.parent).as_posix()
            archive.writestr(ZipInfo(name), path.read_bytes(), ZIP_DEFLATED)


def _models() -> None:
    run(venv_tool("python"), "-m", "foldwise.desktop.weights.catalog", _emptied("models"))


def _core_files() -> list[Path]:
    return [path for path in files_in("py/foldwise") if not any(map(path.is_relative_to, _DESKTOP_ONLY))]


def _emptied(name: str) -> Path:
    shutil.rmtree(SITE / name, ignore_errors=True)
    return SITE / name
