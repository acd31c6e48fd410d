"""`foldwise serve`."""

from foldwise.desktop.api.serve import serve
from foldwise.desktop.cli.deriving import command_for
from foldwise.options import Values


@command_for(serve)
def command(given: Values) -> None:
    """Serve the app on 127.0.0.1."""
    serve(**given)
