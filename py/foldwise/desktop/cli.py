"""The `foldwise` command: its subcommands, and the exit status of each kind of failure."""

import sys

import typer

from foldwise.desktop.commands import inspect, metrics, score, split
from foldwise.desktop.terminal import warn
from foldwise.errors import FoldwiseError, UnavailableError

EXIT_BAD_INPUT = 2
EXIT_COULD_NOT_RUN = 3

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command("inspect")(inspect.command)
app.command("split")(split.command)
app.command("score")(score.command)
app.command("metrics")(metrics.command)


@app.callback()
def foldwise() -> None:
    """Predict a spreadsheet column and see how far to trust the prediction."""


def main() -> None:
    try:
        app()
    except FoldwiseError as error:
        warn(f"Error: {error}")
        sys.exit(EXIT_COULD_NOT_RUN if isinstance(error, UnavailableError) else EXIT_BAD_INPUT)
