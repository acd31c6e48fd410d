"""Pinned dependencies: Python's in .venv, npm's in node_modules, and Pyodide's wheels in .cache."""

import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from tooling import pythons
from tooling.files import files_under
from tooling.shell import CACHE, ROOT, VENV, BuildError, find_node, npm, run, step, venv_tool

PYTHON = venv_tool("python")
WHEELS = CACHE / "wheels"
_REQUIREMENTS = ROOT / "requirements"
_GENERATED = ROOT / "web" / "engine" / "generated.ts"
_PYODIDE_PLATFORM = ("--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32")
# The wheels of requirements/test.txt, as measured for Linux on x64.
_WITHOUT_TORCH = "This downloads up to 160 MB. torch is already installed."
_WITH_CPU_TORCH = "This downloads about 350 MB, with torch's CPU build."
_WITH_CUDA_TORCH = (
    "torch's CPU build cannot be had here. This downloads about 2.9 GB instead, most of it for CUDA, which "
    "the tests do not use.\nTo avoid that, press Ctrl-C, and name a folder with its wheel in PIP_FIND_LINKS."
)
_UV = "uv==0.13.15"
_ASK_FOR_CHROME = """
import sys
from foldwise import UnavailableError
from foldwise.desktop.chrome.finding import find_chrome
try:
    print(find_chrome() is not None)
except UnavailableError as error:
    sys.exit(str(error))
"""


def install_app() -> None:
    """What serving the app and running the command line need. None of it is torch."""
    # Its lack is told before the long downloads.
    find_node()
    if not _has_usable_venv():
        _make_venv()
    inputs = [_REQUIREMENTS / "app.txt", ROOT / "pyproject.toml"]
    step("Installing Python packages", inputs, VENV / ".app-stamp", _install_package)
    install_runtimes(PYTHON)


def install_runtimes(python: Path) -> None:
    """What the page is built with and from. `python` has pip and Foldwise's dependencies."""
    install = ("ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund")
    lock, pins = ROOT / "package-lock.json", _REQUIREMENTS / "pyodide.txt"
    step("Installing npm packages", [lock], ROOT / "node_modules" / ".stamp", npm, *install)
    step("Fetching Pyodide's wheels", [pins], WHEELS / ".stamp", _fetch_wheels, python, pins)
    sources, stamp = [ROOT / "tooling" / "typescript.py", *files_under(ROOT / "py")], CACHE / ".types-stamp"
    if not _GENERATED.exists():
        stamp.unlink(missing_ok=True)
    step("Writing TypeScript's types", sources, stamp, _write_types, python)


def install_test_tools() -> None:
    pins = _REQUIREMENTS / "test.txt"
    step("Installing test tools", [pins], VENV / ".test-stamp", _install_test_tools, pins)


def install_browser() -> None:
    """Use the Chrome that is here, or else have Playwright install its Chromium, once."""
    reply = subprocess.run([PYTHON, "-c", _ASK_FOR_CHROME], capture_output=True, text=True, errors="replace")
    if reply.returncode:
        raise BuildError(reply.stderr.strip())
    if reply.stdout.strip() == "True":
        return
    try:
        run(PYTHON, "-m", "playwright", "install", "--no-shell", "chromium")
    except BuildError as error:
        raise BuildError(
            "No browser was found, and Playwright could not download its Chromium. Get Chrome from "
            "https://www.google.com/chrome/, or your system's `chromium` package, "
            "or set FOLDWISE_CHROME to the path of either."
        ) from error


def _has_usable_venv() -> bool:
    # The link to Python breaks when that is upgraded, and pip comes last in a new environment.
    if not (PYTHON.exists() and venv_tool("pip").exists()):
        return False
    version = re.search(r"^version\w* = (\d+)\.(\d+)", (VENV / "pyvenv.cfg").read_text("utf-8"), re.MULTILINE)
    return version is not None and pythons.is_supported(int(version[1]), int(version[2]))


def _make_venv() -> None:
    if not (find_spec("venv") and find_spec("ensurepip")):
        raise BuildError(
            f"{sys.executable} cannot make virtual environments. On Debian and Ubuntu, run "
            f"`sudo apt install python3.{sys.version_info.minor}-venv`. "
            "Elsewhere, get a whole Python from https://www.python.org/downloads/."
        )
    run(sys.executable, "-m", "venv", "--clear", VENV)


def _install_package() -> None:
    _pip(PYTHON, "install", "-r", _REQUIREMENTS / "app.txt")
    _pip(PYTHON, "install", "--no-deps", "--no-build-isolation", "--editable", ROOT)


def _install_test_tools(pins: Path) -> None:
    (version,) = re.findall(r"^torch==(\S+)", pins.read_text("utf-8"), re.MULTILINE)
    is_here = re.search(rf"^torch=={re.escape(version)}\b", _ask_pip("list", "--format=freeze"), re.MULTILINE)
    print(_WITHOUT_TORCH if is_here else _WITH_CPU_TORCH, file=sys.stderr, flush=True)
    if not is_here and sys.platform == "linux" and not _install_cpu_torch(version):
        print(_WITH_CUDA_TORCH, file=sys.stderr, flush=True)
    # Compiling all of torch takes longer than installing it, and the tests import a small part.
    # bencheval shuts out Python 3.14, on which it gives the same figures.
    _pip(PYTHON, "install", "--no-compile", "--ignore-requires-python", "-r", pins)


def _install_cpu_torch(version: str) -> bool:
    """From pip's sources, or else from PyTorch's own, which uv knows. On Linux, pip's default has none."""
    build = f"{version}+cpu"
    try:
        if build in _ask_pip("index", "versions", "torch"):
            _pip(PYTHON, "install", "--no-compile", "--no-deps", f"torch=={build}")
        else:
            _pip(PYTHON, "install", _UV)
            from_pytorch = ("--python", PYTHON, "--torch-backend", "cpu")
            run(
                PYTHON, "-m", "uv", "pip", "install", "--quiet", "--no-deps", *from_pytorch, f"torch=={build}"
            )
    except BuildError:
        return False
    return True


def _fetch_wheels(python: Path, pins: Path) -> None:
    shutil.rmtree(WHEELS, ignore_errors=True)
    only_these = ("--require-hashes", "--no-deps", "--only-binary=:all:", "-r", pins)
    _pip(python, "download", *only_these, *_PYODIDE_PLATFORM, "--dest", WHEELS)


def _write_types(python: Path) -> None:
    # A source install has not installed this checkout's package yet, and finds its tools by PYTHONPATH.
    path = os.pathsep.join(filter(None, [str(ROOT / "py"), os.environ.get("PYTHONPATH")]))
    run(python, "-m", "tooling.typescript", _GENERATED, PYTHONPATH=path)


def _ask_pip(*arguments: str) -> str:
    command = [str(PYTHON), "-m", "pip", "--disable-pip-version-check", *arguments]
    return subprocess.run(command, capture_output=True, text=True, errors="replace").stdout


def _pip(python: Path, *arguments: str | Path) -> None:
    run(python, "-m", "pip", "--quiet", "--disable-pip-version-check", *arguments)
