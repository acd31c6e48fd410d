"""Pyodide under Node, holding this checkout, the page's wheels and the desktop's own pytest."""

import contextlib
import json
import os
import shutil
import subprocess
import tempfile
import threading
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
CACHE = ROOT / ".cache" / "pyodide-tests"
WHEELS = ["numpy", "python_calamine", "chardet", "arro3_core", "arro3_io", "xlsxwriter", "msgspec"]
PYTEST_MODULES = ["pytest", "_pytest", "pluggy", "iniconfig", "packaging", "pygments", "py.py"]
SECONDS_PER_REQUEST = 600

SETUP = """
import os, sys
os.mkdir("/tools")
for name in {tools!r}:
    os.symlink("/desktop-packages/" + name, "/tools/" + name)
sys.path[:0] = {path!r}
sys.dont_write_bytecode = False
sys.pycache_prefix = "/cache/bytecode"
os.chdir("/project")
from tests.pyodide.guest import answer
answer
"""


class Pyodide:
    def __init__(self, errors):
        node = shutil.which("node") or _missing("Node")
        command = [node, str(Path(__file__).with_name("host.mjs")), json.dumps(_settings())]
        self._errors = errors
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors, encoding="utf-8"
        )

    def run_tests(self, path):
        """Run one pytest file, and return its exit status and what it printed."""
        outcome = self._ask("run_tests", path)
        return outcome["status"], outcome["output"]

    def bits_of(self, name, *arguments):
        """As `bits.bits_of`, with arguments that JSON can carry."""
        return self._ask("bits_of", name, *arguments)

    def close(self):
        self._process.kill()
        self._process.communicate()

    def _ask(self, *request):
        watchdog = threading.Timer(SECONDS_PER_REQUEST, self._process.kill)
        watchdog.start()
        try:
            with contextlib.suppress(BrokenPipeError):
                print(json.dumps(request), file=self._process.stdin, flush=True)
            line = self._process.stdout.readline()
        finally:
            watchdog.cancel()
        if not line:
            self._errors.seek(0)
            pytest.fail(f"Pyodide stopped during {request}:\n{self._errors.read()[-4000:]}", pytrace=False)
        reply = json.loads(line)
        if "error" in reply:
            pytest.fail(f"In Pyodide:\n{reply['error']}", pytrace=False)
        return reply["result"]


def _settings():
    # Unpacked, the standard library and the wheels keep their bytecode from one run to the next.
    archives = [_find(ROOT / "node_modules" / "pyodide", "python_stdlib.zip")]
    archives += [_find(ROOT / ".cache" / "wheels", f"{name}-*.whl") for name in WHEELS]
    path = ["/project/py", "/project", *(f"/cache/{_unpack(archive)}" for archive in archives), "/tools"]
    mounts = {"/project": ROOT, "/cache": CACHE, "/desktop-packages": Path(pytest.__file__).parents[1]}
    env = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    if data := os.environ.get("FOLDWISE_TEST_DATA"):
        mounts["/data"] = Path(data)
        env["FOLDWISE_TEST_DATA"] = "/data"
    return {
        "mounts": {inside: str(outside.resolve()) for inside, outside in mounts.items()},
        "env": env,
        "setup": SETUP.format(tools=PYTEST_MODULES, path=path),
    }


def _find(folder, pattern):
    matches = list(folder.glob(pattern)) or _missing(folder / pattern)
    return max(matches, key=lambda match: match.stat().st_mtime)


def _unpack(archive):
    name = f"{archive.stem}-{archive.stat().st_size}"
    if not (CACHE / name).exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch, zipfile.ZipFile(archive) as files:
            files.extractall(Path(scratch, name))
            Path(scratch, name).rename(CACHE / name)
    return name


def _missing(what):
    pytest.fail(
        f"{what} is missing. Install Node 20 or later and run `python3 build.py setup`.", pytrace=False
    )
