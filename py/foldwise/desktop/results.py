"""The folder of an evaluation's files: checked before the long work, and written after it."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from foldwise.aliases import Json
from foldwise.desktop.files import (
    FilePath,
    TableSource,
    refuse_newer_file,
    require_other_file,
    require_writable_folder,
    write_atomically,
    write_json,
    writing_atomically,
)
from foldwise.desktop.report_page import report_html
from foldwise.desktop.split_files import needs_saving, save_splits
from foldwise.desktop.terminal import warn
from foldwise.errors import UnavailableError
from foldwise.jobs.evaluate.report import FORMAT
from foldwise.splits import Splits

FILES = REPORT, PAGE, SPLITS, PREDICTIONS = "report.json", "report.html", "splits.json", "predictions.csv"


@dataclass(frozen=True)
class ResultsFolder:
    path: Path
    splits: Splits

    @classmethod
    def checked(cls, out: FilePath, table: TableSource, splits: Splits, *, force: bool) -> "ResultsFolder":
        path = Path(out).expanduser().absolute()
        require_writable_folder(out)
        for name in FILES:
            require_other_file(path / name, table)
        refuse_newer_file(path / REPORT, FORMAT)
        needs_saving(splits, path / SPLITS, force=force)
        return cls(path, splits)

    def predictions(self) -> AbstractContextManager[BinaryIO]:
        """They take longest and so come first, which lets a stop leave the folder as it was."""
        return writing_atomically(self.path / PREDICTIONS)

    def save(self, report: Json) -> None:
        save_splits(self.splits, self.path / SPLITS, force=True)
        write_json(self.path / REPORT, report)
        save_page(self.path / PAGE, report)


def save_page(path: Path, report: Json) -> None:
    """Without the built views there is no page, which is no reason to lose the other results."""
    try:
        write_atomically(path, report_html(report).encode())
    except UnavailableError as error:
        is_stale = path.exists()
        warn(f"{error} The {path.name} in {path.parent} is from an earlier run." if is_stale else str(error))
