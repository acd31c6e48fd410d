"""Which code this is. A checkout changes while its version stays, and must not reuse its older work."""

import hashlib
from functools import cache
from pathlib import Path

_BEHIND_PREDICTIONS = ("numerics", "network", "features", "learners", "jobs/evaluate")


@cache
def code_digest(*more_folders: str) -> str:
    """Of the source on the desktop, and of the bytecode that stands in for it in the browser."""
    root, digest = Path(__file__).parent, hashlib.sha256()
    folders = (*_BEHIND_PREDICTIONS, *more_folders)
    for path in sorted(path for folder in folders for path in (root / folder).rglob("*.py*")):
        if path.parent.name != "__pycache__":
            # A checkout on Windows is the same code.
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()
