"""All that a worker needs to predict a split, in a form that can be sent to another machine."""

from contextlib import aclosing
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from typing import Protocol, Self

from foldwise.desktop.blocking import run_blocking
from foldwise.desktop.weights.store import StoredModel, install
from foldwise.learners.learner import Fold, Prediction
from foldwise.learners.lineup import LEARNED, Lineup, Predictions
from foldwise.learners.past import Reach
from foldwise.learners.tabicl import TabICL
from foldwise.network.inference import Network


class Recipe(Protocol):
    @property
    def identity(self) -> object:
        """Whatever decides its predictions, besides the fold and Foldwise's code."""

    def portable(self) -> Self:
        """For a worker that does not share this disk."""

    def predict(self, fold: Fold, reach: Reach | None) -> Prediction: ...


@dataclass(frozen=True)
class OwnModel:
    """One of Foldwise's models that needs no network."""

    name: str

    @property
    def identity(self) -> object:
        return self.name

    def portable(self) -> Self:
        return self

    def predict(self, fold: Fold, reach: Reach | None) -> Prediction:
        """These hold rows out to tune themselves, so what a blend needs costs them next to nothing."""
        fold = replace(fold, needs_held_out=self.name in LEARNED)
        return run_blocking(_alone(Lineup([self.name], reach=reach), fold))


@dataclass(frozen=True)
class NetworkModel:
    model: StoredModel
    sizes: tuple[int, int | None, int | None]
    """The members, and the most rows and columns of a context."""
    threads: int
    device: str
    files: dict[str, bytes] | None = None

    @property
    def identity(self) -> object:
        runtime = import_module("onnxruntime").__version__
        return "tabicl", self.model.weights.digest, runtime, self.sizes, self.device

    def portable(self) -> Self:
        return replace(self, files={path.name: path.read_bytes() for path in self.model.folder.iterdir()})

    def predict(self, fold: Fold, reach: Reach | None) -> Prediction:
        """What only a blend needs is timed apart. The second run reuses the members' answers."""
        lineup = Lineup(["tabicl"], tabicl=TabICL(self._network, *self.sizes, answers={}), reach=reach)
        own = run_blocking(_alone(lineup, fold))
        for_blends = run_blocking(_alone(lineup, replace(fold, needs_held_out=True)))
        return replace(own, held_out=for_blends.held_out, held_out_seconds=for_blends.seconds)

    @cached_property
    def _network(self) -> Network:
        # Workers that never run the network are spared the import.
        from foldwise.desktop.devices import open_network
        from foldwise.desktop.onnx_backend import OnnxBackend

        folder = install(self.model.folder.name, self.files) if self.files else self.model.folder
        if self.device == "cpu":
            return Network(self.model.weights, OnnxBackend(folder, self.threads))
        return open_network(replace(self.model, folder=folder), self.threads, self.device)


async def _alone(lineup: Lineup, fold: Fold) -> Prediction:
    (name,) = lineup.models
    made: Predictions = {}
    async with aclosing(lineup.run(fold, made)) as steps:
        async for _ in steps:
            pass
    return made[name]
