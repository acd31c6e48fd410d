"""Running programs, and skipping steps whose inputs have not changed."""

import hashlib
import os
import re
import runpy
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import TypeVarTuple

ROOT = Path(__file__).resolve().parents[1]
VENV, CACHE, DIST = ROOT / ".venv", ROOT / ".cache", ROOT / "dist"
VERSION: str = runpy.run_path(str(ROOT / "py" / "foldwise" / "version.py"))["__version__"]
_OLDEST_NODE = 20
_IS_WINDOWS = sys.platform == "win32"

Arguments = TypeVarTuple("Arguments")


class BuildError(Exception):
    """Its message names the cause, and is shown without a traceback."""

    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(message)
        self.status = status


def run(*command: str | Path, cwd: Path = ROOT, **settings: str) -> None:
    words = [str(word) for word in command]
    if status := subprocess.run(words, cwd=cwd, env=os.environ | settings).returncode:
        raise BuildError(f"`{' '.join(words)}` failed with status {status}.", status)


def venv_tool(name: str) -> Path:
    return VENV / "Scripts" / f"{name}.exe" if _IS_WINDOWS else VENV / "bin" / name


def node(*arguments: str | Path) -> None:
    run(find_node()[0], *arguments)


def npm(*arguments: str) -> None:
    run(find_node()[1], *arguments)


@cache
def find_node() -> tuple[str, str]:
    """The paths of node and npm."""
    # Windows also has a plain `npm`, which is a script for another shell.
    node, npm = shutil.which("node"), shutil.which("npm.cmd" if _IS_WINDOWS else "npm")
    # A version manager's stand-in is on PATH even where it has no Node to run.
    reply = subprocess.run([node, "--version"], capture_output=True).stdout if node else b""
    if not (node and (version := re.match(rb"v(\d+)", reply))):
        found = "no Node"
    elif int(version[1]) < _OLDEST_NODE:
        found = f"Node {int(version[1])}"
    elif not npm:
        found = "no npm"
    else:
        return node, npm
    raise BuildError(
        f"Building the app needs Node {_OLDEST_NODE} or later with npm, and found {found}. "
        "Get both from https://nodejs.org and put them on PATH."
    )


def step(
    title: str,
    inputs: Iterable[Path],
    stamp: Path,
    action: Callable[[*Arguments], None],
    *arguments: *Arguments,
) -> None:
    """Run `action` unless `stamp`, which lives with its output, says that it ran on these inputs."""
    digest = hashlib.sha256()
    for path in inputs:
        # With the full path in it, a moved checkout gets its editable install again.
        digest.update(os.fsencode(path) + b"\0" + path.read_bytes())
    if stamp.exists() and stamp.read_text("ascii") == digest.hexdigest():
        return
    print(f"{title}...", file=sys.stderr, flush=True)
    stamp.unlink(missing_ok=True)
    action(*arguments)
    stamp.parent.mkdir(parents=True, exist_ok=True)
    stamp.write_text(digest.hexdigest(), "ascii")
