import subprocess
import sys
import textwrap
from pathlib import Path

import typer

from foldwise.desktop.bundled import bundled
from foldwise.desktop.cli.app import app

SAMPLES = bundled("web/samples")
FOLDWISE = Path(sys.executable).with_name("foldwise")


def command_at(path):
    command = typer.main.get_command(app)
    for name in path.split()[1:]:
        command = command.resolve_command(typer.Context(command), [name])[1]
    return command


def run_foldwise(*arguments, **options):
    command = [FOLDWISE, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=900, **options)


def run_main_with(body, **options):
    """The program's own start and end, around a stand-in for its commands that is quick to import."""
    program = (
        "import signal, sys, time, types\n"
        f"def app(**_):\n{textwrap.indent(textwrap.dedent(body), '    ')}\n"
        "sys.modules['foldwise.desktop.cli.app'] = types.SimpleNamespace(app=app)\n"
        "from foldwise.desktop.cli import main\n"
        "main()"
    )
    command = [sys.executable, "-c", program]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, **options)
