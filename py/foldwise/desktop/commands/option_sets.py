"""Options that several commands share, each of which receives them as one argument."""

import inspect
from collections.abc import Callable
from functools import partial, wraps
from typing import Any

import typer

Command = Callable[..., None]

Text = str | None
Texts = list[str] | None
Count = int | None


def option(heading: str | None, flags: str, metavar: str | None, explanation: str) -> Any:
    """`flags` has a space between the option's spellings."""
    return typer.Option(*flags.split(), metavar=metavar, help=explanation, rich_help_panel=heading)


def options_under(heading: str) -> Callable[[str, str | None, str], Any]:
    return partial(option, heading)


def with_option_set(
    command: Command, name: str, declared: Command, combine: Callable[[dict[str, Any]], object]
) -> Command:
    """Show typer the parameters of `declared` in place of `name`, which gets what `combine` makes of them."""
    options = inspect.signature(declared).parameters
    own = inspect.signature(command, eval_str=True).parameters

    @wraps(command)
    def run(**arguments: Any) -> None:
        given = {each: arguments.pop(each) for each in options}
        command(**arguments, **{name: combine(given)})

    parameters = [*(each for each in own.values() if each.name != name), *options.values()]
    vars(run)["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
