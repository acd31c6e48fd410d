"""The one network that the worker keeps loaded between runs."""

import asyncio
from collections.abc import Sequence

from foldwise.aliases import Json
from foldwise.browser.backend import WebBackend
from foldwise.browser.devices import Runner, open_backend
from foldwise.browser.failover import Failover
from foldwise.browser.models import CatalogModel
from foldwise.browser.pool import Pool
from foldwise.errors import InputError
from foldwise.network.backend import Device, Precision
from foldwise.network.config import Kind
from foldwise.network.inference import Network


class NetworkSlot:
    def __init__(self) -> None:
        self._key: tuple[CatalogModel, Runner, Precision] | None = None
        self._backend: WebBackend | Pool | Failover | None = None
        self._lost: dict[tuple[CatalogModel, Runner, Precision], Device] = {}
        self._loading = asyncio.Lock()

    @property
    def backends(self) -> list[WebBackend]:
        """One for the GPU, or one for each worker on WASM."""
        return self._backend.backends if self._backend else []

    async def load(
        self,
        catalog: Sequence[Json],
        name: str | None,
        kind: Kind,
        runner: Runner,
        precision: Precision = "fp32",
    ) -> Network:
        """The catalog's weights of this name, or without a name its first of the right kind."""
        offered = (each for each in map(CatalogModel.from_json, catalog) if each.weights.config.kind == kind)
        model = next((each for each in offered if name in (None, each.weights.name)), None)
        if name is not None and all(entry["name"] != name for entry in catalog):
            raise InputError(f"The weights {name} are no longer here. Choose others, or add them again.")
        if model is None:
            raise InputError(f"This target needs a {kind}, and the weights {name} hold none. Choose others.")
        key = (model, runner, precision)
        # A run may be started while the estimate of its time is still loading the network.
        async with self._loading:
            # A backend that has moved describes the run in which it did.
            has_moved = isinstance(self._backend, Failover) and self._backend.has_moved
            if self._backend is None or has_moved or self._key != key:
                await self.unload()
                self._backend, self._key = await open_backend(*key, self._lost.get(key)), key
            else:
                self._backend.restart_usage()
            return Network(model.weights, self._backend)

    async def unload(self) -> None:
        if self._backend is not None:
            backend, self._backend = self._backend, None
            if self._key and (lost := backend.device.stands_in_for):
                self._lost[self._key] = lost
            await backend.close()
