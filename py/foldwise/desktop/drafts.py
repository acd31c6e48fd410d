"""Files that take their places whole and together, or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Self

from foldwise.desktop.interrupts import holding_ctrl_c
from foldwise.errors import InputError, UnavailableError
from foldwise.wording import mention

FilePath = str | os.PathLike[str]


class Drafts:
    """Each file is written beside its place, and `publish` moves them all in. The others are removed."""

    def __init__(self) -> None:
        self._drafts: dict[Path, Path | None] = {}
        self._scratch: list[Path] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for path in self._scratch:
            with suppress(OSError):
                path.unlink()

    @contextmanager
    def open(self, path: FilePath) -> Iterator[BinaryIO]:
        target = Path(path).expanduser().resolve()
        require_writable_folder(target.parent)
        with _explaining_failure(path):
            require_no_folder(path)
            target.parent.mkdir(parents=True, exist_ok=True)
            draft = self._beside(target)
            with draft.open("xb") as stream:
                if target.exists():
                    draft.chmod(target.stat().st_mode)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
        self._drafts[target] = draft

    def add(self, path: FilePath, data: bytes) -> None:
        with self.open(path) as stream:
            stream.write(data)

    def remove(self, path: Path) -> None:
        """For a file that would not belong with the new ones."""
        if path.is_file():
            self._drafts[path] = None

    def publish(self) -> None:
        """A move can fail too, as on Windows while the file is open. Those before it are then undone."""
        # No later move can fail, so the last needs no way back.
        earlier = {target: self._kept(target) for target in list(self._drafts)[:-1]}
        moved = []
        with holding_ctrl_c():
            try:
                for target, draft in self._drafts.items():
                    _put(draft, target)
                    moved.append(target)
            except UnavailableError:
                for target in moved:
                    _put(earlier[target], target)
                raise

    def _kept(self, target: Path) -> Path | None:
        if not target.exists():
            return None
        copy = self._beside(target)
        with _explaining_failure(target):
            try:
                copy.hardlink_to(target)
            except OSError:
                shutil.copy2(target, copy)
        return copy

    def _beside(self, target: Path) -> Path:
        self._scratch.append(target.parent / f".foldwise-{secrets.token_hex(6)}.tmp")
        return self._scratch[-1]


def require_writable_folder(folder: FilePath) -> None:
    """It need not exist yet. Call it before the work whose results go there."""
    path = Path(folder).expanduser().absolute()
    try:
        nearest = next((place for place in (path, *path.parents) if place.exists()), path)
    except OSError as error:
        fault = error.strerror
    else:
        if nearest.is_dir() and os.access(nearest, os.W_OK):
            return
        fault = f"{nearest} is not a folder that can be written"
    raise InputError(f"Cannot write in {folder}: {fault}. Choose another place.")


def require_no_folder(path: FilePath) -> None:
    target = Path(path).expanduser()
    if target.exists() and not target.is_file():
        raise InputError(f"Cannot write {path}: it is a folder or a device. Give the name of a file.")


def require_absent(path: FilePath) -> None:
    if Path(path).expanduser().is_file():
        raise InputError(
            f"{path} already exists, and is left as it is. Choose another name, or add {mention('force')}."
        )


def _put(draft: Path | None, target: Path) -> None:
    with _explaining_failure(target):
        if draft is None:
            target.unlink(missing_ok=True)
        else:
            draft.replace(target)


@contextmanager
def _explaining_failure(path: FilePath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UnavailableError(
            f"Cannot write {path}: {error.strerror}. Make room on the disk, close the file if it is open, "
            "or choose another place."
        ) from None
