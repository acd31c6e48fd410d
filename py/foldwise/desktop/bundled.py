"""Files that ship with Foldwise: inside the package when it is installed, else in the checkout."""

from pathlib import Path

from foldwise.errors import UnavailableError

_PACKAGE = Path(__file__).resolve().parents[1]
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parents[1]


def bundled(relative: str) -> Path:
    return _ROOT / relative


def built_app(needed_by: str) -> Path:
    """The app's folder. An install from source may lack it, and then holds a note of the reason."""
    folder, note = bundled("dist/app"), bundled("why-no-app.txt")
    if (folder / "index.html").exists():
        return folder
    if not note.exists():
        raise UnavailableError(
            f"{needed_by} needs the built app. Run `python3 build.py setup` in a checkout of Foldwise."
        )
    raise UnavailableError(
        f"{needed_by} needs the app, which could not be built when Foldwise was installed. "
        f"{note.read_text('utf-8')} To add the app, repeat the pip install with --force-reinstall "
        "--no-cache-dir, or install a wheel from `python3 build.py dist`, which needs no Node."
    )
