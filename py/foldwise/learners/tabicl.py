"""TabICLv2 as upstream's estimators run it: encode, scale, and average an ensemble of views."""

from bisect import bisect_left
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing, suppress
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from foldwise.aliases import Floats
from foldwise.learners.ensemble import Answers, Ensemble
from foldwise.learners.inner import InnerSplit, inner_splits
from foldwise.learners.learner import Fit, Fold, Prediction, Rows
from foldwise.learners.sampling import evenly_spaced, most_related_columns, sampled
from foldwise.network.arrangement import Demand
from foldwise.network.backend import Device, DeviceLostError
from foldwise.network.chunks import most_rows
from foldwise.network.config import Config
from foldwise.network.costs import pass_flops
from foldwise.network.inference import Network
from foldwise.network.lanes import arrangement_of, side_by_side
from foldwise.network.layout import MAX_ROW_TOKENS
from foldwise.steps import Work

DEFAULT_MEMBERS = 8
FEW_MEMBERS = 2
INNER_SPLITS = 4
MOST_HELD_OUT = 2_000
"""Enough rows to weigh a blend and place an interval."""
# A wide table gives up columns before its context falls below this many rows.
_ROWS_BEFORE_COLUMNS = 1_000
_MOST_LANES = 64
# What further members take off a blend's error goes with the square of their weight in it.
# So twice as many, which gain half as much in twice the time, need twice the weight.
_WEIGHT_WORTH_TWICE_THE_FEW, _WEIGHT_WORTH_ALL = 0.4, 0.8
_ROWS_TO_WEIGH_AN_OUTPUT = 200
_SHARE_OF_THE_FEW = 0.9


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
    is_sparing: bool = False
    """Whether a blend gets only a few members, unless held-out training rows give TabICL much weight."""
    weigh: Callable[[Prediction], float] | None = None
    """Gives that weight. Only a `Lineup` that blends can, and without it all members run."""

    @classmethod
    def as_asked(
        cls, network: Network, members: int | None, rows: int | None, columns: int | None
    ) -> "TabICL":
        """Unless a number of members is asked for, those of the compact weights must earn their time."""
        is_sparing = members is None and network.weights.name == "compact"
        return cls(network, members or DEFAULT_MEMBERS, rows, columns, is_sparing=is_sparing)

    @property
    def fixed_members(self) -> int | None:
        """What to ask for, to have the same again."""
        return None if self.is_sparing else self.members

    def limits(self, rows: int, columns: int) -> tuple[int, int]:
        """How many it takes of this many training rows and columns. With no column, it makes one up."""
        held = self.context_columns or columns_held(self.network.config, self.network.backend.device, rows)
        columns = max(min(columns, held, self.network.most_columns), 1)
        return min(rows, self.context_rows or self.network.most_rows(columns)), columns

    def speedup(self, passes: int, rows: int, columns: int) -> float:
        """About how many times as fast as on one thread this many passes run, on a context of this size."""
        return arrangement_of(self.network.backend, _demand(self.network, passes, rows, columns)).speedup

    def fit(self, fold: Fold) -> Work[Fit]:
        splits = held_out_splits(fold) if fold.needs_held_out else []
        return self._fit_sparingly(fold, splits, self.weigh) if self.weigh else self._fit(fold, splits)

    async def _fit_sparingly(
        self, fold: Fold, splits: list[InnerSplit], weigh: Callable[[Prediction], float]
    ) -> Work[Fit]:
        whole = replace(self, answers=_KeptAnswers(self.answers))
        first = splits[: splits_to_weigh(len(splits[0].held), fold.classes)] if splits else []
        async with aclosing(replace(whole, averaged=FEW_MEMBERS)._fit(fold, first)) as steps:
            async for step in steps:
                if not isinstance(step, Fit):
                    yield _SHARE_OF_THE_FEW * step
                elif self.averaged or (weight := weigh(step.prediction)) < _WEIGHT_WORTH_TWICE_THE_FEW:
                    yield step
                    return
        if weight < _WEIGHT_WORTH_ALL:
            whole, splits = replace(whole, averaged=2 * FEW_MEMBERS), first
        async with aclosing(whole._fit(fold, splits)) as steps:
            async for step in steps:
                yield step if isinstance(step, Fit) else _SHARE_OF_THE_FEW + (1 - _SHARE_OF_THE_FEW) * step

    async def _fit(self, fold: Fold, splits: list[InnerSplit]) -> Work[Fit]:
        rows, columns = self.limits(len(fold.train), len(fold.features))
        chosen = most_related_columns(fold, columns)
        context = sampled(replace(fold, features=[fold.features[at] for at in chosen]), rows, columns)
        ensemble = Ensemble(
            context, context.rows(fold.test), self.members, self.answers, averaged=self.averaged
        )
        trials = []
        for number, split in enumerate(splits):
            yield 0.0
            # Another member each time, which together cost what a few members more would.
            inner = sampled(fold.trained_on(split.fit), rows, columns)
            held = inner.rows(fold.train[split.held])
            trials.append((split, Ensemble(inner, held, self.members, self.answers, only=number)))

        answer_the_rest = partial(_answer, self.network, ensemble, [trial for _, trial in trials], columns)
        reached = 0.0
        try:
            async with aclosing(answer_the_rest()) as shares:
                async for reached in shares:
                    yield reached
        except DeviceLostError:
            # Answers hold for one context only. With none to keep, the new device takes its own size.
            async with aclosing(
                answer_the_rest() if ensemble.has_answers else self._fit(fold, splits)
            ) as steps:
                async for step in steps:
                    if isinstance(step, Fit):
                        yield step
                        return
                    yield reached + (1 - reached) * step

        held_out = np.full((len(fold.train), fold.classes) if fold.classes else len(fold.train), np.nan)
        for split, trial in trials:
            held_out[split.held] = trial.values()
        is_narrowed = columns < len(fold.features)
        prediction = Prediction(
            ensemble.values(),
            len(ensemble.members),
            len(context.train),
            ensemble.digest(),
            held_out=held_out if trials else None,
            is_sampled=rows < len(fold.train),
            context_columns=tuple(column.name for column in context.features) if is_narrowed else None,
        )
        yield Fit(Context(self.network, context, chosen, self.members, self.averaged), prediction)


