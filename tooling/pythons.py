"""The Pythons that Foldwise works on, and finding one. This file and build.py must load on 3.6 too."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

# onnxruntime has wheels for no others.
OLDEST, NEWEST = (3, 11), (3, 14)

_PROBE = (
    "import importlib.util, sys; v = sys.version_info; "
    "print(v[0], v[1], int(bool(importlib.util.find_spec('ensurepip'))))"
)


def is_supported(major: int, minor: int) -> bool:
    return OLDEST <= (major, minor) <= NEWEST


def hand_over() -> None:
    """Run this command again on a supported Python, or else exit with what to install."""
    running, oldest, newest = ("{}.{}".format(*each) for each in (sys.version_info, OLDEST, NEWEST))
    needs = f"Foldwise needs Python {oldest} to {newest}, and this is {running}."
    python = max(_candidates(), key=_merit, default=None)
    if python is None or not _merit(python):
        sys.exit(
            f"{needs} Install Python {newest} beside it, with your system's package manager or from "
            "https://www.python.org/downloads/ (under the specific releases), and run this again."
        )
    print(f"{needs} Using {python} instead.", file=sys.stderr, flush=True)
    command = [python, *sys.argv]
    # On Windows, exec would give the prompt back while the command runs.
    if sys.platform == "win32":
        sys.exit(subprocess.call(command))
    os.execv(python, command)


def _candidates() -> "list[str]":
    """Those on PATH, those that Windows' launcher lists, and pyenv's, whose shims run only a chosen one."""
    names = [*(f"python3.{minor}" for minor in range(OLDEST[1], NEWEST[1] + 1)), "python3", "python"]
    on_path = [shutil.which(name, path=folder) for folder in os.get_exec_path() for name in names]
    listed = re.findall(r"\s((?:[A-Za-z]:\\|/).*\S)", _output("py", "--list-paths"))
    pyenv = Path(os.environ.get("PYENV_ROOT", "~/.pyenv")).expanduser().glob("versions/3.1*/bin/python3")
    return list(dict.fromkeys([*filter(None, on_path), *listed, *map(str, pyenv)]))


def _merit(python: str) -> "tuple[int, ...]":
    """Empty if it will not do. One that can make a virtual environment comes first, and then the newest."""
    reply = re.fullmatch(r"(\d+) (\d+) (\d)\s*", _output(python, "-c", _PROBE))
    if not reply:
        return ()
    major, minor, has_ensurepip = map(int, reply.groups())
    return (has_ensurepip, minor) if is_supported(major, minor) else ()


def _output(*command: str) -> str:
    try:
        quiet = subprocess.DEVNULL
        return os.fsdecode(subprocess.check_output(command, stdin=quiet, stderr=quiet, timeout=30))
    except (OSError, subprocess.SubprocessError):
        return ""
