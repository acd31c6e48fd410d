"""A checkpoint's SHA-256, remembered for as long as the file stays untouched.

A checkpoint that is already converted is otherwise never read.
"""

import hashlib
import sys
import time
from contextlib import suppress
from pathlib import Path

# A write in the same tick of the file system's clock changes no time. FAT's tick is the longest.
_SETTLED_SECONDS = 2
# Windows gives the time of creation instead, and a copy over a file can keep all the rest.
_HAS_TIME_OF_CHANGE = sys.platform != "win32"


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def remembered_digest(path: Path, folder: Path) -> str:
    """`folder` has a note for each path: the file's size, inode and times, and then its digest."""
    # Once, since a link may be pointed elsewhere meanwhile.
    path = path.resolve()
    stat = path.stat()
    state = f"{stat.st_size} {stat.st_ino} {stat.st_mtime_ns} {stat.st_ctime_ns} "
    note = _note(path, folder)
    with suppress(OSError, ValueError):
        noted = note.read_text("ascii")
        if noted.startswith(state) and len(noted) == len(state) + 64:
            return noted.removeprefix(state)
    is_settled = time.time() - max(stat.st_mtime, stat.st_ctime) > _SETTLED_SECONDS
    digest = digest_of(path)
    if is_settled and _HAS_TIME_OF_CHANGE:
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            note.write_text(state + digest, "ascii")
    return digest


def forget_digest(path: Path, folder: Path) -> None:
    with suppress(OSError):
        _note(path.resolve(), folder).unlink()


def _note(resolved: Path, folder: Path) -> Path:
    return folder / hashlib.sha256(bytes(resolved)).hexdigest()[:32]
