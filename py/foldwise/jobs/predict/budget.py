"""How much of TabICL fits in a number of seconds on this device, judged from small timed runs."""

import math
from collections.abc import AsyncGenerator, Iterator, Sequence
from contextlib import aclosing
from dataclasses import replace

from foldwise.findings import Action, Finding
from foldwise.learners.effort import Shape, network_passes
from foldwise.learners.importance import copies_of
from foldwise.learners.learner import Fold
from foldwise.learners.lineup import Lineup, most_inputs
from foldwise.learners.pace import Pace
from foldwise.learners.tabicl import FEW_MEMBERS, TabICL
from foldwise.wording import mention

_FEWEST_ROWS = 128
# Estimates are rough, and a run that overshoots is wasted.
_MARGIN = 1.4
_LONGEST_PROBE_SHARE = 0.04


class Budget:
    """Its clock starts when it is made."""

    def __init__(self, seconds: float, whole: float, lineup: Lineup, asked: TabICL, fold: Fold) -> None:
        """`seconds` are this work's share of the `whole` budget."""
        self._whole = whole
        self._seconds, self._lineup, self._asked, self._fold = seconds, lineup, asked, fold
        self._deadline = lineup.clock() + seconds
        self._columns = most_inputs(fold.features, lineup.reach)
        self._most_rows = asked.limits(len(fold.train), self._columns)[0]
        self._pace, self._lateness = Pace(), 1.0

    @property
    def left(self) -> float:
        return self._deadline - self._lineup.clock()

    async def probe(self) -> AsyncGenerator[float]:
        """Time the device, until all the work is known to fit or a longer run would take too much of it."""

        def is_worth(seconds: float) -> bool:
            return self.to_predict(self._asked) > self.left and seconds < _LONGEST_PROBE_SHARE * self._seconds

        self._pace.time_calls()
        async with aclosing(self._pace.time_network(self._asked, self._fold, is_worth)) as steps:
            async for share in steps:
                yield share

    def plan(self, *, fixed_members: bool) -> TabICL:
        """The most thorough run that fits, or else the least."""
        left = self.left
        for plan in self._plans(fixed_members=fixed_members):
            if self.to_predict(plan) <= left:
                break
        return plan

    def to_predict(self, plan: TabICL) -> float:
        """Seconds, with a margin."""
        return self._estimate(plan, self._shape(self._fold))

    def to_check(self, plan: TabICL, folds: Sequence[Fold]) -> float:
        """Seconds for cross-validating on these folds, and for the columns' importance."""
        copies = copies_of(max((len(fold.test) for fold in folds), default=1), self._columns)
        shuffled = replace(self._shape(self._fold), test=copies, needs_held_out=False)
        importance = self._estimate(replace(plan, members=1), shuffled)
        return importance + sum(self._estimate(plan, self._shape(fold)) for fold in folds)

    def learn(self, plan: TabICL, took: float) -> None:
        """From the time that predicting really took."""
        self._lateness *= took * _MARGIN / self.to_predict(plan)

    def shortfall(self, code: str, what: str, needed: float) -> Finding:
        enough = 10 * math.ceil(1.2 * max(needed / self._seconds, 1) * self._whole / 10)
        message = f"{what}, as that does not fit in {self._whole:g} s on this device."
        remedy = f"It needs a budget of about {enough:,} seconds ({mention('budget', enough)})."
        return Finding(code, message, remedy=remedy, actions=(Action("Fill again", "budget", enough),))

    def _plans(self, *, fixed_members: bool) -> Iterator[TabICL]:
        """From the most thorough down. Rows help more than members do, once there are two of those."""
        asked, rows = self._asked, self._most_rows
        while True:
            is_least = asked.context_rows is not None or rows <= _FEWEST_ROWS
            fewest = asked.members if fixed_members else 1 if is_least else min(FEW_MEMBERS, asked.members)
            yield replace(asked, context_rows=rows)
            most = FEW_MEMBERS if asked.is_sparing else asked.members - 1
            for members in range(most, fewest - 1, -1):
                yield replace(asked, members=members, context_rows=rows, is_sparing=False)
            if is_least:
                return
            rows = max(rows * 3 // 4, _FEWEST_ROWS)

    def _shape(self, fold: Fold) -> Shape:
        return replace(Shape.of(fold, self._columns), needs_held_out=True)

    def _estimate(self, plan: TabICL, shape: Shape) -> float:
        return self._pace.of_network(plan, network_passes(plan, shape)) * self._lateness * _MARGIN
