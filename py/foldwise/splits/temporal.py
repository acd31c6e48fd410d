"""Splits that test on rows later than every training row. A timestamp is never cut in two."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.errors import InputError
from foldwise.splits.counting import positions
from foldwise.splits.design import Sizes
from foldwise.splits.model import Split
from foldwise.splits.spans import Span
from foldwise.wording import mention

DEFAULT_WINDOWS = 5


@dataclass(frozen=True, eq=False)
class Timeline:
    """Rows placed in time. A step is a position among the distinct times."""

    row_times: Floats
    times: Floats
    rows_before: Ints
    """The number of rows before each step, and then the number of all rows."""
    gap: Span | None

    @classmethod
    def of(cls, row_times: Floats, gap: Span | None) -> "Timeline":
        times, counts = np.unique(row_times, return_counts=True)
        return cls(row_times, times, np.concatenate([[0], np.cumsum(counts, dtype=np.int64)]), gap)

    @property
    def steps(self) -> int:
        return len(self.times)

    def rows(self, start: int, stop: int) -> Ints:
        return positions((self.row_times >= self.times[start]) & (self.row_times <= self.times[stop - 1]))

    def known_at(self, step: int) -> int:
        """How many steps a model may learn from to predict this one."""
        return step if self.gap is None else self.gap.count_before(self.times, step)

    def earliest_after(self, known: int) -> int:
        """The first step that leaves `known` steps to learn from, or `steps` if none does."""
        return bisect_left(range(self.steps), known, key=self.known_at)

    def nearest_step(self, rows: int, parts: int = 1) -> int:
        """The step that has nearest to `rows / parts` rows before it; of two, the earlier."""
        return int(np.abs(self.rows_before * parts - rows).argmin())

    def require(self, possible: bool, wanted: str, fix: str) -> None:
        if not possible:
            gap = f" and a gap of {self.gap}" if self.gap else ""
            raise InputError(
                f"The rows cover {self.steps:,} distinct time{'s' * (self.steps != 1)}, which is too little "
                f"for {wanted}{gap}, with earlier rows to learn from. {fix}"
            )


def rolling_origin(times: Floats, windows: int | None, horizon: Span | None, gap: Span | None) -> list[Split]:
    """Back-to-back test windows up to the latest row, each trained on all rows before it and its gap."""
    timeline = Timeline.of(times, gap)
    starts = _by_horizon(timeline, windows, horizon) if horizon else _by_rows(timeline, windows)
    return [
        Split(0, fold, timeline.rows(0, timeline.known_at(start)), timeline.rows(start, stop))
        for fold, (start, stop) in enumerate(pairwise([*starts, timeline.steps]))
    ]


def holdout(times: Floats, sizes: Sizes, gap: Span | None) -> Split:
    """The latest rows for testing and those before them for validation, in the nearest sizes possible."""
    timeline = Timeline.of(times, gap)
    earliest = timeline.earliest_after(1)
    earliest_test = timeline.earliest_after(earliest + 1) if sizes.validation else earliest
    wanted = "a validation and a test period" if sizes.validation else "a test period"
    timeline.require(earliest_test < timeline.steps, wanted, "Add rows from other times, or shorten any gap.")

    def latest(rows: int, earliest: int, stop: int) -> tuple[Ints, int]:
        start = timeline.nearest_step(int(timeline.rows_before[stop]) - rows)
        start = min(max(start, earliest), stop - 1)
        return timeline.rows(start, stop), timeline.known_at(start)

    test, known = latest(sizes.test, earliest_test, timeline.steps)
    validation, known = latest(sizes.validation, earliest, known) if sizes.validation else (None, known)
    return Split(0, 0, timeline.rows(0, known), test, validation)


def _by_rows(timeline: Timeline, windows: int | None) -> list[int]:
    """Starts that cut the later half of the rows into windows of about the same number of rows."""
    earliest = timeline.earliest_after(1)
    timeline.require(
        earliest + (windows or 1) <= timeline.steps,
        f"{windows:,} test windows" if windows and windows > 1 else "a test window",
        f"Choose a finer time column, fewer windows ({mention('folds')}) or a shorter gap.",
    )
    count, rows = windows or DEFAULT_WINDOWS, len(timeline.row_times)
    nearest = [timeline.nearest_step(rows * (count + window), 2 * count) for window in range(count)]
    if windows is None:
        return sorted({min(max(start, earliest), timeline.steps - 1) for start in nearest})
    starts: list[int] = []
    for window, start in enumerate(nearest):
        starts.append(min(max(start, earliest), timeline.steps - (count - window)))
        earliest = starts[-1] + 1
    return starts


def _by_horizon(timeline: Timeline, windows: int | None, horizon: Span) -> list[int]:
    """Starts counted back from the latest row. Each window ends on a time that occurs, so none is empty."""
    starts: list[int] = []
    stop = timeline.steps
    while len(starts) < (windows or DEFAULT_WINDOWS):
        stop = horizon.window_start(timeline.times, stop - 1)
        training_rows = int(timeline.rows_before[timeline.known_at(stop)])
        optional = windows is None and starts
        if training_rows == 0 or (optional and 2 * training_rows < len(timeline.row_times)):
            break
        starts.append(stop)
    timeline.require(
        len(starts) >= (windows or 1),
        f"{windows:,} test windows of {horizon}" if windows and windows > 1 else f"a horizon of {horizon}",
        f"Choose a shorter horizon or gap, or fewer windows ({mention('folds')}).",
    )
    return starts[::-1]
