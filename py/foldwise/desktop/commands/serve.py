"""`foldwise serve`: the app, on this machine."""

import time
import webbrowser
from contextlib import suppress
from typing import Annotated

import typer

from foldwise.desktop.commands.running import WeightsOption
from foldwise.desktop.server import app_site, serving
from foldwise.desktop.terminal import say, warn
from foldwise.desktop.weights.choice import KINDS, WeightsChoice, choose_models

# Fixed, because the browser keeps what it stores under the address, port included.
DEFAULT_PORT = 4267


def serve(*, port: int = DEFAULT_PORT, weights: WeightsChoice = None, open_browser: bool = False) -> None:
    """Serve the app until interrupted. The page offers the chosen weights first, and the compact ones."""
    chosen = choose_models(weights, KINDS, warn)
    compact = [model for model in choose_models("compact", KINDS, warn) if model not in chosen]
    with serving(app_site([*chosen, *compact]), port) as address, suppress(KeyboardInterrupt):
        say(f"Foldwise is at {address} (Ctrl-C stops it)")
        if open_browser:
            webbrowser.open(address)
        while True:
            time.sleep(3600)


def command(
    port: Annotated[
        int, typer.Option(metavar="N", help="The port on 127.0.0.1; 0 takes a free one.")
    ] = DEFAULT_PORT,
    weights: WeightsOption = None,
    open_browser: Annotated[bool, typer.Option("--open", help="Open the app in the browser.")] = False,
) -> None:
    """Serve the app on 127.0.0.1."""
    serve(port=port, weights=weights, open_browser=open_browser)
