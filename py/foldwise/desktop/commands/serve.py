"""`foldwise serve`: the app, on this machine."""

from typing import Annotated

import typer

from foldwise.desktop.bundled import built_app
from foldwise.desktop.commands.running import WeightsOption
from foldwise.desktop.loopback import DEFAULT_PORT, serve_until_interrupted
from foldwise.desktop.server import app_site
from foldwise.desktop.terminal import warn
from foldwise.desktop.weights.choice import KINDS, WeightsChoice, choose_models


def serve(*, port: int = DEFAULT_PORT, weights: WeightsChoice = None, open_browser: bool = False) -> None:
    """Serve the app until interrupted. The page offers the chosen weights first, and the compact ones."""
    # Before the weights, which may be a long download.
    built_app("`foldwise serve`")
    chosen = choose_models(weights, KINDS, warn)
    compact = [model for model in choose_models("compact", KINDS, warn) if model not in chosen]
    serve_until_interrupted(app_site([*chosen, *compact]), port, open_browser=open_browser)


def command(
    port: Annotated[
        int, typer.Option(metavar="N", help="The port on 127.0.0.1; 0 takes a free one.")
    ] = DEFAULT_PORT,
    weights: WeightsOption = None,
    open_browser: Annotated[bool, typer.Option("--open", help="Open the app in the browser.")] = False,
) -> None:
    """Serve the app on 127.0.0.1."""
    serve(port=port, weights=weights, open_browser=open_browser)
