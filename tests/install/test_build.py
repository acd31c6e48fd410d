"""What build.py does on a machine that lacks something."""

import os
import subprocess
import sys

import pytest

from tooling import environment
from tooling.files import named_files
from tooling.shell import ROOT, BuildError, run, step


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins for Node are shell scripts")
@pytest.mark.parametrize(
    ("programs", "found"),
    [
        ({}, "no Node"),
        ({"node": "exit 1", "npm": ""}, "no Node"),
        ({"node": "echo v18.19.0", "npm": ""}, "Node 18"),
        ({"node": "echo v22.1.0"}, "no npm"),
    ],
)
def test_a_missing_node_is_named_with_where_to_get_it_before_anything_is_installed(programs, found, tmp_path):
    for name, script in programs.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    command, settings = [sys.executable, ROOT / "build.py"], os.environ | {"PATH": str(tmp_path)}
    done = subprocess.run(command, env=settings, capture_output=True, encoding="utf-8", timeout=60)
    (message,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert f"found {found}. Get both from https://nodejs.org" in message


def test_a_python_without_ensurepip_is_told_its_package(tmp_path, monkeypatch):
    monkeypatch.setattr(environment, "VENV", tmp_path / "venv")
    monkeypatch.setattr(environment, "PYTHON", tmp_path / "venv" / "python")
    monkeypatch.setitem(sys.modules, "ensurepip", None)
    with pytest.raises(BuildError, match=rf"apt install python3\.{sys.version_info.minor}-venv"):
        environment.install_app()


def test_a_wrong_path_to_chrome_is_named_without_a_traceback(tmp_path, monkeypatch):
    monkeypatch.setenv("FOLDWISE_CHROME", str(tmp_path / "chrome"))
    with pytest.raises(BuildError, match=r"^FOLDWISE_CHROME is .* no program"):
        environment.install_browser()


def test_a_step_runs_again_after_a_change_or_a_failure_and_not_otherwise(tmp_path):
    source, stamp, runs = tmp_path / "source", tmp_path / "made" / "stamp", []
    for content in ("one", "one", "two"):
        source.write_text(content)
        step("Making", [source], stamp, runs.append, content)
    source.write_text("three")
    with pytest.raises(BuildError, match="status 5"):
        step("Making", [source], stamp, run, sys.executable, "-c", "raise SystemExit(5)")
    source.write_text("two")
    step("Making", [source], stamp, runs.append, "two again")
    assert runs == ["one", "two", "two again"]


def test_what_finder_and_python_leave_in_a_folder_is_not_shipped(tmp_path):
    folder = tmp_path / ".hidden" / "site"
    for name in ("b/page.js", "Z.txt", "b/.DS_Store", ".stamps/app", "b/__pycache__/main.pyc"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    assert list(named_files(folder)) == ["Z.txt", "b/page.js"]
