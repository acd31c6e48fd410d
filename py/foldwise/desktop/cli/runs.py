"""`foldwise runs`, and its report in the terminal."""

from datetime import datetime
from typing import Annotated

import typer
from rich import filesize

from foldwise.aliases import Json
from foldwise.desktop.api.runs import clear_runs, list_runs
from foldwise.desktop.cli.help import JsonFlag
from foldwise.desktop.saved_work import KEPT_DAYS
from foldwise.desktop.terminal import print_json, print_table, say
from foldwise.table.labels import counted

_SHORT_ID = 8


def list_command(as_json: JsonFlag = False) -> None:
    """Show the runs that can be continued."""
    listing = list_runs()
    if as_json:
        print_json(listing)
    elif not listing["runs"]:
        say("No work is saved.")
    else:
        print_table(["id", "run", "saved", "size"], map(_row, listing["runs"]), text_columns=3)
        say(f"\nTheir predictions are in {listing['folder']}, and expire after {KEPT_DAYS} days unchanged.")
        say("To go on, repeat a run's command without --quick. `foldwise runs clear` removes them.")


def clear_command(
    ids: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ID]...", help="Runs as `foldwise runs list` names them. Default: all."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Remove saved work."""
    result = clear_runs(*ids or ())
    if as_json:
        print_json(result)
    else:
        say(f"Removed the saved work of {counted(len(result['removed']), 'run')}.")


def _row(run: Json) -> list[str]:
    saved = datetime.fromisoformat(run["saved"]).astimezone()
    return [run["id"][:_SHORT_ID], run["title"], f"{saved:%Y-%m-%d %H:%M}", filesize.decimal(run["bytes"])]


commands = {"list": list_command, "clear": clear_command}
