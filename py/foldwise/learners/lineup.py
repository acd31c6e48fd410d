"""The learners by name, and running several of them on one fold."""

import time
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from typing import Literal, cast

import numpy as np

from foldwise.features import Features
from foldwise.learners.blend import blend
from foldwise.learners.bounds import Bounds
from foldwise.learners.constant import Constant
from foldwise.learners.fitted import Fitted
from foldwise.learners.forecasting import MOST_LAGS, Forecaster, Reach
from foldwise.learners.learner import Fit, Fold, Learner, Model, Prediction
from foldwise.learners.linear import Linear
from foldwise.learners.naive import Naive
from foldwise.learners.reading import MOST_SCORE_COLUMNS, Reader, Reads
from foldwise.learners.tabicl import TabICL
from foldwise.learners.trees import Trees
from foldwise.learners.wild import tamed
from foldwise.network.backend import Usage
from foldwise.steps import Work
from foldwise.table import Column


@dataclass(frozen=True)
class _Record:
    kind: Literal["network", "quick", "baseline", "baseline in time"]
    learner: Callable[["Lineup"], Learner]


_LEARNERS = {
    "tabicl": _Record("network", lambda lineup: cast(TabICL, lineup.tabicl)),
    "trees": _Record("quick", lambda _: Trees()),
    "linear": _Record("quick", lambda _: Linear()),
    "constant": _Record("baseline", lambda _: Constant()),
    "last_value": _Record("baseline in time", lambda lineup: Naive(False, lineup.reach)),
    "seasonal": _Record("baseline in time", lambda lineup: Naive(True, lineup.reach)),
}


def _named(*kinds: str) -> tuple[str, ...]:
    return tuple(name for name, record in _LEARNERS.items() if record.kind in kinds)


QUICK, LEARNED = _named("quick"), _named("network", "quick")
IN_TIME, BASELINES = _named("baseline in time"), _named("baseline", "baseline in time")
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

    async def fit(self, fold: Fold) -> Work[Fitted]:
        """Fit the only one of `models` to the fold's training rows, to predict any rows later."""
        (name,), made, parts = self.models, Predictions(), dict[str, Model]()
        features, encoded = self._encoded(replace(fold, test=fold.test[:0]))
        async with aclosing(self._fit_each(encoded, Bounds.of(fold), made, parts)) as shares:
            async for share in shares:
                yield share
        yield Fitted(fold, features, parts, made[name].weights or {name: 1.0}, made[name].held_out)

    def run(self, fold: Fold, made: Predictions) -> AsyncGenerator[float]:
        """Add to `made` the predictions of the fold's test rows that it lacks. No model is kept."""
        return self._fit_each(self._encoded(fold)[1], Bounds.of(fold), made, None)

    def clock(self) -> float:
        """Wall time that stands still while the network loads or shaders compile."""
        usage = self.tabicl.network.backend.usage() if self.tabicl else Usage(0.0)
        return time.perf_counter() - usage.load_seconds - usage.compile_seconds

    def _encoded(self, fold: Fold) -> tuple[Features, Fold]:
        fold = replace(tamed(fold), needs_held_out=fold.needs_held_out or "blend" in self.models)
        features = Features(fold.features, fold.train, fold.times)
        return features, replace(fold, features=features.of(fold.features))

    async def _fit_each(
        self, fold: Fold, bounds: Bounds, made: Predictions, models: dict[str, Model] | None
    ) -> AsyncGenerator[float]:
        names = [name for name in self.running if name not in made]
        costs = {name: self.costs.get(name, name in LEARNED) + 1e-3 for name in names}
        done, whole, reader = 0.0, sum(costs.values()), Reader()
        for name, cost in costs.items():
            seconds, resumed = 0.0, self.clock()
            async with aclosing(self._learner(name, reader).fit(fold)) as steps:
                async for step in steps:
                    seconds += self.clock() - resumed
                    if isinstance(step, Fit):
                        made[name] = bounds.kept(replace(step.prediction, seconds=seconds))
                        self.costs[name] = seconds
                        if models is not None:
                            models[name] = step.model
                    yield (done + cost * (1 if isinstance(step, Fit) else step)) / whole
                    resumed = self.clock()
            done += cost
        if "blend" in self.models:
            made["blend"] = bounds.kept(blend(fold, {name: made[name] for name in self.parts}))

    def _learner(self, name: str, reader: Reader) -> Learner:
        learner = _LEARNERS[name].learner(self)
        if name not in LEARNED:
            return learner
        learner = Reads(learner, reader, is_linear=name == "linear")
        return Forecaster(learner, self.reach) if self.reach else learner


def most_inputs(features: Sequence[Column], reach: Reach | None) -> int:
    """Count the columns that a model gets of these, with those made of dates, of text and of the past."""
    no_rows = np.zeros(0, np.int64)
    empty = [column.take(no_rows) for column in features]
    scores = MOST_SCORE_COLUMNS * any(column.type == "text" for column in features)
    return len(Features(empty, no_rows).of(empty)) + scores + (MOST_LAGS if reach else 0)
