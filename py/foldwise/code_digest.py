"""Which code this is. A checkout changes while its version stays, and must not reuse its older work."""

import hashlib
from functools import cache
from pathlib import Path

_BEHIND_PREDICTIONS = ("numerics", "network", "learners", "jobs/evaluate")


@cache
def code_digest() -> str:
    """Of the source on the desktop, and of the bytecode that stands in for it in the browser."""
    root, digest = Path(__file__).parent, hashlib.sha256()
    for path in sorted(path for part in _BEHIND_PREDICTIONS for path in (root / part).rglob("*.py*")):
        if path.parent.name != "__pycache__":
            digest.update(path.read_bytes())
    return digest.hexdigest()
