"""The one network that the worker keeps loaded between runs."""

from collections.abc import Sequence

from foldwise.aliases import Json
from foldwise.browser.backend import WebBackend
from foldwise.browser.devices import Runner, open_backend
from foldwise.errors import InputError
from foldwise.network.config import Kind
from foldwise.network.inference import Network, Weights


class NetworkSlot:
    def __init__(self) -> None:
        self._key: tuple[str, Runner] | None = None
        self._backend: WebBackend | None = None

    async def load(self, catalog: Sequence[Json], name: str | None, kind: Kind, runner: Runner) -> Network:
        """The catalog's weights of this name, or without a name its first of the right kind."""
        offered = [(Weights.from_json(entry), entry["folder"]) for entry in catalog]
        fitting = [pair for pair in offered if pair[0].config.kind == kind and name in (None, pair[0].name)]
        if not fitting:
            raise InputError(f"This target needs a {kind}, and the weights {name} hold none. Choose others.")
        weights, folder = fitting[0]
        if self._backend is None or self._key != (folder, runner):
            await self.unload()
            self._backend, self._key = await open_backend(folder, weights.config, runner), (folder, runner)
        else:
            self._backend.restart_usage()
        return Network(weights, self._backend)

    async def unload(self) -> None:
        if self._backend is not None:
            backend, self._backend = self._backend, None
            await backend.close()
