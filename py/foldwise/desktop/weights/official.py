"""The official TabICLv2 checkpoints: pinned, downloaded once, and checked by hash."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path
from threading import Thread

import huggingface_hub as hub
from huggingface_hub.constants import HF_HUB_CACHE

from foldwise.desktop.weights.store import file_digest
from foldwise.errors import UnavailableError
from foldwise.network.config import Config, Kind

REPOSITORY = "jingang/TabICL"
REVISION = "4dcd344ece2c00be9e831fdd35bed57b5ad83e19"
_PATIENCE_SECONDS = 5


@dataclass(frozen=True)
class Release:
    file: str
    size: int
    sha256: str


RELEASES: dict[Kind, Release] = {
    "classifier": Release(
        "tabicl-classifier-v2-20260212.ckpt",
        110_368_038,
        "bdc7dbd5e4ff21f8f0456fcf90c6b7cdf72dbea960f2d05b19bec19f9b3d4ed0",
    ),
    "regressor": Release(
        "tabicl-regressor-v2-20260212.ckpt",
        114_324_594,
        "0db9cb538f114e79026bf08f45f41ad8dd7ad2de2aaca9a5ca8cd3bd9748ae7a",
    ),
}

CONFIGS: dict[Kind, Config] = {
    "classifier": Config(row_rope_interleaved=False),
    "regressor": Config(row_rope_interleaved=False, max_classes=0, bias_free_ln=True),
}


def public_url(kind: Kind) -> str:
    """On the hub itself: a built site must not depend on the builder's mirror."""
    return f"https://huggingface.co/{REPOSITORY}/resolve/{REVISION}/{RELEASES[kind].file}"


def cached(kind: Kind) -> Path | None:
    """The hub's cache is shared with the `tabicl` package, so a copy that it fetched counts."""
    # By its documented layout, since the hub's own look-up imports a whole HTTP client.
    snapshots = Path(HF_HUB_CACHE, f"models--{REPOSITORY.replace('/', '--')}", "snapshots")
    path = snapshots / REVISION / RELEASES[kind].file
    return path if path.is_file() else None


def fetch(kind: Kind, notify: Callable[[str], None]) -> Path:
    release, path = RELEASES[kind], cached(kind)
    if path and file_digest(path) == release.sha256:
        return path
    try:
        _knock(release)
        notify(f"Downloading the official {kind} ({release.size / 1e6:.0f} MB), once.")
        downloaded = hub.hf_hub_download(
            REPOSITORY, release.file, revision=REVISION, force_download=bool(path)
        )
    # The hub's client raises its own errors, its HTTP library's and the operating system's.
    except Exception as error:
        raise UnavailableError(f"The official {kind} could not be downloaded: {_cause(error)}.") from error
    path = Path(str(downloaded))
    if file_digest(path) != release.sha256:
        path.resolve().unlink()
        path.unlink(missing_ok=True)
        raise UnavailableError(
            f"The downloaded {kind} does not have the official SHA-256, so it was deleted."
        )
    return path


def _knock(release: Release) -> None:
    """Fail quickly where the download itself would retry for minutes.

    A thread keeps the deadline because no HTTP timeout covers a name lookup that hangs.
    """
    answer: Future[object] = Future()

    def ask() -> None:
        try:
            url = hub.hf_hub_url(REPOSITORY, release.file, revision=REVISION)
            answer.set_result(hub.get_hf_file_metadata(url, timeout=2 * _PATIENCE_SECONDS))
        except Exception as error:
            answer.set_exception(error)

    Thread(target=ask, daemon=True).start()
    answer.result(_PATIENCE_SECONDS)


def _cause(error: Exception) -> str:
    if isinstance(error, hub.errors.OfflineModeIsEnabled):
        return "HF_HUB_OFFLINE is set"
    if isinstance(error, hub.errors.HfHubHTTPError):
        return f"the hub refused (HTTP {error.response.status_code})"
    if isinstance(error, TimeoutError):
        return f"the hub did not answer within {_PATIENCE_SECONDS} seconds"
    detail = (str(error) or type(error).__name__).splitlines()[0].rstrip(".")
    return detail if isinstance(error, OSError) else f"the hub could not be reached ({detail})"
