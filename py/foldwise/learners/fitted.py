"""A model with its encoders, weights, bounds and intervals, which predicts rows as the table has them."""

from collections.abc import Mapping
from contextlib import aclosing
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import numpy as np

from foldwise.aliases import Floats
from foldwise.features import Features
from foldwise.features.routing import coded_like
from foldwise.learners.bounds import Bounds
from foldwise.learners.intervals import Intervals
from foldwise.learners.learner import Fold, Model, Rows
from foldwise.learners.outlook import Outlook
from foldwise.learners.ranges import ranges
from foldwise.learners.series.methods import SERIES
from foldwise.steps import Work, finished


@dataclass(frozen=True, eq=False)
class Fitted:
    """`Lineup.fit` gives one. Rows must have the columns of `fold`, in its order and of its types."""

    fold: Fold
    features: Features
    parts: Mapping[str, Model]
    weights: Mapping[str, float]
    held_out: Floats | None
    """As `Prediction` has them. A blend always does, and any model whose fold needs them."""
    multiples: Floats | None
    """Likewise. With them it is a forecast, and has the series' own model among its parts."""

    async def predict(self, rows: Rows) -> Work[Floats]:
        rows = replace(rows, features=self.features.of(rows.features))
        bounds, terms = Bounds.of(self.fold), list[Floats]()
        for name, weight in self.weights.items():
            async with aclosing(self.parts[name].predict(rows)) as steps:
                async for step in steps:
                    if isinstance(step, np.ndarray):
                        terms.append(weight * bounds.clip(step))
                    else:
                        yield (len(terms) + step) / len(self.weights)
        yield bounds.clip(np.add.reduce(terms))

    def intervals(self, rows: Rows, values: Floats, level: float) -> Floats | None:
        """Give (rows, 2) of low and high around these values. None for classes, or with none held out."""
        if self.multiples is not None:
            own = cast(Outlook, self.parts[SERIES]).model
            sizes = finished(own.expected(replace(rows, features=self.features.of(rows.features)))).sizes
            return Bounds.of(self.fold).clip(ranges(values, sizes, self.multiples, level))
        rows = replace(rows, features=list(map(coded_like, self.fold.features, rows.features)))
        return self._intervals.around(rows, values, level) if self._intervals else None

    @cached_property
    def _intervals(self) -> Intervals | None:
        return Intervals.fit(self.fold, self.held_out)
