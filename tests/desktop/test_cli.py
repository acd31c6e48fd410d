import re
import shlex
import subprocess
import sys

import pytest
import typer
from typer.testing import CliRunner

from foldwise.desktop.cli.app import COMMANDS, app
from tests.support.command_line import command_at, run_main_with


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
    assert not loaded & {"numpy", "rich", "foldwise.desktop.api"}


def test_predicting_loads_nothing_that_only_converting_downloading_or_chrome_needs():
    loaded = modules_after("predict", "--help")
    assert "foldwise.desktop.api.predict" in loaded
    assert not loaded & {"onnx", "huggingface_hub", "playwright", "foldwise.jobs.audit"}


PATHS = ["", *COMMANDS, "runs list", "runs clear", "weights list", "weights fetch", "weights verify"]


@pytest.mark.parametrize("path", PATHS)
def test_help_fits_a_narrow_terminal_and_its_examples_parse(path):
    shown = CliRunner().invoke(app, [*path.split(), "-h"], terminal_width=60)
    examples = re.findall(r"^    (foldwise .*)", shown.stdout, re.MULTILINE)
    assert shown.exit_code == 0
    assert examples
    for line in examples:
        assert line.startswith(f"foldwise {path}")
        words, command = shlex.split(line)[1:], typer.main.get_command(app)
        while hasattr(command, "commands"):
            _, command, words = command.resolve_command(typer.Context(command), words)
        command.make_context("foldwise", words)
    assert [
        line for line in shown.stdout.splitlines() if len(line) > 60 and line.strip() not in examples
    ] == []


def test_a_missing_option_comes_with_what_to_give():
    refused = CliRunner().invoke(app, ["predict", "sales.csv"])
    assert refused.exit_code == 2
    assert "Missing option '--out'. The .csv, .tsv, .xlsx or .xlsm file to write." in refused.stderr


@pytest.mark.parametrize("path", PATHS[1:])
def test_no_option_that_takes_one_value_can_be_given_twice(path):
    command = command_at(f"foldwise {path}")
    for option in (each for each in command.params if each.param_type_name == "option"):
        if option.secondary_opts:
            words, said = [option.opts[0], option.secondary_opts[0]], "are opposites"
        elif not (option.is_flag or option.multiple):
            words, said = [option.opts[0], "1", f"{option.opts[-1]}=2"], "is given more than once"
        else:
            continue
        refused = CliRunner().invoke(app, [*path.split(), *words])
        assert (refused.exit_code, said in refused.stderr) == (2, True), words


def test_a_repeatable_option_and_a_plain_flag_can():
    words = "a.csv --target y --exclude a --exclude b --json --json --quick --quick"
    given = command_at("foldwise evaluate").make_context("foldwise", words.split()).params
    assert (list(given["exclude"]), given["as_json"], given["quick"]) == (["a", "b"], True, True)


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("MemoryError", "Error: This machine ran out of memory."),
        ("OSError(28, 'No space left on device')", "Error: No space left on device."),
        ("KeyError", "Traceback"),
    ],
)
def test_a_failure_never_passes_for_a_check_that_did_not_hold(fault, said):
    done = run_main_with(f"raise {fault}")
    assert (done.returncode, done.stderr[: len(said)]) == (3, said)


def test_a_mistyped_command_gets_a_suggestion():
    assert "Did you mean 'predict'" in CliRunner().invoke(app, ["predikt"]).output
