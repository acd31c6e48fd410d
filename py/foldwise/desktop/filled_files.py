"""The files of `predict`: checked before the work, and replaced whenever there is a better answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from foldwise.aliases import Json
from foldwise.desktop.files import (
    FilePath,
    TableSource,
    refuse_newer_file,
    require_no_folder,
    require_other_file,
    require_writable_folder,
    write_atomically,
    write_json,
)
from foldwise.desktop.terminal import warn
from foldwise.errors import InputError
from foldwise.jobs.evaluate.report import FORMAT


@dataclass
class FilledFiles:
    out: FilePath | None
    report: FilePath | None
    after_first: str | None = None
    """What follows the first predictions, if they are not the last."""
    has_predictions: bool = False

    @classmethod
    def checked(
        cls,
        out: FilePath | None,
        report: FilePath | None,
        inputs: Sequence[TableSource | None],
        *,
        force: bool,
    ) -> Self:
        paths = [Path(path).expanduser() for path in (out, report) if path is not None]
        if len({path.resolve() for path in paths}) < len(paths):
            raise InputError("--out and --report name the same file. Give each its own.")
        for path in paths:
            require_writable_folder(path.resolve().parent)
            require_no_folder(path)
            require_other_file(path, *inputs)
            if path.exists() and not force:
                raise InputError(
                    f"{path} already exists, and is left as it is. Choose another name, or add --force."
                )
        if report is not None:
            refuse_newer_file(report, FORMAT)
        return cls(out, report)

    def save(self, data: bytes | None, report: Json) -> None:
        if self.out is not None and data is not None:
            write_atomically(self.out, data)
            if self.after_first and not self.has_predictions:
                warn(f"First predictions are in {self.out}. {self.after_first}")
            self.has_predictions = True
        if self.report is not None:
            write_json(self.report, report)
