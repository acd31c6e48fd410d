"""What each series' training labels were, as of any period."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from foldwise.aliases import Floats, Ints, Mask
from foldwise.learners.cadence import Cadence
from foldwise.learners.learner import Fold, Rows
from foldwise.numerics import mean, totals_by
from foldwise.splits import SEED
from foldwise.splits.spans import Span

_ROUNDS_TO_SEE = 1.5


@dataclass(frozen=True)
class Reach:
    """How far ahead of the last known label the predicted rows lie."""

    horizon: Span
    gap: Span | None = None


class Record:
    """The mean of `values` (rows, width) in each period of each key. Its cells are in that order."""

    def __init__(self, keys: Ints, periods: Ints, values: Floats) -> None:
        self._keys, self._periods = np.unique(keys), np.unique(periods)
        cells = self._cell(keys, periods)
        self._cells, firsts, self._cell_of = np.unique(cells, return_index=True, return_inverse=True)
        sums = np.stack([np.bincount(self._cell_of, column) for column in values.T], axis=1)
        self.periods, self.means = periods[firsts], sums / np.bincount(self._cell_of)[:, None]
        self._values = values

    def has(self, keys: Ints) -> Mask:
        return np.isin(keys, self._keys)

    def stretches(self, keys: Ints, as_of: Ints) -> tuple[Ints, Ints]:
        """Find where the cells of each key start, and where those up to `as_of` stop."""
        starts = np.searchsorted(self._cells, self._cell(keys, np.full_like(as_of, self._periods[0])))
        stops = np.searchsorted(self._cells, self._cell(keys, as_of), "right")
        return starts.astype(np.int64), stops.astype(np.int64)

    def recent(self, keys: Ints, as_of: Ints, count: int = 1, skip: int = 0) -> Floats:
        """The mean of each key's last `count` periods up to `as_of`, after passing over `skip`; else NaN."""
        start, stop = self.stretches(keys, as_of)
        found = np.clip(stop - skip - start, 0, count) * self.has(keys)
        sums = np.zeros((len(keys), self.means.shape[1]))
        for back in range(found.max(initial=0)):
            sums[found > back] += self.means[stop[found > back] - skip - 1 - back]
        means: Floats = sums / np.where(found > 0, found, np.nan)[:, None]
        return means

    def scatter(self, keys: Ints) -> Floats:
        """Measure how far each key's rows lie from the means of their periods."""
        misses = np.abs(self._values - self.means[self._cell_of])[:, 0]
        return self._mean_by_key(keys, self._ranks[self._cell_of], misses)

    def scale(self, keys: Ints) -> Floats:
        """Measure each key's usual change from one period to its next, with its scatter."""
        goes_on = self._ranks[1:] == self._ranks[:-1]
        changes = np.abs(np.diff(self.means[:, 0]))[goes_on]
        return self._mean_by_key(keys, self._ranks[1:][goes_on], changes) + self.scatter(keys)

    @property
    def _ranks(self) -> Ints:
        return self._cells // (len(self._periods) + 1)

    def _mean_by_key(self, keys: Ints, ranks: Ints, amounts: Floats) -> Floats:
        size = len(self._keys) + 1
        means = totals_by(ranks, amounts, size) / np.maximum(totals_by(ranks, None, size), 1)
        return means[np.searchsorted(self._keys, keys)] * self.has(keys)

    def _cell(self, keys: Ints, periods: Ints) -> Ints:
        rank = np.searchsorted(self._keys, keys).astype(np.int64)
        return rank * (len(self._periods) + 1) + np.searchsorted(self._periods, periods, "right")


@dataclass(frozen=True, eq=False)
class Past:
    """Labels are (rows, 1) for numbers, and a column of 0 and 1 for each class."""

    fold: Fold

    @property
    def train(self) -> Rows:
        return self.fold.rows(self.fold.train)

    @cached_property
    def cadence(self) -> Cadence:
        return Cadence.of(_times(self.train), dated=self.fold.dated)

    @cached_property
    def labels(self) -> Floats:
        labels = self.fold.labels[:, None]
        return (labels == np.arange(self.fold.classes) if self.fold.classes else labels).astype(np.float64)

    @cached_property
    def season(self) -> int:
        """Of the seasons that have come round again, the one that repeats best. Without any, 1."""
        train, periods = self.train, self.periods(self.train)
        seasons = [season for season in self.cadence.seasons if _ROUNDS_TO_SEE * season <= 1 - periods.min()]
        if len(seasons) < 2:
            return max(seasons, default=1)
        late = periods >= periods.min() + max(seasons)

        def error(season: int) -> float:
            earlier = self._by_phase(season).recent(self._phase(train, season), periods - 1)
            return mean(np.abs(np.nan_to_num(earlier, nan=mean(self.labels)) - self.labels)[late])

        return min(seasons, key=error)

    def periods(self, rows: Rows) -> Ints:
        """A row without a time is taken to come next."""
        times = _times(rows)
        return np.where(
            np.isnan(times), 1, self.cadence.periods(np.nan_to_num(times, nan=self.cadence.latest))
        )

    def known_for(self, rows: Rows) -> Ints:
        """The last period with labels that comes before each of these test rows."""
        return np.minimum(self.periods(rows) - 1, 0)

    def keys(self, rows: Rows) -> Ints:
        """Give each row's series."""
        return np.zeros(len(rows), np.int64) if rows.groups is None else rows.groups[rows.at]

    def recent(self, rows: Rows, as_of: Ints, count: int = 1, skip: int = 0) -> Floats:
        return self.by_series.recent(self.keys(rows), as_of, count, skip)

    def lead(self, rows: Rows, as_of: Ints) -> Floats:
        """How many periods each row lies past its series' last label up to `as_of`; NaN without one."""
        starts, stops = self.by_series.stretches(keys := self.keys(rows), as_of)
        has_past = self.by_series.has(keys) & (stops > starts)
        return np.where(has_past, self.periods(rows) - self.by_series.periods[stops - 1], np.nan)

    def same_phase(self, rows: Rows, as_of: Ints, count: int = 1) -> Floats:
        """The labels of one or more whole seasons before each row."""
        return self._by_season.recent(self._phase(rows, self.season), as_of, count)

    @cached_property
    def by_series(self) -> Record:
        return self._by_phase(1)

    @cached_property
    def _by_season(self) -> Record:
        return self._by_phase(self.season)

    def _by_phase(self, season: int) -> Record:
        return Record(self._phase(self.train, season), self.periods(self.train), self.labels)

    def _phase(self, rows: Rows, season: int) -> Ints:
        return self.keys(rows) * season + self.periods(rows) % season


def horizon_and_gap(past: Past, reach: Reach | None) -> tuple[int, int]:
    """Give both in periods. Outside a forecast, the horizon is that of a usual test window."""
    if reach is None:
        return int(np.ptp(past.by_series.periods)) // 8, 0
    return past.cadence.periods_in(reach.horizon), past.cadence.periods_in(reach.gap) if reach.gap else 0


def known_until(past: Past, reach: Reach | None) -> Ints:
    """For each training row, draw the last period whose label a forecast of it could have known.

    Leads are spread over the horizon, as those of test rows are.
    """
    periods, (horizon, gap) = past.periods(past.train), horizon_and_gap(past, reach)
    shares = np.random.RandomState(SEED).random_sample(len(periods))
    return periods - 1 - gap - (shares * horizon).astype(np.int64)


def _times(rows: Rows) -> Floats:
    assert rows.times is not None
    return rows.times[rows.at]
