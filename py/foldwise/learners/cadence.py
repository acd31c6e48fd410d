"""The beat of a time column: how far apart its periods are, and after how many a season comes round."""

from dataclasses import dataclass, replace

import numpy as np

from foldwise.aliases import Floats, Ints
from foldwise.numerics.months import first_day_of, month_of
from foldwise.splits.spans import MONTHS, SECONDS, STEP, Span
from foldwise.table.labels import SECONDS_PER_DAY

WEEK = 7 * SECONDS_PER_DAY
_SHORTEST_MONTH, _MEAN_MONTH = 28 * SECONDS_PER_DAY, 30.436875 * SECONDS_PER_DAY
_NUMBERED_SEASONS = (4, 7, 12, 24, 52)


@dataclass(frozen=True)
class Cadence:
    """Periods are counted from the latest known time, which is period 0."""

    latest: float
    step: float
    """In months if `monthly`, and else in the time column's own unit."""
    dated: bool
    monthly: bool = False
    is_even: bool = True
    """Whether rows come at a regular beat. If not, they are gathered into days or typical gaps."""
    day_of_month: int = 0
    """From 0, if `monthly`. Months that are too short have their last day."""

    @classmethod
    def of(cls, times: Floats, *, dated: bool) -> "Cadence":
        distinct = np.unique(times)
        latest, gaps = float(distinct[-1]), np.diff(distinct)
        if len(gaps) == 0:
            return cls(latest, SECONDS_PER_DAY if dated else 1.0, dated, is_even=False)
        is_weeks = np.ptp(gaps) == 0 and gaps[0] % WEEK == 0
        if dated and gaps.min() >= _SHORTEST_MONTH and not is_weeks:
            months = np.diff(_months(distinct))
            if months.min() > 0:
                days, firsts = distinct // SECONDS_PER_DAY, first_day_of(_months(distinct))
                is_month_end = (days + 1 == first_day_of(_months(distinct) + 1)).all()
                day = 30 if is_month_end else int((days - firsts).max())
                beat = cls(latest, float(np.gcd.reduce(months)), dated, monthly=True, day_of_month=day)
                return replace(beat, is_even=beat._holds(distinct))
        # Rounded, since steps of 0.1 are not all equal as floats.
        lengths, of_gap = np.unique(gaps, return_inverse=True)
        rounded = np.array([float(f"{length:.9g}") for length in lengths])[of_gap]
        lengths, counts = np.unique(rounded, return_counts=True)
        usual = float(lengths[counts.argmax()])
        if 2 * counts.max() >= len(gaps) and cls(latest, usual, dated)._holds(distinct):
            return cls(latest, usual, dated)
        if dated and lengths[0] < WEEK:
            return cls(latest, SECONDS_PER_DAY, dated, is_even=bool((distinct % SECONDS_PER_DAY == 0).all()))
        return cls(latest, float(np.sort(rounded)[len(gaps) // 2]), dated, is_even=False)

    def _holds(self, times: Floats) -> bool:
        """Whether nearly all these times lie on the beat."""
        off = np.abs(self.times(self.periods(times)) - times)
        return bool(np.count_nonzero(off <= (0 if self.monthly else 1e-3 * self.step)) >= 0.9 * len(times))

    def periods(self, times: Floats) -> Ints:
        if self.monthly:
            steps = (_months(times) - _months(np.array([self.latest]))) / self.step
        elif self.dated and not self.is_even:
            steps = np.floor(times / self.step) - np.floor(self.latest / self.step)
        else:
            steps = (times - self.latest) / self.step
        periods: Ints = np.rint(steps).astype(np.int64)
        return periods

    def times(self, periods: Ints) -> Floats:
        if not self.monthly:
            return np.array([float(f"{time:.15g}") for time in self.latest + periods * self.step])
        months = _months(np.array([self.latest])) + periods * int(self.step)
        days = np.minimum(first_day_of(months) + self.day_of_month, first_day_of(months + 1) - 1)
        times: Floats = days.astype(np.float64) * SECONDS_PER_DAY + self.latest % SECONDS_PER_DAY
        return times

    def periods_in(self, span: Span) -> int:
        """How many whole periods fit, counting a time step as one."""
        amount = float(span.amount)
        if span.unit == STEP:
            return int(amount)
        if span.unit in MONTHS:
            length = amount * MONTHS[span.unit] * (1 if self.monthly else _MEAN_MONTH)
        else:
            length = amount * SECONDS.get(span.unit or "", 1) / (_MEAN_MONTH if self.monthly else 1)
        # The allowance lets 30 days hold a month, and 0.3 hold three steps of 0.1.
        return int(length / self.step + 0.02)

    @property
    def seasons(self) -> tuple[int, ...]:
        """The lengths of season, in periods, that are worth trying."""
        if not self.dated:
            return _NUMBERED_SEASONS
        cycles = (12,) if self.monthly else (SECONDS_PER_DAY, WEEK, 52 * WEEK)
        return tuple(
            int(cycle // self.step) for cycle in cycles if cycle > self.step and cycle % self.step == 0
        )


def _months(seconds: Floats) -> Ints:
    return month_of(np.floor(seconds / SECONDS_PER_DAY))
