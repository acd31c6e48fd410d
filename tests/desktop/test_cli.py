import subprocess
import sys

import pytest
from typer.testing import CliRunner

from foldwise.desktop.cli import COMMANDS, app


def modules_after(*arguments):
    program = (
        "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr));"
        "from foldwise.desktop.cli import main; main()"
    )
    done = subprocess.run(
        [sys.executable, "-c", program, *arguments], capture_output=True, text=True, check=True
    )
    return set(done.stderr.split())


@pytest.mark.parametrize("option", ["--help", "--version"])
def test_help_and_version_load_no_command_and_no_numpy(option):
    loaded = modules_after(option)
    assert "foldwise.desktop.cli" in loaded
    assert not loaded & {"numpy", "foldwise.desktop.commands"}


def test_predicting_loads_nothing_that_only_converting_downloading_or_chrome_needs():
    loaded = modules_after("predict", "--help")
    assert "foldwise.desktop.commands.predict" in loaded
    assert not loaded & {"onnx", "huggingface_hub", "playwright", "foldwise.jobs.audit"}


@pytest.mark.parametrize("name", COMMANDS)
def test_every_listed_command_gives_way_to_its_module(name):
    shown = CliRunner().invoke(app, [name, "--help"])
    assert shown.exit_code == 0
    assert "--json" in shown.output or "--port" in shown.output or "Commands" in shown.output


def test_a_mistyped_command_gets_a_suggestion():
    assert "Did you mean 'predict'" in CliRunner().invoke(app, ["predikt"]).output
