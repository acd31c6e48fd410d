"""The learners by name, and running several of them on one fold."""

import time
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal, cast

import numpy as np

from foldwise.features import Features
from foldwise.learners.blend import blend, blend_forecasts
from foldwise.learners.bounds import Bounds
from foldwise.learners.constant import Constant
from foldwise.learners.fitted import Fitted
from foldwise.learners.forecasting import Forecaster
from foldwise.learners.lags import most_lags
from foldwise.learners.learner import Fit, Fold, Learner, Model, Prediction
from foldwise.learners.linear import Linear
from foldwise.learners.naive import Naive
from foldwise.learners.outlook import Method, Outlook
from foldwise.learners.past import Reach
from foldwise.learners.ranges import with_ranges
from foldwise.learners.reading import MOST_SCORE_COLUMNS, Reader, Reads
from foldwise.learners.series.methods import METHODS, SERIES
from foldwise.learners.tabicl import TabICL
from foldwise.learners.trees import Trees
from foldwise.learners.wild import tamed
from foldwise.network.backend import Usage
from foldwise.steps import Steps, Work, steps_of
from foldwise.table import Column


@dataclass(frozen=True)
class _Record:
    kind: Literal["network", "quick", "series", "baseline", "baseline in time"]
    learner: Callable[["Lineup", Outlook | None], Learner]


def _own(name: str, lineup: "Lineup", _: Outlook | None) -> Learner:
    return Method(name, lineup.reach)


def _naive(lineup: "Lineup", outlook: Outlook | None, *, seasonal: bool) -> Learner:
    return Naive(seasonal, lineup.reach, outlook)


_LEARNERS = {
    "tabicl": _Record("network", lambda lineup, _: cast(TabICL, lineup.tabicl)),
    "trees": _Record("quick", lambda *_: Trees()),
    "linear": _Record("quick", lambda *_: Linear()),
    **{name: _Record("series", partial(_own, name)) for name in METHODS},
    "constant": _Record("baseline", lambda *_: Constant()),
    "last_value": _Record("baseline in time", partial(_naive, seasonal=False)),
    "seasonal": _Record("baseline in time", partial(_naive, seasonal=True)),
}


def _named(*kinds: str) -> tuple[str, ...]:
    return tuple(name for name, record in _LEARNERS.items() if record.kind in kinds)


QUICK, LEARNED = _named("quick"), _named("network", "quick")
IN_TIME, BASELINES = _named("baseline in time"), _named("baseline", "baseline in time")
MODELS = (*LEARNED, "blend", *BASELINES)
"""Those that an evaluation runs, unless its table is a forecast's or has a trend."""
PARTS, EVERY_MODEL = (*LEARNED, *METHODS), (*MODELS, *METHODS)

Predictions = dict[str, Prediction]


@dataclass
class Groundwork:
    """What the learners of one fold share. A run that is given an earlier one's does not make it again."""

    reader: Reader = field(default_factory=Reader)
    outlook: Outlook | None = None


