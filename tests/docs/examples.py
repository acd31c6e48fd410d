"""Run a page's blocks in this process, as a reader would paste them. docs/contributing.md has the marks."""

import doctest
import io
import re
import shlex
import signal
import sys
from contextlib import redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from unittest.mock import patch

import pytest
import typer
from typer.core import TyperGroup

from foldwise.desktop.cli import main
from foldwise.desktop.cli.app import app

NEEDS = {"build", "cluster", "gpu", "network", "terminal"}
_DATA = {"csv", "json", "jsonc", "text", "toml"}
_FOLDWISE = re.compile(r"(\w+=\S*\s+)*(\S*[/\\])?foldwise(\s|$)")


def run_page(page):
    names, printed = {"__name__": "__main__"}, ""
    for block in page.blocks:
        try:
            printed = _follow(block, names, printed)
        except Exception as error:
            error.add_note(f"In the block at {block.place}")
            raise


def find_command(words):
    """The command that the first words name, and the words that are left for it."""
    command = typer.main.get_command(app)
    while isinstance(command, TyperGroup) and words and not words[0].startswith("-"):
        _, command, words = command.resolve_command(typer.Context(command), words)
    return command, words


def _follow(block, names, printed):
    """Returns what the block printed, for an `output` block after it."""
    match block.language, block.marks:
        case "sh" | "python", {"needs": need} if need in NEEDS:
            _parse(block)
        case "sh", marks if not marks:
            return "".join(map(_run_command, _lines(block)))
        case "python", marks if not marks:
            return _run_python(block, names)
        case "text", {"output": ""}:
            _require_shown(block.text, printed)
        case language, {"file": name} if language in _DATA:
            Path(name).write_text(block.text, encoding="utf-8")
        case language, marks if language not in _DATA or marks:
            raise AssertionError("The fence has no known language and marks. See docs/contributing.md.")
    return ""


def _lines(block):
    lines = (line.strip() for line in block.text.replace("\\\n", " ").splitlines())
    return [line for line in lines if line and not line.startswith("#")]


def _parse(block):
    if block.language == "python":
        compile(block.text, block.place, "exec")
        return
    for line in _lines(block):
        for part in re.split(r"&&|[|;&>]", line.partition(" #")[0]):
            if start := _FOLDWISE.match(part.strip()):
                command, words = find_command(shlex.split(part.strip()[start.end() :]))
                # --help and --version end the parsing.
                with suppress(typer.Exit):
                    command.make_context("foldwise", words)


def _run_command(line):
    words = shlex.split(line, comments=True)
    assert words[0] == "foldwise", f"Only foldwise commands can run, so say what this block needs: {line}"
    with (
        patch.object(sys, "argv", words),
        # Ctrl-C stays pytest's.
        patch.object(signal, "signal"),
        redirect_stdout(io.StringIO()) as output,
        redirect_stderr(io.StringIO()) as errors,
        pytest.raises(SystemExit) as ending,
    ):
        main()
    stated = re.search(r"# exits with (\d+)", line)
    status = ending.value.code or 0
    assert status == (int(stated[1]) if stated else 0), f"{line}\nexited with {status}:\n{errors.getvalue()}"
    return output.getvalue()


def _run_python(block, names):
    output = io.StringIO()
    if block.text.startswith(">>>"):
        session = doctest.DocTestParser().get_doctest(block.text, names, block.place, None, 0)
        outcome = doctest.DocTestRunner(verbose=False).run(session, out=output.write, clear_globs=False)
        assert not outcome.failed, output.getvalue()
        names.update(session.globs)
    else:
        with redirect_stdout(output):
            exec(compile(block.text, block.place, "exec"), names)
    return output.getvalue()


def _require_shown(shown, printed):
    """Spaces and line breaks may differ, and … stands for any text."""
    pieces = (re.escape(" ".join(piece.split())) for piece in shown.split("…"))
    assert re.search(".*".join(pieces), " ".join(printed.split())), f"It shows\n{shown}\nbut got\n{printed}"
