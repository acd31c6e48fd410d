"""Options that several commands share, each of which receives them as one argument."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

Command = Callable[..., None]


def with_option_set(
    command: Command, name: str, declared: Command, combine: Callable[[dict[str, Any]], object]
) -> Command:
    """Show typer the parameters of `declared` in place of `name`, which gets what `combine` makes of them."""
    options = inspect.signature(declared).parameters
    own = inspect.signature(command, eval_str=True).parameters

    @wraps(command)
    def run(**arguments: Any) -> None:
        given = {option: arguments.pop(option) for option in options}
        command(**arguments, **{name: combine(given)})

    parameters = [*(each for each in own.values() if each.name != name), *options.values()]
    vars(run)["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
