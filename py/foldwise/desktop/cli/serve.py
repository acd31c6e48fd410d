"""`foldwise serve`."""

from foldwise.desktop.api.serve import serve
from foldwise.desktop.cli.deriving import Given, command_for


@command_for(serve)
def command(given: Given) -> None:
    """Serve the app on 127.0.0.1."""
    serve(**given)
