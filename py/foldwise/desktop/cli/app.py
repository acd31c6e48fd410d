"""The subcommands of `foldwise`, each of which is imported only when it is asked for."""

import gc
from importlib import import_module
from typing import Annotated, Any

import typer

from foldwise.desktop.cli.help import Command, Group
from foldwise.version import __version__

COMMANDS = {
    "predict": "Fill in a column's blanks, or forecast it.",
    "explain": "Say why a row gets its prediction, and what if.",
    "proofread": "Check for wrong cells.",
    "impute": "Fill every blank that the other columns can tell.",
    "evaluate": "Measure how well a column can be predicted.",
    "inspect": "Show how a table was read, and which options change that.",
    "split": "Make a table's splits and save them.",
    "score": "Score anyone's predictions against the true values.",
    "audit": "Check an evaluation: is it the model or the eval set, and is it ready?",
    "draw": "Draw an eval set whose classes match the real workload.",
    "metrics": "Explain the metrics.",
    "tournament": "Rank models across several tables.",
    "parity": "Check that headless Chrome gives the desktop's answer.",
    "serve": "Serve the app on 127.0.0.1.",
    "runs": "See and remove the saved work of unfinished evaluations.",
    "weights": "List, fetch and verify the model's weights.",
}
"""Each is a module beside this one that has a `command`, or several `commands` by name."""


def _typer(**settings: Any) -> typer.Typer:
    return typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 120},
        **settings,
    )


def _loaded(name: str) -> Any:
    # Modules are never garbage, and searching them for it takes a sixth of a short command's time.
    gc.disable()
    module, holder = import_module(f"foldwise.desktop.cli.{name}"), _typer()
    gc.freeze()
    gc.enable()
    if hasattr(module, "commands"):
        group = _typer(cls=Group, help=COMMANDS[name])
        for own_name, function in module.commands.items():
            group.command(own_name, cls=Command)(function)
        holder.add_typer(group, name=name)
    else:
        holder.command(name, cls=Command)(module.command)
    return typer.main.get_group(holder).commands[name]


class _LazyGroup(Group):
    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] in COMMANDS:
            self.commands[args[0]] = _loaded(args[0])
        return super().resolve_command(ctx, args)


app = _typer(cls=_LazyGroup, name="foldwise")
for _name, _summary in COMMANDS.items():
    app.command(_name, help=_summary)(lambda: None)


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"foldwise {__version__}")
        raise typer.Exit


@app.callback()
def foldwise(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Predict a spreadsheet column and see how far to trust the prediction, on your own machine.

    `foldwise COMMAND --help` gives a command's options and examples.
    """
