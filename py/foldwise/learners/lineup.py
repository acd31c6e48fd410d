"""The models by name, and running several of them on one fold."""

import time
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field, replace

import numpy as np

from foldwise.errors import UnavailableError
from foldwise.learners.blend import blend
from foldwise.learners.bounds import Bounds
from foldwise.learners.constant import Constant
from foldwise.learners.dates import with_date_parts
from foldwise.learners.forecasting import MOST_LAGS, Forecaster, Reach
from foldwise.learners.learner import Fold, Learner, Prediction
from foldwise.learners.linear import Linear
from foldwise.learners.naive import Naive
from foldwise.learners.tabicl import TabICL
from foldwise.learners.trees import Trees
from foldwise.learners.wild import tamed
from foldwise.network.backend import Usage
from foldwise.table import Column

QUICK = ("trees", "linear")
LEARNED = ("tabicl", *QUICK)
IN_TIME = ("last_value", "seasonal")
BASELINES = ("constant", *IN_TIME)
MODELS = (*LEARNED, "blend", *BASELINES)

Predictions = dict[str, Prediction]


@dataclass(frozen=True)
class Lineup:
    models: Sequence[str]
    parts: Sequence[str] = LEARNED
    """Those of the blend, which run with it whether or not they are among `models`."""
    tabicl: TabICL | None = None
    reach: Reach | None = None
    """With one, the learned models also get each series' past."""
    costs: dict[str, float] = field(default_factory=dict)
    """Each model's seconds on the last fold, by which progress is shared out."""

    @property
    def running(self) -> list[str]:
        """The models that predict for themselves: all but the blend, with its parts."""
        parts = self.parts if "blend" in self.models else ()
        return [name for name in dict.fromkeys([*self.models, *parts]) if name != "blend"]

    @property
    def learned(self) -> list[str]:
        return [name for name in self.running if name in LEARNED]

    def with_one_member(self) -> "Lineup":
        tabicl = self.tabicl and replace(self.tabicl, members=1, averaged=None)
        return replace(self, tabicl=tabicl, costs={})

    async def run(self, fold: Fold, made: Predictions) -> AsyncGenerator[float]:
        """Add to `made` the predictions that it lacks, yielding the share done."""
        is_blended = "blend" in self.models
        bounds, fold = Bounds.of(fold), tamed(fold)
        fold = replace(
            fold,
            features=with_date_parts(fold.features, None if fold.times is None else fold.train),
            needs_held_out=fold.needs_held_out or is_blended,
        )
        names = [name for name in self.running if name not in made]
        costs = {name: self.costs.get(name, name in LEARNED) + 1e-3 for name in names}
        done, whole = 0.0, sum(costs.values())
        for name, cost in costs.items():
            async with aclosing(self._timed(self._learner(name), fold)) as steps:
                async for step in steps:
                    if isinstance(step, Prediction):
                        made[name], self.costs[name] = bounds.kept(step), step.seconds
                    yield (done + cost * (1 if isinstance(step, Prediction) else step)) / whole
            done += cost
        if is_blended:
            made["blend"] = bounds.kept(blend(fold, {name: made[name] for name in self.parts}))

    def clock(self) -> float:
        """Wall time that stands still while the network loads or shaders compile."""
        usage = self.tabicl.network.backend.usage() if self.tabicl else Usage(0.0)
        return time.perf_counter() - usage.load_seconds - usage.compile_seconds

    async def _timed(self, learner: Learner, fold: Fold) -> AsyncGenerator[float | Prediction]:
        seconds, resumed = 0.0, self.clock()
        async with aclosing(learner.predict(fold)) as steps:
            async for step in steps:
                seconds += self.clock() - resumed
                if not isinstance(step, Prediction):
                    yield step
                elif np.isfinite(step.values).all():
                    yield replace(step, seconds=seconds)
                else:
                    raise UnavailableError(
                        "The model's outputs are not numbers. Try other weights or another runner."
                    )
                resumed = self.clock()

    def _learner(self, name: str) -> Learner:
        if name in BASELINES:
            return Naive(name == "seasonal", self.reach) if name in IN_TIME else Constant()
        learners: dict[str, Learner | None] = {"trees": Trees(), "linear": Linear(), "tabicl": self.tabicl}
        learner = learners[name]
        assert learner is not None
        return Forecaster(learner, self.reach) if self.reach else learner


def most_inputs(features: Sequence[Column], reach: Reach | None) -> int:
    """The columns that a model gets of these, with the parts of dates and the past of a forecast."""
    return len(with_date_parts(features)) + (MOST_LAGS if reach else 0)
