"""See and remove the saved work of quick and stopped evaluations."""

from foldwise.aliases import Json
from foldwise.desktop.saved_work import remove_expired, runs_folder, saved_runs
from foldwise.errors import InputError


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
