"""What build.py does on a machine that lacks something."""

import os
import subprocess
import sys
import tomllib
from zipfile import ZipFile

import pytest
from packaging.specifiers import SpecifierSet

from tooling import environment, pythons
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


def build_on(version, folder):
    """build.py as that version of Python would run it, with only this folder's programs to be found."""
    start = (
        f"import runpy, sys; sys.version_info = {version}; runpy.run_path('build.py', run_name='__main__')"
    )
    settings = os.environ | {"PATH": str(folder), "PYENV_ROOT": str(folder)}
    command = [sys.executable, "-c", start, "test", "-k", "two words"]
    return subprocess.run(command, cwd=ROOT, env=settings, capture_output=True, encoding="utf-8", timeout=60)


def stand_in_python(path, description):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        f'#!/bin/sh\n[ "$#" = 2 ] && echo {description} && exit\nshift; printf "%s|" "$0" "$@"; exit 7\n'
    )
    path.chmod(0o755)
    return path


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins for Python are shell scripts")
@pytest.mark.parametrize("version", [(3, 10), (3, 15)])
def test_another_python_hands_over_to_the_best_supported_one_or_says_what_to_install(version, tmp_path):
    stand_in_python(tmp_path / "python3", "3 15 1")
    stand_in_python(tmp_path / "python3.14", "pyenv: python3.14: command not found")
    done = build_on(version, tmp_path)
    (message,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert f"needs Python 3.11 to 3.14, and this is 3.{version[1]}. Install Python 3.14" in message

    listed = tmp_path / "Program Files" / "python.exe"
    (tmp_path / "py").write_text(f"#!/bin/sh\necho ' -V:3.14 *        {listed}'\n")
    (tmp_path / "py").chmod(0o755)
    for path, description in {
        tmp_path / "python3.13": "3 13 0",
        tmp_path / "python3.11": "3 11 1",
        tmp_path / "versions" / "3.12.1" / "bin" / "python3": "3 12 1",
        listed: "3 14 1",
    }.items():
        stand_in_python(path, description)
        done = build_on(version, tmp_path)
        assert (done.returncode, done.stdout) == (7, f"{path}|test|-k|two words|")


def test_the_package_and_the_readme_state_the_pythons_that_the_build_takes():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    taken = [f"3.{minor}" for minor in range(30) if pythons.is_supported(3, minor)]
    assert list(SpecifierSet(project["requires-python"]).filter(f"3.{minor}" for minor in range(30))) == taken
    assert [each.split()[-1] for each in project["classifiers"] if "Python" in each] == taken
    assert f"Python {taken[0]} to {taken[-1]}" in (ROOT / "README.md").read_text("utf-8")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has CUDA builds on pip's usual sources")
@pytest.mark.parametrize(
    ("offered", "uv_status", "asked", "says_cuda"),
    [
        (["9.0", "9.0+cpu", "9.0+cu130"], 1, "", False),
        (["9.0", "8.0+cpu"], 0, "--torch-backend cpu torch==9.0+cpu", False),
        (["9.0", "8.0+cpu"], 1, "--torch-backend cpu torch==9.0+cpu", True),
    ],
)
def test_torch_is_the_cpu_build_wherever_one_can_be_had_and_the_size_is_said(
    offered, uv_status, asked, says_cuda, tmp_path, monkeypatch, capfd
):
    """A stand-in for uv prints what it is asked, so that nothing is fetched."""
    for name, version in (*(("torch", each) for each in offered), environment._UV.split("==")):
        with ZipFile(tmp_path / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
            info = f"{name}-{version}.dist-info"
            wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
            wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
            wheel.writestr(f"{info}/RECORD", "")
            wheel.writestr(
                f"{name}.py", f"import sys\nprint(*sys.argv[-3:], end='')\nsys.exit({uv_status})\n"
            )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "installed"))
    (tmp_path / "test.txt").write_text("torch==9.0\n")
    settings = {
        "CONFIG_FILE": os.devnull,
        "NO_INDEX": "1",
        "FIND_LINKS": tmp_path,
        "TARGET": tmp_path / "installed",
    }
    for name, value in settings.items():
        monkeypatch.setenv(f"PIP_{name}", str(value))
    monkeypatch.setattr(environment, "_REQUIREMENTS", tmp_path)
    monkeypatch.setattr(environment, "VENV", tmp_path)
    environment.install_test_tools()
    printed = capfd.readouterr()
    assert (printed.out, (tmp_path / "installed" / "torch-9.0+cpu.dist-info").exists()) == (asked, not asked)
    assert printed.err.startswith("Installing test tools...\nThis downloads about 350 MB")
    assert ("2.9 GB" in printed.err) == says_cuda


def test_an_environment_that_an_unsupported_python_left_is_made_again(tmp_path, monkeypatch):
    (tmp_path / "pyvenv.cfg").write_text("home = /usr/bin\nversion = 3.15.0\n")
    monkeypatch.setattr(environment, "VENV", tmp_path)
    monkeypatch.setitem(sys.modules, "ensurepip", None)
    with pytest.raises(BuildError, match="cannot make virtual environments"):
        environment.install_app()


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
