"""The folder of a tournament's files: checked before the long work, and written during and after it."""

from dataclasses import dataclass
from pathlib import Path

from foldwise.aliases import Json
from foldwise.desktop.files import (
    FilePath,
    refuse_newer_file,
    require_other_file,
    require_writable_folder,
    write_json,
)
from foldwise.desktop.interrupts import holding_ctrl_c
from foldwise.desktop.results import save_page
from foldwise.desktop.tournament.store import Store
from foldwise.desktop.weights.store import cache_folder
from foldwise.jobs.tournament.report import FORMAT

FILES = REPORT, PAGE = "tournament.json", "leaderboard.html"


@dataclass(frozen=True)
class Folder:
    path: Path | None
    """None keeps only the results, in the user's cache."""

    @classmethod
    def checked(cls, out: FilePath | None, index: FilePath | None) -> "Folder":
        folder = cls(None if out is None else Path(out).expanduser().absolute())
        results = folder.store.folder
        require_writable_folder(results)
        if folder.path:
            for name in FILES:
                require_other_file(folder.path / name, index)
            refuse_newer_file(folder.path / REPORT, FORMAT)
        else:
            # Good predictions come close to the target column, and the user did not choose this place.
            results.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder

    @property
    def store(self) -> Store:
        return Store(self.path / "results" if self.path else cache_folder() / "tournament")

    def split_file(self, stem: str) -> Path | None:
        return self.path and self.path / "splits" / f"{stem}.splits.json"

    def save(self, report: Json) -> None:
        if self.path is None:
            return
        with holding_ctrl_c():
            write_json(self.path / REPORT, report)
            save_page(self.path / PAGE, report)
