"""How fast this device is, judged from short timed runs. Every estimate of time rests on it."""

import math
import time
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace

import numpy as np

from foldwise.learners.effort import Effort, Passes
from foldwise.learners.learner import Fold
from foldwise.learners.lineup import Lineup, Predictions, most_inputs
from foldwise.learners.sampling import evenly_spaced
from foldwise.learners.tabicl import TabICL

_FEWEST_ROWS = 32
_MOST_COLUMNS = 32
_TRIES, _SHORTEST_TRY = 5, 0.002
_CALLS_TIMED, _CELLS_TIMED = 8, 12_000
# Encoding and scaling a fold, and starting the graphs, as so many calls of numpy.
_CALLS_A_PASS = 4_000


@dataclass
class Pace:
    """One thread's seconds for each unit of work. Until they are measured, those of an ordinary laptop."""

    call: float = 1e-6
    cell: float = 1.5e-9
    product: float = 2e-10
    operation: float = 2e-11
    is_measured: bool = False

    def of_numpy(self, effort: Effort) -> float:
        return effort.calls * self.call + effort.cells * self.cell + effort.products * self.product

    def of_network(self, tabicl: TabICL, passes: Sequence[Passes]) -> float:
        """They are of one fold, and run side by side as far as the device allows."""
        config, overhead = tabicl.network.config, _CALLS_A_PASS * self.call
        in_turn = sum(each.count * (overhead + self.operation * each.operations(config)) for each in passes)
        count = sum(each.count for each in passes)
        return in_turn / tabicl.speedup(count, passes[0].context, passes[0].columns)

    def time_calls(self) -> None:
        """All that `of_network` needs of numpy."""
        self.call = _seconds_a_call(16)

    def time_numpy(self) -> None:
        """It takes some hundredths of a second."""
        weights, matrix = np.ones((5, 32)), np.ones((32, 4_000))
        self.time_calls()
        self.cell = _seconds_a_call(_CELLS_TIMED) / _CELLS_TIMED
        self.product = _fastest(lambda: weights @ matrix) / (len(weights) * matrix.size)

    async def time_network(
        self, tabicl: TabICL, fold: Fold, is_worth: Callable[[float], bool]
    ) -> AsyncGenerator[float]:
        """Time one member on ever more of the fold's rows, while the next run's seconds are worth it.

        A short run is slower for its size than a long one, so stopping early errs on the slow side.
        """
        fold = replace(fold, features=fold.features[:_MOST_COLUMNS])
        most = tabicl.limits(len(fold.train), len(fold.features))[0]
        lineup = Lineup(["tabicl"], tabicl=tabicl).with_one_member()
        rows, is_warm = min(_FEWEST_ROWS, most), False
        while True:
            small, made = _miniature(fold, rows), Predictions()
            async with aclosing(lineup.run(small, made)) as steps:
                async for _ in steps:
                    yield 0.0
            columns = tabicl.limits(rows, most_inputs(small.features, None))[1]
            work = Passes(1, rows, len(small.test), columns)
            took = made["tabicl"].seconds * tabicl.speedup(1, rows, columns)
            computing = max(took - _CALLS_A_PASS * self.call, took / 3)
            self.operation = computing / work.operations(tabicl.network.config)
            larger = replace(work, context=min(2 * rows, most), tested=2 * work.tested)
            # The first run also pays for warming up, so it is never the last.
            if is_warm and (rows == most or not is_worth(self.of_network(tabicl, [larger]))):
                return
            rows, is_warm = larger.context, True


def _miniature(fold: Fold, rows: int) -> Fold:
    kept = evenly_spaced(np.arange(len(fold.train), dtype=np.int64), rows)
    train = np.arange(rows, dtype=np.int64)
    return replace(
        fold.of_rows(fold.train[kept]),
        train=train,
        test=train[: math.ceil(rows / 2)],
        labels=fold.labels[kept],
        needs_held_out=False,
        reads_text=False,
    )


def _seconds_a_call(cells: int) -> float:
    codes = np.arange(cells) * 7 % 251

    def pass_over() -> None:
        np.bincount(codes, np.cumsum(np.square(codes / 3.0).take(codes % len(codes))) * (codes > 9))

    return _fastest(pass_over) / _CALLS_TIMED


def _fastest(work: Callable[[], object]) -> float:
    """The best of several tries, each long enough for a browser's coarse clock."""

    def seconds() -> float:
        started, done = time.perf_counter(), 0
        while not done or time.perf_counter() - started < _SHORTEST_TRY:
            work()
            done += 1
        return (time.perf_counter() - started) / done

    return min(seconds() for _ in range(_TRIES))
