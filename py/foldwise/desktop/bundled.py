"""Files that ship with Foldwise: inside the package when it is installed, else in the checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]


def bundled(relative: str) -> Path:
    installed = _PACKAGE / "bundled" / relative
    return installed if installed.exists() else _PACKAGE.parents[1] / relative
