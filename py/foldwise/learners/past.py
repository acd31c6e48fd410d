"""What each series' training labels were, as of any period."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.learners.cadence import Cadence
from foldwise.learners.learner import Fold, Rows
from foldwise.numerics import mean

_ROUNDS_TO_SEE = 1.5


class Record:
    """The mean of `values` (rows, width) in each period of each key, in order of key and period."""

    def __init__(self, keys: Ints, periods: Ints, values: Floats) -> None:
        self._keys, self._periods = np.unique(keys), np.unique(periods)
        self._cells, cell_of = np.unique(self._cell(keys, periods), return_inverse=True)
        sums = np.stack([np.bincount(cell_of, column) for column in values.T], axis=1)
        self._means = sums / np.bincount(cell_of)[:, None]

    def recent(self, keys: Ints, as_of: Ints, count: int = 1, skip: int = 0) -> Floats:
        """The mean of each key's last `count` periods up to `as_of`, after passing over `skip`; else NaN."""
        start = np.searchsorted(self._cells, self._cell(keys, np.full_like(as_of, self._periods[0])))
        stop = np.searchsorted(self._cells, self._cell(keys, as_of), "right") - skip
        found = np.clip(stop - start, 0, count) * np.isin(keys, self._keys)
        sums = np.zeros((len(keys), self._means.shape[1]))
        for back in range(found.max(initial=0)):
            sums[found > back] += self._means[stop[found > back] - 1 - back]
        means: Floats = sums / np.where(found > 0, found, np.nan)[:, None]
        return means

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

    def recent(self, rows: Rows, as_of: Ints, count: int = 1, skip: int = 0) -> Floats:
        return self._by_series.recent(self._phase(rows, 1), as_of, count, skip)

    def lead(self, rows: Rows, as_of: Ints) -> Floats:
        """How many periods each row lies past its series' last label up to `as_of`; NaN without one."""
        periods = self.periods(self.train)
        record = Record(self._phase(self.train, 1), periods, periods[:, None].astype(np.float64))
        lead: Floats = self.periods(rows) - record.recent(self._phase(rows, 1), as_of)[:, 0]
        return lead

    def same_phase(self, rows: Rows, as_of: Ints, count: int = 1) -> Floats:
        """The labels of one or more whole seasons before each row."""
        return self._by_season.recent(self._phase(rows, self.season), as_of, count)

    @cached_property
    def _by_series(self) -> Record:
        return self._by_phase(1)

    @cached_property
    def _by_season(self) -> Record:
        return self._by_phase(self.season)

    def _by_phase(self, season: int) -> Record:
        return Record(self._phase(self.train, season), self.periods(self.train), self.labels)

    def _phase(self, rows: Rows, season: int) -> Ints:
        series = 0 if rows.groups is None else rows.groups[rows.at]
        return series * season + self.periods(rows) % season


def _times(rows: Rows) -> Floats:
    assert rows.times is not None
    return rows.times[rows.at]