@dataclass(frozen=True)
class Lineup:
    models: Sequence[str]
    parts: Sequence[str] = LEARNED
    """Those of the blend, which run with it whether or not they are among `models`."""
    tabicl: TabICL | None = None
    reach: Reach | None = None
    """That of a forecast, in which the learned models also get each series' past."""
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

    @property
    def spares_tabicl(self) -> bool:
        """A forecast's blend is weighed in another way, and gets all members."""
        is_weighed = "blend" in self.models and "tabicl" in self.parts and len(self.parts) > 1
        return is_weighed and self.reach is None and self.tabicl is not None and self.tabicl.is_sparing

    def with_one_member(self) -> "Lineup":
        tabicl = self.tabicl and replace(self.tabicl, members=1, averaged=None)
        return replace(self, tabicl=tabicl, costs={})

    async def fit(self, fold: Fold) -> Work[Fitted]:
        """Fit the only one of `models` to the fold's training rows, to predict any rows later."""
        (name,), made, parts = self.models, Predictions(), dict[str, Model]()
        features, encoded = self._encoded(replace(fold, test=fold.test[:0]))
        async with aclosing(self._fit_each(encoded, Bounds.of(fold), made, parts, Groundwork())) as shares:
            async for share in shares:
                yield share
        own = made[name]
        yield Fitted(fold, features, parts, own.weights or {name: 1.0}, own.held_out, own.multiples)

    def run(
        self, fold: Fold, made: Predictions, groundwork: Groundwork | None = None
    ) -> AsyncGenerator[float]:
        """Add to `made` the predictions of the fold's test rows that it lacks. No model is kept."""
        return self._fit_each(self._encoded(fold)[1], Bounds.of(fold), made, None, groundwork or Groundwork())

    def run_apart(
        self, fold: Fold, *, keeps_groundwork: bool = False
    ) -> Steps[tuple[Predictions, Groundwork | None]]:
        """Run it as a chore, which needs a lineup without a network."""
        made, groundwork = Predictions(), Groundwork()
        yield from steps_of(self.run(fold, made, groundwork))
        return made, groundwork if keeps_groundwork else None

    def clock(self) -> float:
        """Wall time that stands still while the network loads or shaders compile."""
        usage = self.tabicl.network.backend.usage() if self.tabicl else Usage(0.0)
        return time.perf_counter() - usage.load_seconds - usage.compile_seconds

    def _encoded(self, fold: Fold) -> tuple[Features, Fold]:
        fold = replace(tamed(fold), needs_held_out=fold.needs_held_out or "blend" in self.models)
        features = Features(fold.features, fold.train, fold.times)
        return features, replace(fold, features=features.of(fold.features))

    async def _fit_each(
        self,
        fold: Fold,
        bounds: Bounds,
        made: Predictions,
        models: dict[str, Model] | None,
        shared: Groundwork,
    ) -> AsyncGenerator[float]:
        names = [name for name in self.running if name not in made]
        lineup = self
        if self.tabicl and self.spares_tabicl:
            names.sort(key=lambda name: name == "tabicl")
            lineup = replace(self, tabicl=replace(self.tabicl, weigh=partial(self._weight, fold, made)))
        if self.reach and not fold.classes and not shared.outlook:
            # The other models build on the series' own, and so do the ranges.
            names = list(dict.fromkeys([SERIES, *names]))
        costs = {name: self.costs.get(name, name not in BASELINES) + 1e-3 for name in names}
        done, whole, reader, outlook = 0.0, sum(costs.values()), shared.reader, shared.outlook
        for name, cost in costs.items():
            seconds, resumed = 0.0, self.clock()
            async with aclosing(lineup._learner(name, reader, outlook).fit(fold)) as steps:
                async for step in steps:
                    seconds += self.clock() - resumed
                    if isinstance(step, Fit):
                        if name == SERIES and self.reach:
                            outlook = shared.outlook = cast(Outlook, step.model)
                        made[name] = _finished(replace(step.prediction, seconds=seconds), bounds, outlook)
                        self.costs[name] = seconds
                        if models is not None:
                            models[name] = step.model
                    yield (done + cost * (1 if isinstance(step, Fit) else step)) / whole
                    resumed = self.clock()
            done += cost
        if "blend" in self.models:
            parts = {name: made[name] for name in self.parts}
            blended = blend_forecasts(outlook, parts) if outlook else blend(fold, parts)
            made["blend"] = _finished(blended, bounds, outlook)

    def _weight(self, fold: Fold, made: Predictions, of_tabicl: Prediction) -> float:
        parts = {name: made.get(name, of_tabicl) for name in self.parts}
        return (blend(fold, parts).weights or {})["tabicl"]

    def _learner(self, name: str, reader: Reader, outlook: Outlook | None) -> Learner:
        learner = _LEARNERS[name].learner(self, outlook)
        if name not in LEARNED:
            return learner
        learner = Reads(learner, reader, is_linear=name == "linear")
        return Forecaster(learner, self.reach, outlook) if self.reach else learner


def _finished(prediction: Prediction, bounds: Bounds, outlook: Outlook | None) -> Prediction:
    return with_ranges(bounds.kept(prediction), outlook) if outlook else bounds.kept(prediction)


def most_inputs(features: Sequence[Column], reach: Reach | None) -> int:
    """Count the columns that a model gets of these, with those made of dates, of text and of the past."""
    no_rows = np.zeros(0, np.int64)
    empty = [column.take(no_rows) for column in features]
    scores = MOST_SCORE_COLUMNS * any(column.type == "text" for column in features)
    return len(Features(empty, no_rows).of(empty)) + scores + (most_lags(features) if reach else 0)
