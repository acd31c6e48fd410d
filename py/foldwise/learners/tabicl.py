"""TabICLv2 as upstream's estimators run it: encode, scale, and average an ensemble of views."""

from bisect import bisect_left
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from foldwise.learners.ensemble import Answers, Ensemble
from foldwise.learners.inner import InnerSplit, inner_splits
from foldwise.learners.learner import Fold, Prediction
from foldwise.learners.sampling import evenly_spaced, sampled
from foldwise.network.arrangement import Demand
from foldwise.network.backend import Device, DeviceLostError
from foldwise.network.chunks import most_rows
from foldwise.network.config import Config
from foldwise.network.costs import pass_flops
from foldwise.network.inference import Network
from foldwise.network.lanes import arrangement_of, side_by_side
from foldwise.network.layout import MAX_ROW_TOKENS

DEFAULT_MEMBERS = 8
INNER_SPLITS = 4
MOST_HELD_OUT = 2_000
"""Enough rows to weigh a blend and place an interval."""
# A wide table gives up columns before its context falls below this many rows.
_ROWS_BEFORE_COLUMNS = 1_000
_MOST_LANES = 64


@dataclass(frozen=True)
class TabICL:
    network: Network
    members: int = DEFAULT_MEMBERS
    context_rows: int | None = None
    """The most training rows to learn from; by default, as many as the device holds."""
    context_columns: int | None = None
    averaged: int | None = None
    """Average only the first so many members. Held-out rows are predicted as they would be with all."""
    answers: Answers | None = None

    def limits(self, rows: int, columns: int) -> tuple[int, int]:
        """How many it takes of this many training rows and columns. With no column, it makes one up."""
        held = self.context_columns or columns_held(self.network.config, self.network.backend.device, rows)
        columns = max(min(columns, held, self.network.most_columns), 1)
        return min(rows, self.context_rows or self.network.most_rows(columns)), columns

    def speedup(self, passes: int, rows: int, columns: int) -> float:
        """About how many times as fast as on one thread this many passes run, on a context of this size."""
        return arrangement_of(self.network.backend, self._demand(passes, rows, columns)).speedup

    async def predict(self, fold: Fold) -> AsyncGenerator[float | Prediction]:
        rows, columns = self.limits(len(fold.train), len(fold.features))
        context = sampled(fold, rows, columns)
        ensemble = Ensemble(context, self.members, self.answers, averaged=self.averaged)
        trials = []
        for number, split in enumerate(held_out_splits(fold) if fold.needs_held_out else []):
            yield 0.0
            # Another member each time, which together cost what a few members more would.
            inner = replace(fold.trained_on(split.fit), test=fold.train[split.held])
            trials.append(
                (split, Ensemble(sampled(inner, rows, columns), self.members, self.answers, only=number))
            )

        answer_the_rest = partial(self._answer, ensemble, [trial for _, trial in trials], rows, columns)
        reached = 0.0
        try:
            async with aclosing(answer_the_rest()) as shares:
                async for reached in shares:
                    yield reached
        except DeviceLostError:
            # Answers hold for one context only. With none to keep, the new device takes its own size.
            async with aclosing(answer_the_rest() if ensemble.has_answers else self.predict(fold)) as steps:
                async for step in steps:
                    if isinstance(step, Prediction):
                        yield step
                        return
                    yield reached + (1 - reached) * step

        held_out = np.full((len(fold.train), fold.classes) if fold.classes else len(fold.train), np.nan)
        for split, trial in trials:
            held_out[split.held] = trial.values()
        is_narrowed = columns < len(fold.features)
        yield Prediction(
            ensemble.values(),
            len(ensemble.members),
            len(context.train),
            ensemble.digest(),
            held_out=held_out if trials else None,
            is_sampled=rows < len(fold.train),
            context_columns=tuple(column.name for column in context.features) if is_narrowed else None,
        )

    def _answer(
        self, ensemble: Ensemble, trials: Sequence[Ensemble], rows: int, columns: int
    ) -> AsyncGenerator[float]:
        """Run the passes whose answers are still lacking."""
        backend, classes = self.network.backend, ensemble.fold.classes
        # The shorter passes come last, so that the lanes end together.
        inner_passes = [each for trial in trials for each in trial.passes(self.network)]
        most_lanes = arrangement_of(backend, self._demand(_MOST_LANES, rows, columns, classes)).lanes
        # Lanes that would stand idle share the test rows.
        parts = most_lanes // max(len(ensemble.unanswered) + len(inner_passes), 1)
        passes = [*ensemble.passes(self.network, parts), *inner_passes]
        return side_by_side(backend, passes, self._demand(len(passes), rows, columns, classes))

    def _demand(self, passes: int, rows: int, columns: int, classes: int = 0) -> Demand:
        operations = pass_flops(self.network.config, rows, 0, columns)
        return Demand(max(passes, 1), self.network.pass_bytes(rows, columns, classes), operations)


def columns_held(config: Config, device: Device, rows: int) -> int:
    """The most columns that leave the device room for a useful share of `rows` training rows."""
    wanted, counts = min(rows, _ROWS_BEFORE_COLUMNS), range(1, MAX_ROW_TOKENS - config.row_num_cls + 1)
    return max(1, bisect_left(counts, True, key=lambda count: most_rows(config, device, count) < wanted))


def held_out_splits(fold: Fold) -> list[InnerSplit]:
    """The latest inner splits, cut off once they hold enough rows."""
    splits, room = [], MOST_HELD_OUT
    for fit, held in reversed(inner_splits(fold, INNER_SPLITS)):
        if room > 0:
            splits.append(InnerSplit(fit, evenly_spaced(held, room)))
            room -= len(held)
    return splits
