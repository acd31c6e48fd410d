"""The `foldwise` command: its subcommands, and the exit status of each kind of failure."""

import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from foldwise.errors import FoldwiseError, UnavailableError
from foldwise.version import __version__

EXIT_BAD_INPUT = 2
EXIT_COULD_NOT_RUN = 3

COMMANDS = {
    "inspect": "Show how a table was read, and which options change that.",
    "split": "Make a table's splits and save them.",
    "score": "Score anyone's predictions against the true values.",
    "audit": "Check an evaluation: is it the model or the eval set, and is it ready?",
    "draw": "Draw an eval set whose classes match the real workload.",
    "metrics": "Explain the metrics.",
    "evaluate": "Measure how well a column can be predicted.",
    "predict": "Fill in a column's blanks, or forecast it.",
    "runs": "See and remove the saved work of unfinished evaluations.",
    "parity": "Check that headless Chrome gives the desktop's answer.",
    "tournament": "Rank models across several tables.",
    "serve": "Serve the app on 127.0.0.1.",
    "weights": "List, fetch and verify the model's weights.",
}
"""Each is a module of `commands/` that has a `command`, or a group of `commands`."""


class _LazyGroup(TyperGroup):
    """Imports only the subcommand that runs, so that none waits for the others and --help waits for none."""

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if (name := args[0]) in COMMANDS:
            module, holder = import_module(f"foldwise.desktop.commands.{name}"), typer.Typer()
            if hasattr(module, "commands"):
                holder.add_typer(module.commands, name=name)
            else:
                holder.command(name)(module.command)
            self.commands[name] = typer.main.get_group(holder).commands[name]
        return super().resolve_command(ctx, args)


app = typer.Typer(cls=_LazyGroup, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for _name, _summary in COMMANDS.items():
    app.command(_name, help=_summary)(lambda: None)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"foldwise {__version__}")
        raise typer.Exit


@app.callback()
def foldwise(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Predict a spreadsheet column and see how far to trust the prediction."""


def main() -> None:
    try:
        app()
    except FoldwiseError as error:
        # It imports numpy, which --help and --version do without.
        from foldwise.desktop.terminal import warn

        warn(f"Error: {error}")
        sys.exit(EXIT_COULD_NOT_RUN if isinstance(error, UnavailableError) else EXIT_BAD_INPUT)
