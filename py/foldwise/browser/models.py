"""A model in the page's catalog: graphs on the site, and weights beside them or in a stored checkpoint."""

from dataclasses import dataclass
from typing import Protocol

from foldwise.aliases import Json
from foldwise.browser.bridge import bridge, bytes_from
from foldwise.errors import InputError
from foldwise.network.checkpoint import Checkpoint, read_checkpoint
from foldwise.network.inference import Weights
from foldwise.network.layout import pack_weights


class Loadable(Protocol):
    """A folder of graphs, and the weights that they refer to."""

    @property
    def folder(self) -> str: ...

    async def packed(self) -> bytes | None: ...


@dataclass(frozen=True)
class CatalogModel:
    weights: Weights
    folder: str
    checkpoint: str | None
    """Its URL. The browser stores checkpoints as they came, so a new layout of the weights orphans none."""

    @classmethod
    def from_json(cls, entry: Json) -> "CatalogModel":
        return cls(Weights.from_json(entry), entry["folder"], entry.get("checkpoint"))

    async def packed(self) -> bytes | None:
        """None where the site carries the weights."""
        if self.checkpoint is None:
            return None
        try:
            return pack_weights(self._fitting(read_checkpoint(await fetch_bytes(self.checkpoint))))[1]
        except InputError as error:
            raise InputError(
                f"Cannot use the stored weights ({self.weights.name}): {error}. Add them afresh."
            ) from error

    def _fitting(self, checkpoint: Checkpoint) -> Checkpoint:
        if checkpoint.config != self.weights.config:
            raise InputError("its config is not that of the graphs")
        return checkpoint


async def fetch_bytes(url: str) -> bytes:
    return bytes_from(await bridge.fetchBytes(url))
