"""The folder of a tournament's files: checked before the long work, and written during and after it."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from foldwise.aliases import Json
from foldwise.desktop.drafts import Drafts, require_absent, require_writable_folder
from foldwise.desktop.files import FilePath, json_bytes, require_other_file, stored_json
from foldwise.desktop.report_page import draft_page, is_page_of
from foldwise.desktop.tournament.store import Store
from foldwise.desktop.weights.store import cache_folder
from foldwise.jobs.tournament.fields import FORMAT, TournamentReport

FILES = REPORT, PAGE = "tournament.json", "leaderboard.html"


@dataclass(frozen=True)
class Folder:
    path: Path | None
    """None keeps only the results, in the user's cache."""
    tables: frozenset[str]
    force: bool

    @classmethod
    def checked(
        cls, out: FilePath | None, index: FilePath | None, tables: Iterable[str], *, force: bool
    ) -> "Folder":
        folder = cls(None if out is None else Path(out).expanduser().absolute(), frozenset(tables), force)
        results = folder.store.folder
        require_writable_folder(results)
        if folder.path:
            for name in FILES:
                require_other_file(folder.path / name, index)
            folder._require_nothing_lost(folder.path)
        else:
            # Good predictions come close to the target column, and the user did not choose this place.
            results.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder

    @property
    def store(self) -> Store:
        return Store(self.path / "results" if self.path else cache_folder() / "tournament")

    def split_file(self, stem: str) -> Path | None:
        return self.path and self.path / "splits" / f"{stem}.splits.json"

    def save(self, report: TournamentReport) -> None:
        if self.path is None:
            return
        with Drafts() as drafts:
            draft_page(drafts, self.path / PAGE, report)
            drafts.add(self.path / REPORT, json_bytes(report))
            # Another run may have finished here since this one began.
            self._require_nothing_lost(self.path)
            drafts.publish()

    def _require_nothing_lost(self, path: Path) -> None:
        earlier = stored_json(path / REPORT, FORMAT)
        if self.force:
            return
        if not (isinstance(earlier, dict) and self._goes_on_from(earlier)):
            require_absent(path / REPORT)
            require_absent(path / PAGE)
        elif not is_page_of(earlier, path / PAGE):
            require_absent(path / PAGE)

    def _goes_on_from(self, report: Json) -> bool:
        """Tables and entrants may join a tournament, and every earlier result stays in the store."""
        return report.get("job") == "tournament" and all(
            table["name"] in self.tables for table in report.get("tables", ())
        )
