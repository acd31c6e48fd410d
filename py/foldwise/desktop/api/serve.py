"""The app, on this machine."""

from typing import Annotated

from foldwise.desktop.api.function import takes
from foldwise.desktop.api.parameters import GivenWeights
from foldwise.desktop.bundled import built_app
from foldwise.desktop.loopback import DEFAULT_PORT, serve_until_interrupted
from foldwise.desktop.server import app_site
from foldwise.desktop.terminal import warn
from foldwise.desktop.weights.choice import KINDS, choose_models
from foldwise.options import Option, Whole


@takes()
def serve(
    *,
    port: Annotated[Whole, Option("The port on 127.0.0.1; 0 takes a free one.", "N")] = DEFAULT_PORT,
    weights: GivenWeights = None,
    open_browser: Annotated[bool, Option("Open the app in the browser.")] = False,
) -> None:
    """Serve the app until interrupted. The page offers the chosen weights first, and the compact ones."""
    # The hub's client is slow to import.
    from foldwise.desktop.weights.minilm import encoder_at_hand

    # Before the weights, which may be a long download.
    built_app("`foldwise serve`")
    chosen = choose_models(weights, KINDS, warn)
    compact = [model for model in choose_models("compact", KINDS, warn) if model not in chosen]
    serve_until_interrupted(app_site([*chosen, *compact], encoder_at_hand()), port, open_browser=open_browser)
