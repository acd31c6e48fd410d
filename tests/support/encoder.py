"""The real sentence encoder, downloaded once into the checkout's cache, and only when that is asked for."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from foldwise.desktop.weights.minilm import FILES

CACHE = Path(__file__).resolve().parents[2] / ".cache" / "hub"
_FETCH = (
    "from foldwise.desktop.weights import hub, minilm; [hub.fetch(f, print) for f in minilm.FILES.values()]"
)


def published(name):
    pinned = FILES[name]
    return CACHE / f"models--{pinned.repository.replace('/', '--')}/snapshots" / pinned.revision / pinned.file


def cache_with_encoder():
    if not all(published(name).is_file() for name in FILES):
        if not os.environ.get("FOLDWISE_TEST_DOWNLOADS"):
            pytest.skip("FOLDWISE_TEST_DOWNLOADS=1 would download the sentence encoder (23 MB)")
        # This process is kept offline.
        online = os.environ | {"HF_HUB_OFFLINE": "0", "HF_HUB_CACHE": str(CACHE)}
        subprocess.run([sys.executable, "-c", _FETCH], env=online, check=True, timeout=300)
    return CACHE
