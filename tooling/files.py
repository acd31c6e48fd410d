"""Listing, zipping and checksumming files, with the same result on every system."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

Contents = Mapping[str, Path | bytes]

_READABLE_FILE = 0o100644


def named_files(folder: Path) -> dict[str, Path]:
    """By their paths from `folder`, without bytecode and hidden files, such as stamps and .DS_Store."""
    found = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    return {
        name: path
        for name, path in sorted(found.items())
        if not any(part.startswith((".", "__pycache__")) for part in name.split("/"))
    }


def files_under(*folders: Path) -> list[Path]:
    return [path for folder in folders for path in named_files(folder).values()]


def only_folder(parent: Path) -> Path:
    (folder,) = parent.glob("[!.]*")
    return folder


def write_zip(path: Path, contents: Contents) -> Path:
    with ZipFile(path, "w") as archive:
        for name, content in contents.items():
            entry = ZipInfo(name)
            entry.external_attr = _READABLE_FILE << 16
            archive.writestr(entry, _read(content), ZIP_DEFLATED)
    return path


def checksums(contents: Contents) -> bytes:
    """As `sha256sum` writes and checks them."""
    lines = (f"{hashlib.sha256(_read(content)).hexdigest()}  {name}\n" for name, content in contents.items())
    return "".join(lines).encode()


def _read(content: Path | bytes) -> bytes:
    return content if isinstance(content, bytes) else content.read_bytes()
