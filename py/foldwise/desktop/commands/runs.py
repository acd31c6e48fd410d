"""`foldwise runs`: see and remove the saved work of quick and stopped evaluations."""

from datetime import datetime
from typing import Annotated

import typer
from rich import filesize

from foldwise.aliases import Json
from foldwise.desktop.saved_work import KEPT_DAYS, remove_expired, runs_folder, saved_runs
from foldwise.desktop.terminal import JsonFlag, print_json, print_table, say
from foldwise.errors import InputError
from foldwise.table.labels import counted

_SHORT_ID = 8


def list_runs() -> Json:
    """The evaluations that can be continued, the newest first, and the folder that holds their work."""
    remove_expired()
    return {"runs": [run.to_json() for run in saved_runs()], "folder": str(runs_folder())}


def clear_runs(*ids: str) -> Json:
    """Remove the work of the runs whose ids begin so, or of all."""
    runs = saved_runs()
    for start in ids:
        if not (start and any(run.key.startswith(start) for run in runs)):
            raise InputError(f'No saved run has the id "{start}". `foldwise runs list` shows them.')
    chosen = [run for run in runs if not ids or run.key.startswith(ids)]
    removed = [run.to_json() for run in chosen]
    for run in chosen:
        run.require_removed()
    return {"removed": removed}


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
