"""Running programs, and skipping steps whose inputs have not changed."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
CACHE = ROOT / ".cache"
_OLDEST_NODE = 20


def run(*command: str | Path) -> None:
    subprocess.run([str(word) for word in command], cwd=ROOT, check=True)


def venv_tool(name: str) -> Path:
    return VENV / "Scripts" / f"{name}.exe" if os.name == "nt" else VENV / "bin" / name


def node_tool(script: str) -> tuple[str, Path]:
    return node_program("node"), ROOT / "node_modules" / script


@cache
def node_program(name: str) -> str:
    node, program = shutil.which("node"), shutil.which(name)
    version = subprocess.check_output([node, "--version"], text=True).strip() if node else "none"
    major = re.match(r"v(\d+)", version)
    if not program or not major or int(major[1]) < _OLDEST_NODE:
        found = version if program else f"no {name}"
        sys.exit(f"Building the app needs Node {_OLDEST_NODE}+ with npm (found {found}): https://nodejs.org")
    return program


def files_in(folder: str) -> list[Path]:
    found = (ROOT / folder).rglob("*")
    return sorted(path for path in found if path.is_file() and "__pycache__" not in path.parts)


def step(title: str, inputs: Iterable[Path], stamp: Path, action: Callable[[], None]) -> None:
    """Run `action` unless `stamp`, which lives with its output, says that it ran on these inputs."""
    digest = hashlib.sha256()
    for path in inputs:
        # With the full path in it, a moved checkout gets its editable install again.
        digest.update(os.fsencode(path) + b"\0" + path.read_bytes())
    if stamp.exists() and stamp.read_text() == digest.hexdigest():
        return
    print(f"{title}...", file=sys.stderr, flush=True)
    stamp.unlink(missing_ok=True)
    action()
    stamp.write_text(digest.hexdigest())
