"""The work of unfinished evaluations, in the user's cache. docs/formats.md gives the format.

Two runs that share a folder make the same records, and each record appears whole, so they need no lock.
"""

import json
import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from foldwise.aliases import Json
from foldwise.desktop.terminal import warn
from foldwise.desktop.weights.store import cache_folder
from foldwise.errors import UnavailableError
from foldwise.jobs.evaluate.identity import FORMAT

KEPT_DAYS = 14
_LABEL, _RECORD = "run.json", ".record"
_KEY = re.compile(r"[0-9a-f]{32}")


def runs_folder() -> Path:
    return cache_folder() / "runs"


class SavedWork:
    def __init__(self, key: str, title: str = "") -> None:
        self.key, self._title, self._folder = key, title, runs_folder() / key
        self._has_failed = False

    def names(self) -> list[str]:
        return [path.stem for path in self._files() if path.suffix == _RECORD]

    def records(self) -> Iterator[tuple[str, str]]:
        """Without those that cannot be read, whose work is done again."""
        for name in self.names():
            with suppress(OSError, UnicodeDecodeError):
                yield name, (self._folder / f"{name}{_RECORD}").read_bytes().decode("ascii")

    def store(self, changes: Mapping[str, str | None]) -> None:
        """A run goes on if this fails, as it only loses the chance to be resumed."""
        if not changes or self._has_failed:
            return
        try:
            runs_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            self._folder.mkdir(mode=0o700, exist_ok=True)
            self._write(_LABEL, json.dumps({"format": FORMAT, "title": self._title}))
            # Removals come last, since they are of what the new records replace.
            for name, record in sorted(changes.items(), key=lambda change: change[1] is None):
                if record is None:
                    (self._folder / f"{name}{_RECORD}").unlink(missing_ok=True)
                else:
                    self._write(f"{name}{_RECORD}", record)
        except FileNotFoundError:
            # Another run has finished the same work, or the user has cleared it.
            pass
        except OSError as error:
            self._has_failed = True
            warn(
                f"Cannot save this run's work in {runs_folder()}: {error.strerror}. It goes on, but "
                "cannot be resumed from here. Set FOLDWISE_CACHE to a writable folder."
            )

    def remove(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def require_removed(self) -> None:
        self.remove()
        if self._files():
            raise UnavailableError(
                f"Cannot remove {self._folder}. Stop any run that uses it, or remove it by hand."
            )

    def to_json(self) -> Json:
        title, size = "An evaluation", 0
        with suppress(OSError, ValueError, KeyError, TypeError):
            title = str(json.loads((self._folder / _LABEL).read_bytes())["title"])
        for path in self._files():
            with suppress(OSError):
                size += path.stat().st_size
        saved = datetime.fromtimestamp(self.saved_at, UTC).isoformat(timespec="seconds")
        return {"id": self.key, "title": title, "saved": saved, "bytes": size}

    @property
    def saved_at(self) -> float:
        try:
            return self._folder.stat().st_mtime
        except OSError:
            return 0.0

    def _files(self) -> list[Path]:
        return _listing(self._folder)

    def _write(self, name: str, text: str) -> None:
        """Only its owner can read the file. It is not synced, since a record's checksum shows a torn one."""
        handle, draft = tempfile.mkstemp(".tmp", dir=self._folder)
        try:
            with os.fdopen(handle, "wb") as stream:
                stream.write(text.encode())
            Path(draft).replace(self._folder / name)
        finally:
            Path(draft).unlink(missing_ok=True)


def saved_runs() -> list[SavedWork]:
    """The newest first."""
    runs = [SavedWork(path.name) for path in _listing(runs_folder()) if _KEY.fullmatch(path.name)]
    return sorted(runs, key=lambda run: -run.saved_at)


def remove_expired() -> None:
    for run in saved_runs():
        if time.time() - run.saved_at > KEPT_DAYS * 24 * 3600:
            run.remove()


def _listing(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError:
        return []