@dataclass
class Context:
    """TabICL's model: the rows that it predicts from. The network reads them again for each prediction."""

    network: Network
    """The host's own. It is left out of a pickle, whose reader must set it again."""
    fold: Fold
    columns: list[int]
    members: int
    averaged: int | None

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"network": None}

    async def predict(self, rows: Rows) -> Work[Floats]:
        rows = replace(rows, features=[rows.features[at] for at in self.columns])
        ensemble = Ensemble(self.fold, rows, self.members, None, averaged=self.averaged)
        answer_the_rest = partial(_answer, self.network, ensemble, [], max(len(self.columns), 1))
        with suppress(DeviceLostError):
            async with aclosing(answer_the_rest()) as shares:
                async for share in shares:
                    yield share
        # Only a GPU that was lost leaves any, for its stand-in.
        async with aclosing(answer_the_rest()) as shares:
            async for share in shares:
                yield share
        yield ensemble.values()


@dataclass
class _KeptAnswers:
    """Holds the first members' answers for when the others follow. A journal gives each out only once."""

    journal: Answers | None
    _kept: dict[str, Floats | None] = field(default_factory=dict)

    def get(self, name: str, /) -> Floats | None:
        if self._kept.get(name) is None and self.journal is not None:
            self._kept[name] = self.journal.get(name)
        return self._kept.get(name)

    def __setitem__(self, name: str, answer: Floats, /) -> None:
        self._kept[name] = answer
        if self.journal is not None:
            self.journal[name] = answer


def _answer(
    network: Network, ensemble: Ensemble, trials: Sequence[Ensemble], columns: int
) -> AsyncGenerator[float]:
    """Run the passes whose answers are still lacking."""
    sizes = len(ensemble.fold.train), columns, ensemble.fold.classes
    # The shorter passes come last, so that the lanes end together.
    inner_passes = [each for trial in trials for each in trial.passes(network)]
    most_lanes = arrangement_of(network.backend, _demand(network, _MOST_LANES, *sizes)).lanes
    # Lanes that would stand idle share the test rows.
    parts = most_lanes // max(len(ensemble.unanswered) + len(inner_passes), 1)
    passes = [*ensemble.passes(network, parts), *inner_passes]
    return side_by_side(network.backend, passes, _demand(network, len(passes), *sizes))


def _demand(network: Network, passes: int, rows: int, columns: int, classes: int = 0) -> Demand:
    operations = pass_flops(network.config, rows, 0, columns)
    return Demand(max(passes, 1), network.pass_bytes(rows, columns, classes), operations)


def columns_held(config: Config, device: Device, rows: int) -> int:
    """The most columns that leave the device room for a useful share of `rows` training rows."""
    wanted, counts = min(rows, _ROWS_BEFORE_COLUMNS), range(1, MAX_ROW_TOKENS - config.row_num_cls + 1)
    return max(1, bisect_left(counts, True, key=lambda count: most_rows(config, device, count) < wanted))


def splits_to_weigh(rows_in_each: int, classes: int) -> int:
    """Count the held-out splits that tell a weight well enough. Each class needs rows of its own."""
    wanted = _ROWS_TO_WEIGH_AN_OUTPUT * (classes if classes > 2 else 1)
    return max(2, -(-wanted // max(rows_in_each, 1)))


def held_out_splits(fold: Fold) -> list[InnerSplit]:
    """The latest inner splits, cut off once they hold enough rows."""
    splits, room = [], MOST_HELD_OUT
    for fit, held in reversed(inner_splits(fold, INNER_SPLITS)):
        if room > 0:
            splits.append(InnerSplit(fit, evenly_spaced(held, room)))
            room -= len(held)
    return splits
