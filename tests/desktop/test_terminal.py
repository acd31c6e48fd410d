"""What the commands look like on a terminal, and in a pipe."""

import io
import os
import subprocess
import sys
from contextlib import suppress

import pytest
from rich.cells import cell_len
from rich.console import Console

from foldwise.desktop import terminal
from tests.support.command_line import FOLDWISE, run_main_with
from tests.support.long_runs import csv_text

CLASSES = [f"class {letter}" for letter in "ABCDEFGHIJKL"]
TABLES = {
    "intervals": (
        ["mean (95% interval)", "tabicl", "constant"],
        [["balanced_accuracy *", "0.984 (0.927 to 1.000)", "12,345 (11,000 to 13,690)"]],
    ),
    "a wide matrix": (["Actual", *CLASSES], [["名前の長い分類", *(f"{1234567 + at:,}" for at in range(12))]]),
    "a long name": (["Column", "Missing"], [["x" * 100, "1,234"]]),
}


@pytest.fixture
def printed(monkeypatch):
    def on(width, show, *, is_terminal=True):
        console = Console(
            file=io.StringIO(),
            width=width,
            force_terminal=is_terminal,
            color_system=None,
            markup=False,
            _environ={},
        )
        monkeypatch.setattr(terminal, "output", console)
        show()
        return console.file.getvalue()

    return on


@pytest.mark.parametrize("width", [60, 80])
@pytest.mark.parametrize("name", TABLES)
def test_a_table_fits_the_terminal_with_every_number_whole(printed, name, width):
    header, rows = TABLES[name]
    text = printed(width, lambda: terminal.print_table(header, rows))
    assert max(map(cell_len, text.splitlines())) <= width
    assert [cell for cell in rows[0][1:] if text.count(cell) != 1] == []


def test_a_block_of_a_wide_table_repeats_the_first_column(printed):
    text = printed(20, lambda: terminal.print_table(["of", "one", "two"], [["a", "1,000,000", "2,000,000"]]))
    rule = "─" * 13
    assert text.split("\n") == [
        "of        one",
        rule,
        "a   1,000,000",
        "",
        "of        two",
        rule,
        "a   2,000,000",
        "",
    ]


def test_words_wrap_whole_on_a_terminal_and_an_option_stays_in_one_piece(printed):
    finding = {"message": "It may leak the answer.", "remedy": "Use --exclude 'petal length (cm)' then."}
    text = printed(36, lambda: terminal.print_findings([finding]))
    assert text == "- It may leak the answer. Use\n  --exclude 'petal length (cm)'\n  then.\n"


def test_in_a_pipe_a_row_and_a_sentence_are_one_line_each(printed):
    def show():
        terminal.print_table(*TABLES["a wide matrix"])
        terminal.say("word " * 50)

    assert len(printed(60, show, is_terminal=False).splitlines()) == 4


def test_a_code_page_that_lacks_a_letter_stops_nothing():
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = run_main_with("print('\\u540d')", env=environment)
    assert (done.returncode, done.stdout) == (0, "\\u540d\n")


@pytest.mark.skipif(sys.platform == "win32", reason="It has no pseudo-terminals")
def test_progress_shows_on_a_terminal_and_a_closed_pipe_changes_nothing(tmp_path):
    (tmp_path / "small.csv").write_text(csv_text())
    command = [
        FOLDWISE,
        "evaluate",
        "small.csv",
        "--target=y",
        "--models=constant",
        "--repeats=1",
        "--out=out",
    ]
    (screen, line), (reader, pipe) = os.openpty(), os.pipe()
    os.close(reader)
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "60"}
    with subprocess.Popen(command, stdout=pipe, stderr=line, cwd=tmp_path, env=environment) as process:
        os.close(pipe)
        os.close(line)
        shown = b""
        # Linux ends a terminal's output with an error.
        with suppress(OSError), os.fdopen(screen, "rb", buffering=0) as stream:
            while more := stream.read(4096):
                shown += more
    assert process.returncode == 0
    assert (tmp_path / "out/report.json").exists()
    assert b"Evaluating" in shown
    assert b"Error" not in shown
    assert shown.rfind(b"\x1b[?25h") > shown.rfind(b"\x1b[?25l"), "the cursor is shown again"
